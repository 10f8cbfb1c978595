//! The example submissions, and what `submissions.yaml` expects of them.

use super::version::{Version, language_of};
use crate::import::yaml::Yaml;
use crate::model::Verdict;
use crate::problem::{
    CRASHED, CasePatterns, ExampleSolution, ExpectedResult, JuryProgram, ProblemDraft, ProgramPath,
    Requirement, Result, WRONG, example,
};
use serde_json::{Value, json};
use std::io::Read;

const KEYS: [&str; 9] = [
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];

/// What the 2025-09 format asks of each folder unless told otherwise.
fn defaults(folder: &str) -> Option<Value> {
    Some(match folder {
        "accepted" => json!({"permitted": "AC"}),
        "rejected" => json!({"required": "RTE TLE WA"}),
        "wrong_answer" => json!({"permitted": "AC WA", "required": "WA"}),
        "time_limit_exceeded" => json!({"permitted": "AC TLE", "required": "TLE"}),
        "run_time_error" => json!({"permitted": "AC RTE", "required": "RTE"}),
        "brute_force" => json!({"permitted": "AC RTE TLE", "required": "RTE TLE"}),
        _ => return None,
    })
}

fn verdicts(table: &Yaml, key: &str) -> Result<Option<Vec<Verdict>>> {
    let mut all = Vec::new();
    for code in table.words(key)? {
        all.extend_from_slice(match code.as_str() {
            "AC" => &[Verdict::Accepted],
            "WA" => WRONG,
            "TLE" => &[Verdict::TimeLimit],
            "RTE" => CRASHED,
            _ => return Err(table.error(format!("`{code}` is no verdict; use AC, WA, TLE or RTE"))),
        });
    }
    Ok(Some(all).filter(|all| !all.is_empty()))
}

fn requirement(table: &Yaml, scope: Option<CasePatterns>) -> Result<Requirement> {
    let bounds: Option<Vec<f64>> = table
        .words("score")?
        .iter()
        .map(|text| text.parse().ok())
        .collect();
    let score = match bounds.as_deref() {
        Some([]) => None,
        Some(&[score]) => Some((score, score)),
        Some(&[low, high]) => Some((low, high)),
        _ => return Err(table.error("`score` must be one number or two")),
    };
    Ok(Requirement {
        scope,
        permitted: verdicts(table, "permitted")?,
        required: verdicts(table, "required")?,
        score,
        message: table.text("message"),
    })
}

/// Adds one entry of `submissions.yaml` to a submission that it matches.
fn apply(table: &Yaml, example: &mut ExampleSolution) -> Result<()> {
    let whole = requirement(table, None)?;
    example.bounds_time |= match table.text("use_for_time_limit").as_deref() {
        Some("false" | "upper") => false,
        Some("lower") => true,
        _ => whole
            .permitted
            .as_ref()
            .is_some_and(|all| !all.contains(&Verdict::TimeLimit)),
    };
    example.expected.requirements.push(whole);
    let program = &mut example.program;
    program.language = table
        .text("language")
        .map(|code| language_of(&code))
        .or(program.language.take());
    program.entry = table.text("entrypoint").or(program.entry.take());
    for (key, _) in table
        .entries
        .iter()
        .filter(|(key, value)| !KEYS.contains(&key.as_str()) && value.is_object())
    {
        let scope = CasePatterns::within_names(key).map_err(|what| table.error(what))?;
        example
            .expected
            .requirements
            .push(requirement(&table.table(key)?, Some(scope))?);
    }
    Ok(())
}

fn is_python2(program: &ProgramPath) -> bool {
    let mut start = Vec::new();
    let read =
        std::fs::File::open(&program.path).and_then(|file| file.take(80).read_to_end(&mut start));
    let start = String::from_utf8_lossy(&start);
    read.is_ok()
        && start
            .lines()
            .next()
            .is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
}

pub fn read(problem: &mut ProblemDraft, version: Version) -> Result<()> {
    let file = Yaml::read(
        &problem.root.join("submissions/submissions.yaml"),
        &problem.spec.rules,
    )?;
    for (folder, name, mut program) in example::submissions(&problem.root) {
        program.language = is_python2(&program).then(|| "python2".into());
        let mut own = file.table(&folder)?;
        // Before 2025-09 a folder names the verdict of the whole submission, not of each case.
        let by_name = ExpectedResult::of_folder(&folder).filter(|_| own.entries.is_empty());
        let by_name = by_name.filter(|e| version != Version::Current || e.partial);
        if let (None, Some(Value::Object(defaults))) = (&by_name, defaults(&folder)) {
            for (key, value) in defaults {
                own.entries.entry(key).or_insert(value);
            }
        }
        let mut is_described = by_name.is_some() || !own.entries.is_empty();
        let expected = by_name.unwrap_or_default();
        let mut example = ExampleSolution {
            name,
            program,
            bounds_time: expected.is_accepted(),
            expected,
        };
        apply(&own, &mut example)?;
        for pattern in file.entries.keys().filter(|pattern| **pattern != folder) {
            if CasePatterns::within_names(pattern)
                .map_err(|what| file.error(what))?
                .matches(&example.name)
            {
                apply(&file.table(pattern)?, &mut example)?;
                is_described = true;
            }
        }
        match is_described {
            true => problem.tools.examples.push(example),
            false => problem.tools.unverifiable.push(format!(
                "{} is skipped: `{folder}` names no verdict",
                example.name
            )),
        }
    }
    // The reference is the accepted submission whose compiler is likeliest to be there.
    let usual = ["cpp", "cc", "c", "py", "java"];
    let rank = |example: &&ExampleSolution| {
        let extension = example.program.path.extension().unwrap_or_default();
        usual
            .iter()
            .position(|known| extension == *known)
            .unwrap_or(usual.len())
    };
    let accepted = problem
        .tools
        .examples
        .iter()
        .filter(|example| example.expected.is_accepted());
    problem.tools.reference = accepted
        .min_by_key(rank)
        .map(|example| JuryProgram::Program(example.program.clone()));
    Ok(())
}
