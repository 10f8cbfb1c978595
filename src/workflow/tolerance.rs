//! Warns of a tolerance that lets wrong integers pass.

use super::session::Session;
use crate::model::{Event, SubmissionResult, counted};
use std::collections::BTreeMap;

/// One warning for each such problem, which the user also hears at once.
pub fn warnings(session: &Session, results: &[SubmissionResult]) -> Vec<String> {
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
    let warning = |(problem, (first, count))| {
        let runs = counted(count, "case run");
        let warning = format!(
            "{problem}: {first} ({runs} in all); if integers must be exact, use a smaller tolerance or a checker"
        );
        (session.observer)(Event::Warning(&warning));
        warning
    };
    problems.into_iter().map(warning).collect()
}
