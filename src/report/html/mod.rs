//! Self-contained HTML: the report for whoever grades, and a page for each student.

mod class;
mod feedback;

pub use feedback::feedback_pages;

use super::{
    View,
    figures::{self, Score, Usage},
    summary,
};
use crate::model::{CaseResult, Report, Side, SubmissionResult};
use askama::Template;
use std::io::{self, Write};

/// So many failures of a result start unfolded.
const FAILURES_OPEN: usize = 3;

pub fn write(report: &Report, view: View, out: &mut dyn Write) -> io::Result<()> {
    match view {
        View::Class | View::Matrix => class::write(report, view, out),
        View::Cases => {
            let page = ResultsPage {
                title: "minejudge report",
                student_id: None,
                results: &report.results,
                warnings: &report.warnings,
            };
            page.write_into(out)
        }
    }
}

/// Results one under another, with no script.
#[derive(Template)]
#[template(path = "results.html")]
struct ResultsPage<'a> {
    title: &'a str,
    student_id: Option<&'a str>,
    results: &'a [SubmissionResult],
    warnings: &'a [String],
}

/// Everything about one submission on one problem.
#[derive(Template)]
#[template(path = "result.html")]
struct ResultSection<'a> {
    result: &'a SubmissionResult,
}

impl<'a> ResultSection<'a> {
    fn new(result: &'a SubmissionResult) -> Self {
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

fn line_numbers(text: &str) -> String {
    let numbers = (1..=text.lines().count()).map(|number| number.to_string());
    numbers.collect::<Vec<_>>().join("\n")
}
