//! Renders a [`Report`] in each output format.

mod csv;
mod figures;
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

pub use html::feedback_pages;
pub use table::{write_difference, write_explanation};

use crate::model::Report;
use std::io::{self, BufWriter, Write};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Table,
    Json,
    Junit,
    Csv,
    Markdown,
    Html,
    Gradescope,
}

impl Format {
    /// `extension` comes without its dot, in any letter case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "json" => Some(Self::Json),
            "xml" => Some(Self::Junit),
            "csv" => Some(Self::Csv),
            "md" | "markdown" => Some(Self::Markdown),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// A row for each case, for `run`.
    Cases,
    /// Students by problems, for `grade`.
    Class,
    /// Submissions by cases, for `verify`.
    Matrix,
}

/// How much the table says. The other formats do not depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verbosity {
    /// The summary line only.
    Quiet,
    Normal,
    /// Nothing is folded, and every failure is explained.
    Verbose,
}

#[derive(Clone, Copy, Debug)]
pub struct Presentation {
    pub view: View,
    pub verbosity: Verbosity,
}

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
    }?;
    out.flush()
}
