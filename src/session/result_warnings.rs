//! Warnings that can be given only after judging.

use super::context::Session;
use crate::model::{SourceLocation, SubmissionResult, Warning, join_list, pluralize};
use std::collections::{BTreeMap, BTreeSet};

/// Returns a warning for each problem on which a wrong integer was accepted because it is within
/// the floating-point tolerance.
fn of_tolerances(results: &[SubmissionResult]) -> impl Iterator<Item = String> {
    let mut problems: BTreeMap<&str, (String, usize)> = BTreeMap::new();
    for result in results {
        for case in result.cases.iter().filter(|case| case.has_wrong_integer) {
            let (name, message, student) = (&case.name, &case.message, &result.submission);
            let first = || (format!("on {name}, {message} from {student}"), 0);
            problems.entry(&result.problem).or_insert_with(first).1 += 1;
        }
    }
    problems.into_iter().map(|(problem, (first, count))| {
        let runs = pluralize(count, "case run");
        format!("{problem}: {first} ({runs} in all); if integers must be exact, use a smaller tolerance or a checker")
    })
}

/// Returns a warning for each problem on which programs pass cases only because of the value that
/// an uninitialised variable happens to have.
fn of_uninitialised(results: &[SubmissionResult]) -> impl Iterator<Item = String> {
    let mut problems: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for result in results {
        if let Some(SourceLocation { file, line }) = &result.program.passes_by_chance {
            let place = format!("{} ({file}:{line})", result.submission);
            problems.entry(&result.problem).or_default().push(place);
        }
    }
    problems.into_iter().map(|(problem, places)| {
        let places = places.join(", ");
        format!("{problem}: these programs read an uninitialised variable, so they pass cases by chance and may fail on another machine: {places}")
    })
}

/// Returns a warning for each language that the workers judged with different toolchains.
fn of_toolchains(results: &[SubmissionResult]) -> impl Iterator<Item = String> {
    let mut languages: BTreeMap<&str, BTreeMap<&str, BTreeSet<&str>>> = BTreeMap::new();
    for program in results.iter().map(|result| &result.program) {
        if let (Some(language), Some(tools), Some(worker)) =
            (&program.language, &program.toolchain, &program.worker)
        {
            let versions = languages.entry(language).or_default();
            versions.entry(tools).or_default().insert(worker);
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

/// Returns all of these warnings, and also prints them.
pub fn warnings(session: &Session, results: &[SubmissionResult]) -> Vec<Warning> {
    let all = of_tolerances(results)
        .chain(of_uninitialised(results))
        .chain(of_toolchains(results));
    let announced = all.inspect(|warning| session.engine.warn(warning));
    announced.map(Warning::General).collect()
}
