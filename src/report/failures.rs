//! Orders a result's failures for a reader: the smallest first, and each cause only once.

use super::view::{CaseView, ResultView};
use crate::model::join_list;

/// The smallest case that fails for one cause, and the larger cases that have the same cause.
pub struct FailureGroup<'a> {
    pub smallest: &'a CaseView<'a>,
    pub others: Vec<&'a str>,
}

impl FailureGroup<'_> {
    fn covers(&self, other: &CaseView) -> bool {
        let causes = self.smallest.explanation.cause.zip(other.explanation.cause);
        self.smallest.verdict == other.verdict
            && causes.is_some_and(|(own, other)| own.covers(other))
    }

    /// Returns a sentence that names the other cases, or an empty text if there are none.
    pub fn others_sentence(&self) -> String {
        match self.others[..] {
            [] => String::new(),
            _ => format!("The same kind of failure on {}.", join_list(&self.others)),
        }
    }
}

pub fn group_by_cause<'a>(result: &'a ResultView) -> Vec<FailureGroup<'a>> {
    let mut groups: Vec<FailureGroup> = Vec::new();
    // The indexes of the groups that have a cause. Only these groups can receive more cases, and
    // there are few of them, so searching them is fast.
    let mut with_cause: Vec<usize> = Vec::new();
    for case in result.failures() {
        if let Some(&index) = with_cause.iter().find(|&&at| groups[at].covers(case)) {
            groups[index].others.push(case.name);
            continue;
        }
        with_cause.extend(case.explanation.cause.map(|_| groups.len()));
        let (smallest, others) = (case, Vec::new());
        groups.push(FailureGroup { smallest, others });
    }
    groups
}
