//! Builds the text of `verify`'s conclusion, which all output formats share.

use crate::model::{ProblemTiming, Report, SolutionTime, pluralize};

pub const NOT_VERIFIED: &str = "not verified";

/// Returns "verified: 2 problems, no fault" or "not verified: 1 fault", or `None` for the report of
/// another command. The text never holds a user's words, so it needs no escaping.
pub fn conclusion(report: &Report) -> Option<String> {
    let summary = report.verification()?;
    let problems = pluralize(summary.problems, "problem");
    let not_made = format!("{} not made", pluralize(summary.unchecked.len(), "check"));
    Some(match summary.faults.len() {
        0 if summary.was_interrupted => format!("{NOT_VERIFIED}: interrupted"),
        0 if summary.has_checked_nothing() => format!("{NOT_VERIFIED}: nothing was checked"),
        0 if summary.fails_strictly() => format!("{NOT_VERIFIED}: {not_made}"),
        0 if summary.unchecked.is_empty() => format!("verified: {problems}, no fault"),
        0 => format!("partly verified: {problems}, {not_made}"),
        count => format!("{NOT_VERIFIED}: {}", pluralize(count, "fault")),
    })
}

/// Returns the reasons why verification failed. The list is empty if verification succeeded, or if
/// the report is from another command.
pub fn reasons(report: &Report) -> Vec<String> {
    match report
        .verification()
        .filter(|summary| !summary.is_verified())
    {
        None => Vec::new(),
        Some(summary) if !summary.faults.is_empty() => {
            summary.faults.iter().map(ToString::to_string).collect()
        }
        Some(summary) if summary.was_interrupted => vec!["interrupted".into()],
        Some(summary) => summary.unchecked.iter().map(ToString::to_string).collect(),
    }
}

fn margin(title: &str, measured: Option<&SolutionTime>) -> String {
    let Some(it) = measured else {
        return format!("  {title}: none");
    };
    let bound = if it.is_lower_bound { "at least " } else { "" };
    let percent = it.share_of_limit() * 100.0;
    format!(
        "  {title}: {}, {bound}{} on {}, {percent:.0}% of {}",
        it.solution, it.time, it.case, it.limit
    )
}

fn timing_lines(timing: &ProblemTiming) -> [String; 4] {
    let suggested = timing
        .suggested
        .map_or("none".into(), |time| time.to_string());
    [
        format!("timing: {}: the limit is {}", timing.problem, timing.limit),
        margin("slowest accepted", timing.slowest_accepted.as_ref()),
        margin("fastest too slow", timing.fastest_too_slow.as_ref()),
        format!("  suggested limit: {suggested}"),
    ]
}

/// Returns the lines that say what was checked and what was not, and the timings. They hold users'
/// words, which the caller must escape.
pub fn details(report: &Report) -> Vec<String> {
    let Some(summary) = report.verification() else {
        return Vec::new();
    };
    let timing = summary.timing.iter().flatten().flat_map(timing_lines);
    let checked = summary
        .checked
        .iter()
        .map(|note| format!("checked: {note}"));
    let unchecked = summary
        .unchecked
        .iter()
        .map(|note| format!("not checked: {note}"));
    timing.chain(checked).chain(unchecked).collect()
}
