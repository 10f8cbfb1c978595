//! Builds the summary line of a report. The line holds no text from users, so it needs no escaping.

use super::figures::Score;
use super::gradebook::Gradebook;
use crate::model::{Report, ReportKind, SubmissionResult, Verdict, pluralize};
use std::collections::BTreeMap;

pub fn line(report: &Report) -> String {
    let results = &report.results;
    match report.kind {
        _ if results.is_empty() => "Nothing was judged".to_owned(),
        ReportKind::Run => of_cases(results),
        ReportKind::Grade(_) => of_class(&Gradebook::new(results)),
        ReportKind::Verify(_) => {
            let verdicts = tally(results.iter().map(|result| result.verdict));
            format!(
                "{} judged: {verdicts}",
                pluralize(results.len(), "submission")
            )
        }
    }
}

/// Returns JE if any result is JE, or else the first failure, or else SKIP if any was not run.
pub fn verdict(results: &[SubmissionResult]) -> Verdict {
    let verdicts = || results.iter().map(|result| result.verdict);
    verdicts()
        .find(|&verdict| verdict == Verdict::JudgeError)
        .or_else(|| verdicts().find(|verdict| verdict.is_failure()))
        .or_else(|| verdicts().max())
        .unwrap_or(Verdict::Skipped)
}

pub fn of_result(result: &SubmissionResult) -> String {
    of_cases(std::slice::from_ref(result))
}

fn of_cases(results: &[SubmissionResult]) -> String {
    let verdict = verdict(results);
    let score = Score::total(results.iter().map(Score::of)).in_words();
    let cases: usize = results.iter().map(|result| result.cases.len()).sum();
    if cases == 0 {
        return format!("{verdict}: {}, {score}", verdict.meaning());
    }
    let accepted: usize = results.iter().map(|r| r.count(Verdict::Accepted)).sum();
    let caseless = results.iter().filter(|result| result.cases.is_empty());
    let verdicts = results
        .iter()
        .flat_map(|result| result.cases.iter().map(|case| case.verdict))
        .chain(caseless.map(|result| result.verdict));
    let mut others = tally(verdicts.filter(|&verdict| verdict != Verdict::Accepted));
    if !others.is_empty() {
        others = format!(" ({others})");
    }
    let cases = pluralize(cases, "case");
    format!("{verdict}: {accepted} of {cases} accepted{others}, {score}")
}

fn of_class(book: &Gradebook) -> String {
    let mut parts = Vec::new();
    if let Some(mean) = book.mean() {
        parts.push(format!("mean {mean}"));
        parts.push(format!("{} with full marks", book.full_marks()));
    }
    if book.unscored() > 0 {
        parts.push(format!("{} without a total", book.unscored()));
    }
    let students = pluralize(book.students.len(), "student");
    let problems = pluralize(book.problems.len(), "problem");
    format!("{students}, {problems}: {}", parts.join(", "))
}

/// Returns a text such as "2 WA, 1 TLE".
pub fn tally(verdicts: impl Iterator<Item = Verdict>) -> String {
    let mut counts = BTreeMap::new();
    for verdict in verdicts {
        *counts.entry(verdict).or_insert(0usize) += 1;
    }
    let parts = counts.iter().map(|(verdict, n)| format!("{n} {verdict}"));
    parts.collect::<Vec<_>>().join(", ")
}
