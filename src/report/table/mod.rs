//! The report for a terminal. It is always written with colours, and loses no information without
//! them.

mod audit;
mod cases;
mod class;
mod explanation;
mod fix;
mod layout;
mod matrix;
mod mistakes;
mod printed;
mod review;

pub use audit::write_audit;
pub use explanation::{plain_explanation, write_difference, write_staff_explanation};

use super::{format::Verbosity, gradebook::Gradebook, summary, verification};
use crate::model::{Report, ReportKind, Verdict, printable_lines};
use layout::{BOLD, colour, paint, write_wrapped};
use std::io::{self, Write};

pub fn write(report: &Report, verbosity: Verbosity, out: &mut dyn Write) -> io::Result<()> {
    let results = &report.results;
    if verbosity != Verbosity::Quiet && !results.is_empty() {
        let verbose = verbosity == Verbosity::Verbose;
        match report.kind {
            ReportKind::Run => cases::write(results, verbose, out),
            ReportKind::Grade(_) => class::write(report, verbose, out),
            ReportKind::Verify(_) => matrix::write(&Gradebook::new(results), verbose, out),
        }?;
    }
    let style = match report.kind {
        ReportKind::Run => colour(summary::verdict(results)).bold(),
        ReportKind::Grade(_) | ReportKind::Verify(_) => BOLD,
    };
    write_wrapped("", &summary::line(report), style, out)?;
    write_conclusion(report, verbosity, out)
}

/// Writes `verify`'s faults and conclusion. They are never wrapped, so that a script can search
/// them.
fn write_conclusion(report: &Report, verbosity: Verbosity, out: &mut dyn Write) -> io::Result<()> {
    let Some(conclusion) = verification::conclusion(report) else {
        return Ok(());
    };
    if verbosity != Verbosity::Quiet {
        for line in verification::details(report) {
            writeln!(out, "{}", printable_lines(line))?;
        }
    }
    let bad = colour(Verdict::WrongAnswer).bold();
    for fault in report.faults() {
        writeln!(
            out,
            "{} {}",
            paint(bad, "fault:"),
            printable_lines(fault.to_string())
        )?;
    }
    let style = match verification::reasons(report).is_empty() {
        true => colour(Verdict::Accepted),
        false => bad,
    };
    writeln!(out, "{}", paint(style, conclusion))
}
