//! Keeps what needs the teacher apart from the other warnings.

use crate::model::Report;

/// The warnings that `needs_you` does not already tell. There a warning may have names in front.
pub fn other_warnings(report: &Report) -> Vec<&str> {
    let is_told = |warning: &str| {
        let mut items = report.needs_you.iter();
        items.any(|item| warning.ends_with(&item.message))
    };
    let warnings = report.warnings.iter().map(String::as_str);
    warnings.filter(|warning| !is_told(warning)).collect()
}
