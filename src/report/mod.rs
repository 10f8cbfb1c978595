//! Renders a [`Report`] in each output format.

mod change;
mod csv;
mod failures;
mod figures;
mod fix;
mod format;
mod gradebook;
mod gradescope;
mod html;
mod json;
mod junit;
mod markdown;
pub mod markup;
mod schema;
mod summary;
mod table;
#[cfg(test)]
mod tests;
mod upload;
mod verification;
mod view;

pub use csv::{FORMULA_STARTS, text as spreadsheet_text};
pub use figures::{Score, number};
pub use format::{ReportFormat, Verbosity};
pub use html::{
    PAGE_STYLE, ResultSection, SentenceHtml, SourceListing, feedback_page, feedback_pages,
    is_feedback_page,
};
pub use json::write as write_json;
pub use schema::ReportJson;
pub use summary::tally as verdict_tally;
pub use table::{write_audit, write_difference, write_staff_explanation};
pub use view::ResultView;

use crate::model::Report;
use std::io::{self, BufWriter, Write};

/// Writes `report` to `out`, and flushes it. The table always has colours, which the caller may
/// strip.
pub fn write(
    format: ReportFormat,
    report: &Report,
    verbosity: Verbosity,
    out: &mut dyn Write,
) -> io::Result<()> {
    let out = &mut BufWriter::new(out);
    match format {
        ReportFormat::Table => table::write(report, verbosity, out),
        ReportFormat::Json => json::write(&ReportJson(report), out),
        ReportFormat::Junit => junit::write(report, out),
        ReportFormat::Csv => csv::write(report, out),
        ReportFormat::Markdown => markdown::write(report, out),
        ReportFormat::Html => html::write(report, out),
        ReportFormat::Gradescope => gradescope::write(report, out),
        ReportFormat::Canvas | ReportFormat::Moodle => upload::write(report, out),
    }?;
    out.flush()
}
