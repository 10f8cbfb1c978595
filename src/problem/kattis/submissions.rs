//! The example submissions, and what `submissions.yaml` expects of them.

use super::yaml::Yaml;
use super::{Version, language_of};
use crate::model::Verdict;
use crate::problem::expectation::{self, CRASHED, WRONG};
use crate::problem::{Example, Expectation, Patterns, Problem, Requirement, Result, Source, Tool};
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

fn requirement(table: &Yaml, scope: Option<Patterns>) -> Result<Requirement> {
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
fn apply(table: &Yaml, example: &mut Example) -> Result<()> {
    let whole = requirement(table, None)?;
    example.bounds_time |= match table.text("use_for_time_limit").as_deref() {
        Some("false" | "upper") => false,
        Some("lower") => true,
        _ => whole
            .permitted
            .as_ref()
            .is_some_and(|all| !all.contains(&Verdict::TimeLimit)),
    };
    example.expectation.requirements.push(whole);
    let source = &mut example.source;
    source.language = table
        .text("language")
        .map(|code| language_of(&code))
        .or(source.language.take());
    source.entry = table.text("entrypoint").or(source.entry.take());
    for (key, _) in table
        .entries
        .iter()
        .filter(|(key, value)| !KEYS.contains(&key.as_str()) && value.is_object())
    {
        let scope = Patterns::within_names(key).map_err(|what| table.error(what))?;
        example
            .expectation
            .requirements
            .push(requirement(&table.table(key)?, Some(scope))?);
    }
    Ok(())
}

fn is_python2(source: &Source) -> bool {
    let mut start = Vec::new();
    let read =
        std::fs::File::open(&source.path).and_then(|file| file.take(80).read_to_end(&mut start));
    let start = String::from_utf8_lossy(&start);
    read.is_ok()
        && start
            .lines()
            .next()
            .is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
}

pub fn read(problem: &mut Problem, version: Version) -> Result<()> {
    let file = Yaml::read(
        &problem.root.join("submissions/submissions.yaml"),
        &problem.terms,
    )?;
    for (folder, name, mut source) in expectation::submissions(&problem.root) {
        source.language = is_python2(&source).then(|| "python2".into());
        let mut own = file.table(&folder)?;
        // Before 2025-09 a folder names the verdict of the whole submission, not of each case.
        let by_name = Expectation::of_folder(&folder).filter(|_| own.entries.is_empty());
        let by_name = by_name.filter(|e| version != Version::Current || e.partial);
        if let (None, Some(Value::Object(defaults))) = (&by_name, defaults(&folder)) {
            for (key, value) in defaults {
                own.entries.entry(key).or_insert(value);
            }
        }
        let mut is_described = by_name.is_some() || !own.entries.is_empty();
        let expectation = by_name.unwrap_or_default();
        let mut example = Example {
            name,
            source,
            bounds_time: expectation.is_accepted(),
            expectation,
        };
        apply(&own, &mut example)?;
        for pattern in file.entries.keys().filter(|pattern| **pattern != folder) {
            if Patterns::within_names(pattern)
                .map_err(|what| file.error(what))?
                .matches(&example.name)
            {
                apply(&file.table(pattern)?, &mut example)?;
                is_described = true;
            }
        }
        match is_described {
            true => problem.examples.push(example),
            false => problem.unverifiable.push(format!(
                "{} is skipped: `{folder}` names no verdict",
                example.name
            )),
        }
    }
    // The reference is the accepted submission whose compiler is likeliest to be there.
    let usual = ["cpp", "cc", "c", "py", "java"];
    let rank = |example: &&Example| {
        let extension = example.source.path.extension().unwrap_or_default();
        usual
            .iter()
            .position(|known| extension == *known)
            .unwrap_or(usual.len())
    };
    let accepted = problem
        .examples
        .iter()
        .filter(|example| example.expectation.is_accepted());
    problem.reference = accepted
        .min_by_key(rank)
        .map(|example| Tool::Source(example.source.clone()));
    Ok(())
}
