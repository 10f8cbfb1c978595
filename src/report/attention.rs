//! Keeps what needs the teacher apart from the other warnings.

use crate::model::Report;

/// The warnings that neither `needs_you` nor `copies` already tells.
pub fn other_warnings(report: &Report) -> Vec<&str> {
    let needs = report.needs_you.iter().map(|item| item.message.clone());
    let copies = report.copies.iter();
    let copies = copies.map(|copies| format!(": {}", copies.students.join("; ")));
    // A warning has names in front of what it tells.
    let ends: Vec<String> = needs.chain(copies).collect();
    let warnings = report.warnings.iter().map(String::as_str);
    let others = warnings.filter(|warning| !ends.iter().any(|end| warning.ends_with(end)));
    others.collect()
}
