//! Describes a mark that differs from the one in the `--baseline` report.

use super::figures::number;
use crate::model::{CaseChange, ScoreChange, Verdict, join_list};

/// Returns a text such as "50 -> 100, gained 50, through 2 (WA -> AC)", where 2 is the name of the
/// case whose verdict changed.
pub fn describe(change: &ScoreChange) -> String {
    let [before, after] = [change.before, change.after].map(|s| s.map_or("?".into(), number));
    let mut line = format!("{before} -> {after}");
    if let (Some(before), Some(after)) = (change.before, change.after) {
        let way = if after > before { "gained" } else { "lost" };
        line += &format!(", {way} {}", number((after - before).abs()));
    }
    let case = |case: &CaseChange| {
        let [before, after] =
            [case.before, case.after].map(|verdict| verdict.map_or("none", Verdict::code));
        format!("{} ({before} -> {after})", case.name)
    };
    if !change.cases.is_empty() {
        line += &format!(", through {}", join_list(change.cases.iter().map(case)));
    }
    match change.reason.as_str() {
        "" => line,
        reason => format!("{line}; {reason}"),
    }
}
