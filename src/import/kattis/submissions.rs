//! Reads the example solutions, and what `submissions.yaml` expects of them.

use super::version::{KattisVersion, language_of};
use crate::import::examples;
use crate::import::values::is_among;
use crate::import::yaml::Yaml;
use crate::model::Verdict;
use crate::problem::{
    CRASHED, CasePatterns, CaseResultRequirement, ExampleSolution, JuryProgram, ProblemDraft,
    Result, WRONG,
};
use serde_json::{Value, json};
use std::io::Read;
use std::path::Path;

/// The known keys of an entry in `submissions.yaml`. Any other key whose value is a map is a
/// pattern of case names.
const KEYS: &str = "language entrypoint authors model_solution permitted required score message
    use_for_time_limit";

/// Returns what the 2025-09 format expects of a folder's submissions by default.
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
            _ => {
                let what = format!("`{code}` is not a verdict; use AC, WA, TLE or RTE");
                return Err(table.error(what));
            }
        });
    }
    Ok(Some(all).filter(|all| !all.is_empty()))
}

fn requirement(table: &Yaml, scope: Option<CasePatterns>) -> Result<CaseResultRequirement> {
    let bounds = table.words("score")?;
    let bounds: Option<Vec<f64>> = bounds.iter().map(|text| text.parse().ok()).collect();
    let score = match bounds.as_deref() {
        Some([]) => None,
        Some(&[score]) => Some((score, score)),
        Some(&[low, high]) => Some((low, high)),
        _ => return Err(table.error("`score` must be one number or two")),
    };
    Ok(CaseResultRequirement {
        scope,
        permitted: verdicts(table, "permitted")?,
        required: verdicts(table, "required")?,
        score,
        message: table.text("message"),
    })
}

/// Applies one entry of `submissions.yaml` to a submission that it matches.
fn apply(table: &Yaml, example: &mut ExampleSolution) -> Result<()> {
    let whole = requirement(table, None)?;
    example.must_fit_time_limit |= match table.text("use_for_time_limit").as_deref() {
        Some("false" | "upper") => false,
        Some("lower") => true,
        _ => (whole.permitted.as_ref()).is_some_and(|all| !all.contains(&Verdict::TimeLimit)),
    };
    let (program, requirements) = (&mut example.program, &mut example.expected.requirements);
    requirements.push(whole);
    let language = table.text("language").map(|code| language_of(&code));
    program.language = language.or(program.language.take());
    program.entry = table.text("entrypoint").or(program.entry.take());
    for (key, value) in &table.entries {
        if !is_among(key, KEYS) && value.is_object() {
            let scope = CasePatterns::per_segment(key).map_err(|what| table.error(what))?;
            requirements.push(requirement(&table.table(key)?, Some(scope))?);
        }
    }
    Ok(())
}

/// Returns whether a file's `#!` line names Python 2.
fn is_python2(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(80).read_to_end(&mut start));
    let start = String::from_utf8_lossy(&start);
    let line = start.lines().next().unwrap_or_default();
    read.is_ok() && line.starts_with("#!") && line.contains("python2")
}

pub fn read(problem: &mut ProblemDraft, version: KattisVersion) -> Result<()> {
    let path = problem.root.join("submissions/submissions.yaml");
    let file = Yaml::read_with(&path, &problem.spec.rules)?;
    for (folder, mut example) in examples::list(&problem.root) {
        example.program.language = is_python2(&example.program.path).then(|| "python2".into());
        let mut own = file.table(&folder)?;
        let tagged = examples::tagged_result(problem, &example);
        // Before the 2025-09 format, a folder's name gives the verdict of the whole submission, not
        // the verdict of each case.
        let by_name = examples::expected_in(&folder).filter(|_| own.entries.is_empty());
        let by_name = by_name.filter(|e| version != KattisVersion::Current || e.partial);
        let by_name = tagged.or(by_name);
        if let (None, Some(Value::Object(defaults))) = (&by_name, defaults(&folder)) {
            for (key, value) in defaults {
                own.entries.entry(key).or_insert(value);
            }
        }
        let mut is_described = by_name.is_some() || !own.entries.is_empty();
        example.expected = by_name.unwrap_or_default();
        example.must_fit_time_limit = example.expected.is_accepted();
        apply(&own, &mut example)?;
        for key in file.entries.keys().filter(|key| **key != folder) {
            let pattern = CasePatterns::per_segment(key).map_err(|what| file.error(what))?;
            if pattern.matches(&example.name) {
                apply(&file.table(key)?, &mut example)?;
                is_described = true;
            }
        }
        match is_described {
            true => problem.tools.examples.push(example),
            false => examples::skip(problem, &example.name, &folder),
        }
    }
    // The reference is the accepted submission whose compiler is most likely to be installed.
    let preferred = ["cpp", "cc", "c", "py", "java"];
    let rank = |example: &&ExampleSolution| {
        let extension = example.program.path.extension().unwrap_or_default();
        let position = preferred.iter().position(|known| extension == *known);
        position.unwrap_or(preferred.len())
    };
    let all = problem.tools.examples.iter();
    let best = all.filter(|e| e.expected.is_accepted()).min_by_key(rank);
    problem.tools.reference = best.map(|example| JuryProgram::Program(example.program.clone()));
    Ok(())
}
