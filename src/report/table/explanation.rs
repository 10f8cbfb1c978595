//! Explains one failed case: its message, diff, excerpts, hints and re-run command.

use super::layout::{BOLD, DIM, PLAIN, WIDTH, colour, paint, shorten, write_wrapped};
use crate::model::{Audience, CaseResult, DiffRow, DiffSide, FailureCause, OutputDiff, printable};
use crate::report::view::{CaseExplanation, CaseView};
use anstyle::AnsiColor;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

pub fn write_staff_explanation(case: &CaseResult, out: &mut dyn Write) -> io::Result<()> {
    write_explanation(&CaseView::new(case, Audience::Staff), out)
}

pub fn write_explanation(case: &CaseView, out: &mut dyn Write) -> io::Result<()> {
    let (code, meaning) = (case.verdict.code(), case.verdict.meaning());
    let name = shorten(case.name, WIDTH - code.len() - meaning.len() - 3);
    let code = paint(colour(case.verdict).bold(), code);
    writeln!(out, "{code} {}: {meaning}", paint(BOLD, name))?;
    write_cause(case.explanation.cause, out)?;
    write_wrapped("  ", case.explanation.message_beside_cause(), PLAIN, out)?;
    write_wrapped("  ", case.award.as_deref().unwrap_or_default(), PLAIN, out)?;
    write_detail(&case.explanation, out)
}

pub fn write_cause(cause: Option<&FailureCause>, out: &mut dyn Write) -> io::Result<()> {
    cause.map_or(Ok(()), |cause| write_wrapped("  ", &cause.text, BOLD, out))
}

/// Returns the explanation without colours, for formats that show preformatted text.
pub fn plain_explanation(case: &CaseView) -> String {
    let mut coloured = Vec::new();
    write_explanation(case, &mut coloured).expect("a Vec takes every write");
    anstream::adapter::strip_str(&String::from_utf8_lossy(&coloured)).to_string()
}

fn write_detail(detail: &CaseExplanation, out: &mut dyn Write) -> io::Result<()> {
    if let Some(difference) = detail.diff {
        write_difference(difference, out)?;
    }
    if let Some(tally) = detail.tally {
        write_wrapped("  ", tally, BOLD, out)?;
    }
    for (title, text) in detail.titled_excerpts() {
        let title = printable(title);
        let empty = if text.is_empty() { " (empty)" } else { "" };
        writeln!(out, "  {}{empty}", paint(DIM, format_args!("{title}:")))?;
        write_wrapped("    ", text, PLAIN, out)?;
    }
    for hint in &detail.hints {
        let style = AnsiColor::Cyan.on_default();
        write_wrapped("  ", &format!("Hint: {hint}"), style, out)?;
    }
    if let Some(command) = detail.rerun {
        // The command is never wrapped, so that it can be copied.
        writeln!(out, "  {} {}", paint(DIM, "Re-run:"), printable(command))?;
    }
    Ok(())
}

pub fn write_difference(difference: &OutputDiff, out: &mut dyn Write) -> io::Result<()> {
    let last_line = difference.rows.iter().map(|row| row.line).max();
    let digits = last_line.unwrap_or(0).to_string().len();
    let expected = paint(AnsiColor::Green.on_default(), "- expected");
    let actual = paint(AnsiColor::Red.on_default(), "+ actual");
    writeln!(out, "  {expected}  {actual}")?;
    (difference.rows.iter()).try_for_each(|row| write_row(row, digits, out))
}

fn write_row(row: &DiffRow, digits: usize, out: &mut dyn Write) -> io::Result<()> {
    let (sign, style) = match row.side {
        DiffSide::Both => (' ', PLAIN),
        DiffSide::Expected => ('-', AnsiColor::Green.on_default()),
        DiffSide::Actual => ('+', AnsiColor::Red.on_default()),
    };
    let (mut text, mut carets) = (String::new(), String::new());
    let mut column = 0;
    for span in &row.spans {
        let piece = printable(&span.text);
        if span.marked {
            // A marked piece of zero width still gets a caret.
            let end = column + piece.width().max(1);
            carets += &" ".repeat(column.saturating_sub(carets.len()));
            carets += &"^".repeat(end.saturating_sub(carets.len()));
        }
        column += piece.width();
        text += &paint(if span.marked { style.invert() } else { style }, piece);
    }
    let gutter = paint(DIM, format_args!("{:>digits$} |", row.line));
    writeln!(out, "  {} {gutter} {text}", paint(style, sign))?;
    if !carets.is_empty() {
        let gutter = paint(DIM, format_args!("{:digits$} |", ""));
        writeln!(out, "    {gutter} {}", paint(style.bold(), carets))?;
    }
    Ok(())
}
