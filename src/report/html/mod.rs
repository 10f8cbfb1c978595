//! Self-contained HTML: the report for whoever grades, and a page for each student.

mod class;
mod faulty_lines;
mod feedback;
mod highlight;
mod results;
mod source;
mod views;

pub use feedback::{feedback_pages, is_feedback_page};

use super::format::View;
use crate::model::Report;
use askama::Template;
use results::ResultsPage;
use std::io::{self, Write};

pub fn write(report: &Report, view: View, out: &mut dyn Write) -> io::Result<()> {
    match view {
        View::Class | View::Matrix => class::write(report, view, out),
        View::Cases => {
            let page = ResultsPage {
                title: results::REPORT_TITLE,
                student_id: None,
                results: &report.results,
                warnings: &report.warnings,
            };
            page.write_into(out)
        }
    }
}
