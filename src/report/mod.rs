//! Renders a [`Report`] in each output format.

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
mod schema;
mod summary;
mod table;
#[cfg(test)]
mod tests;
mod upload;
mod verification;
mod view;

pub use csv::text as spreadsheet_text;
pub use figures::number;
pub use format::{Format, Verbosity};
pub use html::{feedback_pages, is_feedback_page};
pub use json::write as write_json;
pub use schema::Json;
pub use table::{write_audit, write_difference, write_staff_explanation};

use crate::model::Report;
use std::io::{self, BufWriter, Write};

/// Writes `report` to `out`, and flushes it. The table always has colours, which the caller may
/// strip.
pub fn write(
    format: Format,
    report: &Report,
    verbosity: Verbosity,
    out: &mut dyn Write,
) -> io::Result<()> {
    let out = &mut BufWriter::new(out);
    match format {
        Format::Table => table::write(report, verbosity, out),
        Format::Json => json::write(&Json(report), out),
        Format::Junit => junit::write(report, out),
        Format::Csv => csv::write(report, out),
        Format::Markdown => markdown::write(report, out),
        Format::Html => html::write(report, out),
        Format::Gradescope => gradescope::write(report, out),
        Format::Canvas | Format::Moodle => upload::write(report, out),
    }?;
    out.flush()
}
