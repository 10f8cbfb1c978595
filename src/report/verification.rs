//! Builds the text of `verify`'s conclusion, which all output formats share.

use crate::model::{Report, VerifySummary, pluralize};

pub const NOT_VERIFIED: &str = "not verified";

/// Returns "verified: 2 problems, no fault" or "not verified: 1 fault", or `None` for the report of
/// another command. The text never holds a user's words, so it needs no escaping.
pub fn conclusion(report: &Report) -> Option<String> {
    let summary = report.verification()?;
    Some(match summary.faults.len() {
        0 if summary.was_interrupted => format!("{NOT_VERIFIED}: interrupted"),
        0 => format!(
            "verified: {}, no fault",
            pluralize(summary.problems, "problem")
        ),
        count => format!("{NOT_VERIFIED}: {}", pluralize(count, "fault")),
    })
}

/// Returns the reasons why verification failed. The list is empty if verification succeeded, or if
/// the report is from another command.
pub fn reasons(report: &Report) -> Vec<String> {
    match (
        report.faults(),
        report.verification().is_none_or(VerifySummary::is_verified),
    ) {
        ([], false) => vec!["interrupted".into()],
        (faults, _) => faults.iter().map(ToString::to_string).collect(),
    }
}
