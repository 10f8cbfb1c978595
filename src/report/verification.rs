//! What `verify` concludes, worded once for every format. It holds no user's text.

use crate::model::{Report, pluralize};

pub const NOT_VERIFIED: &str = "not verified";

/// "verified: 2 problems, no fault" or "not verified: 1 fault". Other commands conclude nothing.
pub fn conclusion(report: &Report) -> Option<String> {
    let verification = report.verification?;
    Some(match report.faults.len() {
        _ if verification.verified => {
            let problems = pluralize(verification.problems, "problem");
            format!("verified: {problems}, no fault")
        }
        0 => format!("{NOT_VERIFIED}: interrupted"),
        count => format!("{NOT_VERIFIED}: {}", pluralize(count, "fault")),
    })
}

/// Why the problems are not verified. It is empty only if they are, or under another command.
pub fn reasons(report: &Report) -> Vec<&str> {
    match report.verification {
        Some(verification) if !verification.verified && report.faults.is_empty() => {
            vec!["interrupted"]
        }
        _ => report.faults.iter().map(String::as_str).collect(),
    }
}
