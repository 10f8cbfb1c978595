//! Chooses the folder under `submissions/` for a solution, from its results.

use super::writer::{PackageWriter, TargetJudge};
use crate::model::{SubmissionResult, Verdict, join_list};
use std::collections::BTreeSet;

pub const ACCEPTED: &str = "accepted";
pub const PARTIALLY_ACCEPTED: &str = "partially_accepted";

/// Returns the folder for solutions that fail in this way. The formats have none for a compile
/// error, and the judges disagree about too much output.
fn folder_of_failure(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        Verdict::WrongAnswer | Verdict::PresentationError => Some("wrong_answer"),
        Verdict::TimeLimit => Some("time_limit_exceeded"),
        Verdict::RuntimeError | Verdict::MemoryLimit => Some("run_time_error"),
        _ => None,
    }
}

/// Returns the folder for each way in which a solution fails.
fn failures(result: &SubmissionResult) -> BTreeSet<Option<&'static str>> {
    result
        .failed_cases()
        .map(|case| folder_of_failure(case.verdict))
        .collect()
}

fn describe(result: &SubmissionResult, is_scoring: bool) -> String {
    let verdicts = BTreeSet::from_iter(result.failed_cases().map(|case| case.verdict));
    let verdicts = match verdicts.is_empty() {
        true => result.verdict.to_string(),
        false => join_list(verdicts),
    };
    match result.score.filter(|_| is_scoring) {
        Some(score) => format!("{verdicts} with {score} points"),
        None => verdicts,
    }
}

/// Returns the folder for a solution with these results on the problem and on the package, or the
/// reason why it has none.
pub fn folder_for(
    writer: &PackageWriter,
    original: &SubmissionResult,
    packaged: &SubmissionResult,
) -> Result<&'static str, String> {
    let (is_scoring, is_kattis) = (writer.is_scoring, writer.judge == TargetJudge::Kattis);
    let (before, after) = (
        describe(original, is_scoring),
        describe(packaged, is_scoring),
    );
    let has_same_score = original
        .score
        .zip(packaged.score)
        .is_some_and(|(a, b)| (a - b).abs() < 1e-4);
    // Partial credit is WA in minejudge, and AC in a package that counts it.
    let has_partial_credit =
        is_scoring && original.failed_cases().any(|case| case.credit().is_some());
    let has_same_failures = has_partial_credit || failures(original) == failures(packaged);
    if packaged.cases.is_empty() || !has_same_failures || is_scoring && !has_same_score {
        return Err(format!("it gets {after} in the package, and not {before}"));
    }
    let failures = Vec::from_iter(failures(packaged));
    let has_all_points = packaged
        .score
        .is_none_or(|score| score >= packaged.max_score);
    let folder = match failures[..] {
        [] if has_all_points => Some(ACCEPTED),
        [] => Some(PARTIALLY_ACCEPTED),
        _ if failures.contains(&None) => None,
        [only] if is_kattis => only,
        _ if is_kattis => Some("rejected"),
        // The legacy format accepts a solution that passes any subtask.
        _ if packaged.verdict == Verdict::Accepted => {
            (!has_all_points).then_some(PARTIALLY_ACCEPTED)
        }
        _ => folder_of_failure(packaged.verdict),
    };
    folder.ok_or_else(|| format!("the format has no folder for {after}"))
}
