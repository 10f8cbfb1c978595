//! Shows an edit of a source line, and the result of `--find-fix`.

use super::layout::{BOLD, DIM, PLAIN, paint, write_wrapped};
use crate::language::can_edit;
use crate::model::{EditedLine, SubmissionResult, printable};
use crate::report::fix::describe_search;
use anstyle::AnsiColor;
use std::io::{self, Write};

/// Writes the line before and after the edit. They are never wrapped, so that they can be copied.
pub fn write_change(margin: &str, change: &EditedLine, out: &mut dyn Write) -> io::Result<()> {
    let mut after = change.after.lines().peekable();
    // If a statement is added, the line before it stays as it is.
    let before = match after.next_if_eq(&&*change.before) {
        Some(kept) => [(' ', PLAIN, kept)],
        None => [('-', AnsiColor::Red.on_default(), &*change.before)],
    };
    let before = before.into_iter();
    let after = after.map(|line| ('+', AnsiColor::Green.on_default(), line));
    let rows = Vec::from_iter(
        before
            .chain(after)
            .map(|(sign, style, line)| (sign, style, line.replace('\t', "    "))),
    );
    let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let shared = rows
        .iter()
        .map(|(.., line)| indentation(line))
        .min()
        .unwrap_or(0);
    for (sign, style, line) in &rows {
        let row = format_args!("{sign} {}", printable(&line[shared..]));
        writeln!(out, "{margin}{}", paint(*style, row))?;
    }
    Ok(())
}

/// Writes how the search for a fix has ended, if there was one.
pub fn write_search(result: &SubmissionResult, out: &mut dyn Write) -> io::Result<()> {
    let Some(search) = &result.fix_search else {
        return Ok(());
    };
    write_wrapped(
        "",
        &describe_search(search),
        if search.fix().is_some() { BOLD } else { PLAIN },
        out,
    )?;
    search
        .fix()
        .map_or(Ok(()), |fix| write_change("  ", fix, out))?;
    writeln!(out)
}

/// Mentions `--find-fix` if it was not given and could help.
pub fn suggest_search(results: &[SubmissionResult], out: &mut dyn Write) -> io::Result<()> {
    let could_help = |result: &SubmissionResult| {
        let mut sources = result.program.sources.iter();
        result.fix_search.is_none()
            && result.may_have_fix()
            && sources.any(|source| can_edit(&source.name))
    };
    match results.iter().any(could_help) {
        true => write_wrapped(
            "",
            "Add --find-fix to search for one small edit that makes the program pass.\n\n",
            DIM,
            out,
        ),
        false => Ok(()),
    }
}
