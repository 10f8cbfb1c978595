//! The report for a terminal. It always carries colours, and says the same without them.

mod audit;
mod cases;
mod class;
mod explanation;
mod layout;
mod matrix;
mod mistakes;
mod printed;
mod review;

pub use audit::write_audit;
pub use explanation::{plain_explanation, write_difference, write_explanation};

use super::{
    format::{Presentation, Verbosity, View},
    gradebook::Gradebook,
    summary, verification,
};
use crate::model::{Report, Verdict, printable_lines};
use layout::{BOLD, colour, paint, write_wrapped};
use std::io::{self, Write};

pub fn write(report: &Report, presentation: Presentation, out: &mut dyn Write) -> io::Result<()> {
    let Presentation { view, verbosity } = presentation;
    let results = &report.results;
    if verbosity != Verbosity::Quiet && !results.is_empty() {
        let verbose = verbosity == Verbosity::Verbose;
        match view {
            View::Cases => cases::write(results, verbose, out),
            View::Class => class::write(report, verbose, out),
            View::Matrix => matrix::write(&Gradebook::new(results), verbose, out),
        }?;
    }
    let style = match view {
        View::Cases => colour(summary::verdict(results)).bold(),
        View::Class | View::Matrix => BOLD,
    };
    write_wrapped("", &summary::line(results, view), style, out)?;
    write_conclusion(report, out)
}

/// Never wrapped, so that a script can search for a fault.
fn write_conclusion(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let Some(conclusion) = verification::conclusion(report) else {
        return Ok(());
    };
    let bad = colour(Verdict::WrongAnswer).bold();
    for fault in &report.faults {
        writeln!(out, "{} {}", paint(bad, "fault:"), printable_lines(fault))?;
    }
    let style = match verification::reasons(report).is_empty() {
        true => colour(Verdict::Accepted),
        false => bad,
    };
    writeln!(out, "{}", paint(style, conclusion))
}
