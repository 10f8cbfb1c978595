//! Orders a result's failures for a reader: the smallest first, and each cause once.

use crate::model::{CaseResult, SubmissionResult, join_list};

pub struct Failure<'a> {
    pub case: &'a CaseResult,
    /// The larger cases that have the same cause.
    pub alike: Vec<&'a CaseResult>,
}

impl Failure<'_> {
    fn covers(&self, other: &CaseResult) -> bool {
        let causes = self.case.cause.as_ref().zip(other.cause.as_ref());
        self.case.verdict == other.verdict && causes.is_some_and(|(own, other)| own.covers(other))
    }

    /// Empty where no other case has its cause.
    pub fn also(&self) -> String {
        match join_list(self.alike.iter().map(|case| &case.name)) {
            names if names.is_empty() => names,
            names => format!("The same kind of failure on {names}."),
        }
    }
}

pub fn by_cause(result: &SubmissionResult) -> Vec<Failure<'_>> {
    let mut failures: Vec<Failure> = Vec::new();
    // Only these can cover another, and there are few of them however many cases fail.
    let mut with_cause: Vec<usize> = Vec::new();
    for case in result.failures() {
        match with_cause.iter().find(|&&at| failures[at].covers(case)) {
            Some(&at) => failures[at].alike.push(case),
            None => {
                with_cause.extend(case.cause.as_ref().map(|_| failures.len()));
                failures.push(Failure {
                    case,
                    alike: Vec::new(),
                });
            }
        }
    }
    failures
}
