//! The results as every page shows them.

use super::source::SourceListing;
use crate::{
    model::{CaseResult, Side, SubmissionResult},
    report::{
        figures::{self, Score, Usage},
        format::View,
        summary,
    },
};
use askama::Template;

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

    /// Each case, and whether it starts unfolded.
    fn cases(&self) -> impl Iterator<Item = (&'a CaseResult, bool)> {
        let mut opened = 0;
        self.result.cases.iter().map(move |case| {
            let open = case.verdict.is_failure() && has_more(case) && opened < FAILURES_OPEN;
            opened += usize::from(open);
            (case, open)
        })
    }
}

fn has_more(case: &CaseResult) -> bool {
    !case.message.is_empty() || case.detail.is_some()
}
