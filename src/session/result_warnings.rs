//! Warnings that only the results can give.

use super::context::Session;
use crate::model::{ProgressEvent, SubmissionResult, join_list, pluralize};
use std::collections::{BTreeMap, BTreeSet};

/// One for each problem whose tolerance lets a wrong integer pass.
fn of_tolerances(results: &[SubmissionResult]) -> impl Iterator<Item = String> {
    let mut problems: BTreeMap<&str, (String, usize)> = BTreeMap::new();
    for result in results {
        for case in result.cases.iter().filter(|case| case.has_wrong_integer) {
            let first = || {
                (
                    format!(
                        "on {}, {} from {}",
                        case.name, case.message, result.submission
                    ),
                    0,
                )
            };
            problems.entry(&result.problem).or_insert_with(first).1 += 1;
        }
    }
    problems.into_iter().map(|(problem, (first, count))| {
        let runs = pluralize(count, "case run");
        format!("{problem}: {first} ({runs} in all); if integers must be exact, use a smaller tolerance or a checker")
    })
}

/// One for each language that the workers judged with different tools.
fn of_toolchains(results: &[SubmissionResult]) -> impl Iterator<Item = String> {
    let mut languages: BTreeMap<&str, BTreeMap<&str, BTreeSet<&str>>> = BTreeMap::new();
    for result in results {
        if let (Some(language), Some(tools), Some(worker)) =
            (&result.language, &result.toolchain, &result.worker)
        {
            languages
                .entry(language)
                .or_default()
                .entry(tools)
                .or_default()
                .insert(worker);
        }
    }
    languages
        .into_iter()
        .filter(|(_, tools)| tools.len() > 1)
        .map(|(language, tools)| {
            let each = tools
                .iter()
                .map(|(tools, workers)| format!("{tools} on {}", join_list(workers)));
            format!(
                "the workers differ in {language}, so a mark may depend on who judged: {}",
                Vec::from_iter(each).join("; ")
            )
        })
}

/// The user also hears them at once.
pub fn warnings(session: &Session, results: &[SubmissionResult]) -> Vec<String> {
    let all = of_tolerances(results).chain(of_toolchains(results));
    all.inspect(|warning| (session.observer)(ProgressEvent::Warning(warning)))
        .collect()
}
