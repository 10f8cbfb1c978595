//! Writes everything that a program printed, case by case.

use super::layout::{BOLD, DIM, colour, paint};
use crate::model::{CaseResult, printable, printable_lines};
use std::io::{self, Write};

/// Lines are neither wrapped nor indented, so that they can be copied.
pub fn write_printed(cases: &[CaseResult], out: &mut dyn Write) -> io::Result<()> {
    for case in cases {
        let Some(printed) = &case.printed else {
            continue;
        };
        let (name, verdict) = (printable(&case.name), case.verdict);
        for (title, text) in printed.streams() {
            let empty = if text.is_empty() { " (empty)" } else { "" };
            let title = paint(DIM, format_args!("{title}{empty}"));
            writeln!(
                out,
                "{} {}: {title}",
                paint(colour(verdict), verdict),
                paint(BOLD, &name)
            )?;
            for line in text.lines() {
                writeln!(out, "{}", printable_lines(line))?;
            }
        }
        writeln!(out)?;
    }
    Ok(())
}
