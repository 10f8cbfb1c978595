//! Reads the files that cargo-compete calls test suites, such as `testcases/a.yml`.

use super::companion::INTERACTIVE;
use crate::compare::{CompareMode, CompareRules, Tolerance};
use crate::import::walk::{self, has_extension};
use crate::model::Seconds;
use crate::problem::{Case, CasePatterns, ProblemDraft, ProblemError, Result};
use serde::Deserialize;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Deserialize)]
struct CargoCompeteSuite {
    #[serde(rename = "type")]
    kind: Option<String>,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    comparison: Option<Value>,
    cases: Option<Vec<CargoCompeteCase>>,
    extend: Option<Vec<CargoCompeteExtend>>,
}

#[derive(Deserialize)]
struct CargoCompeteCase {
    name: Option<String>,
    #[serde(rename = "in")]
    input: String,
    out: Option<String>,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    comparison: Option<Value>,
}

/// An item of the `extend` list, which adds cases from files. If the item has no `path`,
/// cargo-compete downloads the cases itself.
#[derive(Deserialize)]
struct CargoCompeteExtend {
    path: Option<PathBuf>,
    #[serde(rename = "in")]
    input: Option<String>,
    out: Option<String>,
}

/// Returns the test suite files in `folder/testcases`, or in `folder` if `folder` itself is called
/// `testcases`.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let inner = folder.join("testcases");
    let mut files = walk::entries(match folder.ends_with("testcases") {
        true => folder,
        false => &inner,
    });
    files.retain(|file| is_suite(file));
    files
}

pub fn is_suite(file: &Path) -> bool {
    let has_cases = |text: String| {
        (text.lines()).any(|line| line.starts_with("cases:") || line.starts_with("timelimit:"))
    };
    (has_extension(file, "yml") || has_extension(file, "yaml"))
        && walk::read_text(file).is_ok_and(has_cases)
}

/// Parses a time limit. cargo-compete writes two and a half seconds as `2s 500ms`.
fn time(text: &str) -> Result<Seconds, String> {
    text.parse().or_else(|_| {
        let parts = text.split_whitespace().map(|part| part.parse::<Seconds>());
        let total: Duration = (parts.map(|part| Ok(part?.0))).sum::<Result<_, String>>()?;
        Seconds(total).exact().parse()
    })
}

fn rules(comparison: Option<&Value>, problem: &mut ProblemDraft) -> Result<CompareRules, String> {
    let mut rules = CompareRules::default();
    match comparison.map(|value| (value.as_str(), value.get("Float"))) {
        None | Some((Some("Lines"), _)) => {}
        Some((Some("Exact"), _)) => rules.mode = CompareMode::Exact,
        Some((Some("SplitWhitespace"), _)) => rules.mode = CompareMode::Tokens,
        Some((_, Some(float))) => {
            let bound = |key: &str| Tolerance::from_epsilon(float[key].as_f64().unwrap_or(0.0));
            rules.mode = CompareMode::Tokens;
            rules.tolerance = Some(Tolerance {
                absolute: bound("absolute_error")?.absolute,
                relative: bound("relative_error")?.relative,
            });
        }
        _ if comparison.is_some_and(|value| value.get("Checker").is_some()) => {
            let what = "the suite's checker is a shell command, which is not run; outputs are \
                        compared with the answers unless you name one with --checker";
            problem.warn(what);
        }
        _ => {
            return Err(
                "`match` is one of Exact, Lines, SplitWhitespace, Float and Checker".into(),
            );
        }
    }
    Ok(rules)
}

/// Returns the cases of an `extend` entry. An input's answer is the file with the same stem.
fn extra_cases(entry: &CargoCompeteExtend, suite: &Path) -> Result<Vec<Case>> {
    let (Some(path), Some(inputs)) = (&entry.path, &entry.input) else {
        return Ok(Vec::new());
    };
    let folder: PathBuf = suite.with_file_name(path).components().collect();
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut files = walk::files(&folder, |_| true)?;
    files.sort_by(|a, b| alphanumeric_sort::compare_path(a, b));
    let matching = |glob: &str| {
        let patterns = CasePatterns::per_segment(glob.trim_start_matches('/'));
        let patterns = patterns.map_err(|what| ProblemError::at(suite, what))?;
        let files = files.iter().filter(|f| patterns.matches(&walk::name_of(f)));
        Result::<Vec<_>>::Ok(files.collect())
    };
    let answers = matching(entry.out.as_deref().unwrap_or("out/*.txt"))?;
    let case = |input: &PathBuf| {
        let answer = answers.iter().find(|a| a.file_stem() == input.file_stem());
        let usual = Path::new("out").join(input.file_name().unwrap_or_default());
        let answer = folder.join(answer.copied().unwrap_or(&usual));
        let name = walk::name_of(input.with_extension(""));
        Case::new(name, folder.join(input), answer)
    };
    Ok(matching(inputs)?.into_iter().map(case).collect())
}

pub fn read(file: &Path, problem: &mut ProblemDraft) -> Result<()> {
    let blame = |what: String| ProblemError::at(file, what);
    let text = walk::read_text(file)?;
    let suite: CargoCompeteSuite =
        serde_saphyr::from_str(&text).map_err(|e| blame(e.to_string()))?;
    problem.spec.name = walk::stem(file);
    if suite.kind.as_deref() == Some("Interactive") {
        problem.warn(INTERACTIVE);
    }
    let limit = suite.timelimit.as_deref().map(time).transpose();
    problem.limits.all.time = limit.map_err(|what| blame(format!("`timelimit`: {what}")))?;
    let common = rules(suite.comparison.as_ref(), problem).map_err(blame)?;
    for (given, number) in suite.cases.iter().flatten().zip(1..) {
        let name = given.name.as_deref().filter(|name| !name.is_empty());
        let name = name.map_or(format!("{number}"), walk::name_of);
        if given.timelimit.is_some() {
            let what = format!("the case {name} has the suite's time limit, and not its own");
            problem.warn(what);
        }
        let mut case = Case::inline(name, &given.input, given.out.as_deref(), file);
        case.expectation.rules = match &given.comparison {
            None => common.clone(),
            own => rules(own.as_ref(), problem).map_err(blame)?,
        };
        problem.spec.cases.push(case);
    }
    for entry in suite.extend.iter().flatten() {
        for mut case in extra_cases(entry, file)? {
            case.expectation.rules = common.clone();
            problem.spec.cases.push(case);
        }
    }
    problem.tools.case_template.expectation.rules = common;
    Ok(())
}
