//! Renders a [`Report`] in each output format.

mod attention;
mod change;
mod csv;
mod failures;
mod figures;
mod format;
mod gradebook;
mod gradescope;
mod html;
mod json;
mod junit;
mod markdown;
mod markup;
mod redact;
mod summary;
mod table;
#[cfg(test)]
mod tests;
mod upload;
mod verification;

pub use csv::text as spreadsheet_text;
pub use figures::number;
pub use format::{Format, Presentation, Verbosity, View};
pub use html::{feedback_pages, is_feedback_page};
pub use json::write as write_json;
pub use table::{write_audit, write_difference, write_explanation};

use crate::model::Report;
use std::io::{self, BufWriter, Write};

/// Buffers its writes and flushes `out`. The table always carries colours, for the caller to strip.
pub fn write(
    format: Format,
    report: &Report,
    presentation: Presentation,
    out: &mut dyn Write,
) -> io::Result<()> {
    let out = &mut BufWriter::new(out);
    match format {
        Format::Table => table::write(report, presentation, out),
        Format::Json => json::write(report, out),
        Format::Junit => junit::write(report, out),
        Format::Csv => csv::write(report, presentation.view, out),
        Format::Markdown => markdown::write(report, presentation.view, out),
        Format::Html => html::write(report, presentation.view, out),
        Format::Gradescope => gradescope::write(report, out),
        Format::Canvas | Format::Moodle => upload::write(report, out),
    }?;
    out.flush()
}
