//! Self-contained HTML: the report for whoever grades, and a page for each student.

mod class;
mod faulty_lines;
mod feedback;
mod highlight;
mod results;
mod sentence;
mod source;
mod views;

pub use feedback::{feedback_page, feedback_pages, is_feedback_page};
pub use results::ResultSection;
pub use sentence::SentenceHtml;
pub use source::SourceListing;

use crate::model::{Report, ReportKind};
use askama::Template;
use results::ResultsPage;
use std::io::{self, Write};

/// The colours, the type and the look of one result, which the server's pages share.
pub const PAGE_STYLE: &str = include_str!("../templates/page.css");

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    match report.kind {
        ReportKind::Run => ResultsPage::for_staff(report).write_into(out),
        ReportKind::Grade(_) | ReportKind::Verify(_) => class::write(report, out),
    }
}
