//! The test suites of cargo-compete: `testcases/a.yml`.

use super::companion::INTERACTIVE;
use crate::compare::{CompareMode, CompareRules, Tolerance};
use crate::files::text::read_settings;
use crate::model::Seconds;
use crate::problem::{Case, CasePatterns, ProblemDraft, ProblemError, Result, walk};
use serde::Deserialize;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Deserialize)]
struct Suite {
    #[serde(rename = "type")]
    kind: Option<String>,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    comparison: Option<Value>,
    cases: Option<Vec<Written>>,
    extend: Option<Vec<Extension>>,
}

#[derive(Deserialize)]
struct Written {
    name: Option<String>,
    #[serde(rename = "in")]
    input: String,
    out: Option<String>,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    comparison: Option<Value>,
}

/// Further cases in files. The kind that has no `path` is downloaded by cargo-compete itself.
#[derive(Deserialize)]
struct Extension {
    path: Option<PathBuf>,
    #[serde(rename = "in")]
    input: Option<String>,
    out: Option<String>,
}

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
    file.extension().is_some_and(|e| e == "yml" || e == "yaml")
        && read_settings(file).is_ok_and(has_cases)
}

/// It writes `2s 500ms` for two and a half seconds.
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
            let bound = |key: &str| Tolerance::either(float[key].as_f64().unwrap_or(0.0));
            rules.mode = CompareMode::Tokens;
            rules.tolerance = Some(Tolerance {
                absolute: bound("absolute_error")?.absolute,
                relative: bound("relative_error")?.relative,
            });
        }
        _ if comparison.is_some_and(|value| value.get("Checker").is_some()) => {
            let what = "the suite's checker is a shell command, which is not run; outputs are \
                        compared with the answers unless you name one with --checker";
            problem.warnings.push(what.into());
        }
        _ => {
            return Err(
                "`match` is one of Exact, Lines, SplitWhitespace, Float and Checker".into(),
            );
        }
    }
    Ok(rules)
}

/// Files with the same stem go together.
fn extend(extension: &Extension, suite: &Path) -> Result<Vec<Case>> {
    let (Some(path), Some(inputs)) = (&extension.path, &extension.input) else {
        return Ok(Vec::new());
    };
    let folder: PathBuf = suite.with_file_name(path).components().collect();
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut files = walk::files(&folder, |_| true)?;
    files.sort_by(|a, b| alphanumeric_sort::compare_path(a, b));
    let matching = |glob: &str| {
        let patterns = CasePatterns::within_names(glob.trim_start_matches('/'));
        let patterns = patterns.map_err(|what| ProblemError::at(suite, what))?;
        let files = files.iter().filter(|f| patterns.matches(&walk::name_of(f)));
        Result::<Vec<_>>::Ok(files.collect())
    };
    let answers = matching(extension.out.as_deref().unwrap_or("out/*.txt"))?;
    let case = |input: &PathBuf| {
        let answer = answers.iter().find(|a| a.file_stem() == input.file_stem());
        let usual = Path::new("out").join(input.file_name().unwrap_or_default());
        let answer = folder.join(answer.copied().unwrap_or(&usual));
        let name = walk::name_of(&input.with_extension(""));
        Case::new(name, folder.join(input), answer)
    };
    Ok(matching(inputs)?.into_iter().map(case).collect())
}

pub fn read(file: &Path, problem: &mut ProblemDraft) -> Result<()> {
    let blame = |what: String| ProblemError::at(file, what);
    let text = read_settings(file).map_err(|error| blame(error.to_string()))?;
    let suite: Suite = serde_saphyr::from_str(&text).map_err(|error| blame(error.to_string()))?;
    problem.spec.name = walk::name_of(file.file_stem().unwrap_or_default().as_ref());
    if suite.kind.as_deref() == Some("Interactive") {
        problem.warnings.push(INTERACTIVE.into());
    }
    let limit = suite.timelimit.as_deref().map(time).transpose();
    problem.limits.all.time = limit.map_err(|what| blame(format!("`timelimit`: {what}")))?;
    let common = rules(suite.comparison.as_ref(), problem).map_err(blame)?;
    for (written, number) in suite.cases.iter().flatten().zip(1..) {
        let name = written.name.as_deref().filter(|name| !name.is_empty());
        let name = name.map_or(format!("{number}"), |name| walk::name_of(name.as_ref()));
        if written.timelimit.is_some() {
            let what = format!("the case {name} has the suite's time limit, and not its own");
            problem.warnings.push(what);
        }
        let mut case = Case::inline(name, &written.input, written.out.as_deref(), file);
        case.expectation.rules = match &written.comparison {
            None => common.clone(),
            own => rules(own.as_ref(), problem).map_err(blame)?,
        };
        problem.spec.cases.push(case);
    }
    for extension in suite.extend.iter().flatten() {
        for mut case in extend(extension, file)? {
            case.expectation.rules = common.clone();
            problem.spec.cases.push(case);
        }
    }
    problem.tools.fresh_case.expectation.rules = common;
    Ok(())
}
