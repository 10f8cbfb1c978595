//! The results as every page shows them.

use super::source::SourceListing;
use crate::{
    model::{CaseResult, Cause, DiffSide, SubmissionResult},
    report::{
        failures::{Failure, by_cause},
        figures::{self, Score, Usage},
        format::View,
        summary,
    },
};
use askama::Template;
use std::collections::HashSet;

/// The title of every page but a student's.
pub const REPORT_TITLE: &str = "minejudge report";

/// So many failures of a result start unfolded.
const FAILURES_OPEN: usize = 3;

/// Results one under another, with no script.
#[derive(Template)]
#[template(path = "results.html")]
pub struct ResultsPage<'a> {
    pub title: &'a str,
    pub student_id: Option<&'a str>,
    pub results: &'a [SubmissionResult],
    pub warnings: &'a [String],
}

/// Everything about one submission on one problem.
#[derive(Template)]
#[template(path = "result.html")]
pub struct ResultSection<'a> {
    result: &'a SubmissionResult,
}

impl<'a> ResultSection<'a> {
    pub fn new(result: &'a SubmissionResult) -> Self {
        Self { result }
    }

    /// The smallest failure of each cause, as far as there is something to say of it.
    fn failures(&self) -> Vec<Failure<'a>> {
        let mut failures = by_cause(self.result);
        failures.retain(|failure| has_more(failure.case));
        failures.truncate(FAILURES_OPEN);
        failures
    }

    /// Each case, with its cause unless the page has told that already. Those that start unfolded come first.
    fn cases(&self) -> Vec<Row<'a>> {
        let failures = self.failures();
        let told = failures.iter().flat_map(|failure| &failure.alike);
        let told: HashSet<&str> = told.map(|case| &*case.name).collect();
        let is_leading = |case: &CaseResult| {
            failures
                .iter()
                .any(|failure| failure.case.name == case.name)
        };
        let leading = failures.iter().map(|failure| Row {
            case: failure.case,
            cause: failure.case.cause.as_ref(),
            also: failure.also(),
            is_open: true,
        });
        let others = self
            .result
            .cases
            .iter()
            .filter(|case| !is_leading(case))
            .map(|case| Row {
                case,
                cause: case.cause.as_ref().filter(|_| !told.contains(&*case.name)),
                also: String::new(),
                is_open: false,
            });
        leading.chain(others).collect()
    }
}

struct Row<'a> {
    case: &'a CaseResult,
    cause: Option<&'a Cause>,
    also: String,
    is_open: bool,
}

impl Row<'_> {
    fn message(&self) -> &str {
        match self.cause {
            Some(_) => self.case.message_beside_cause(),
            None => &self.case.message,
        }
    }
}

fn has_more(case: &CaseResult) -> bool {
    !case.message.is_empty() || case.detail.is_some()
}
