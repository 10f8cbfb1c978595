//! Fits text into 80 columns by display width. All text that passes through here is also escaped.

use crate::model::{Verdict, printable, truncate};
use anstyle::{AnsiColor, Style};
use std::io::{self, Write};
use textwrap::{Options, WordSplitter};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub const WIDTH: usize = 80;
pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

pub fn colour(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => AnsiColor::Green.on_default(),
        Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::CompileError => {
            AnsiColor::Red.on_default()
        }
        Verdict::PresentationError
        | Verdict::TimeLimit
        | Verdict::MemoryLimit
        | Verdict::OutputLimit => AnsiColor::Yellow.on_default(),
        Verdict::JudgeError => AnsiColor::Magenta.on_default(),
        Verdict::Skipped | Verdict::Missing => DIM,
    }
}

pub fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Returns the display width of the widest of `texts`.
pub fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
    let widths = texts.into_iter().map(|t| printable(t.as_ref()).width());
    widths.max().unwrap_or(0)
}

/// Shortens `name` to at most `columns`. Its middle is cut, since names often differ only at the
/// ends.
pub fn shorten(name: &str, columns: usize) -> String {
    let name = printable(name);
    if name.width() <= columns {
        return name;
    }
    let starts = name.char_indices().rev().take(columns * 3);
    let tail = starts
        .filter(|(_, c)| c.width() != Some(0))
        .map(|(at, _)| &name[at..])
        .take_while(|tail| tail.width() <= columns / 2)
        .last()
        .unwrap_or_default();
    truncate(&name, columns - tail.width()) + tail
}

/// Returns `name` aligned left in exactly `columns` columns.
pub fn left(name: &str, columns: usize) -> String {
    let name = shorten(name, columns);
    let padding = " ".repeat(columns.saturating_sub(name.width()));
    name + &padding
}

/// Returns `name` aligned right in exactly `columns` columns.
pub fn right(name: &str, columns: usize) -> String {
    let name = shorten(name, columns);
    " ".repeat(columns.saturating_sub(name.width())) + &name
}

/// Writes each line of `text` after `margin`, breaking those that are too long.
pub fn write_wrapped(
    margin: &str,
    text: &str,
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    // A break at a hyphen would split flags and the names of cases.
    let options = Options::new(WIDTH - margin.width()).word_splitter(WordSplitter::NoHyphenation);
    for line in text.lines() {
        let line = printable(line.replace('\t', "    "));
        let pieces = textwrap::wrap(&line, &options);
        // If the first word does not fit after the line's indent, wrapping gives an empty first
        // line.
        let is_stranded = pieces.len() > 1 && pieces[0].is_empty();
        for piece in &pieces[usize::from(is_stranded)..] {
            writeln!(out, "{margin}{}", paint(style, piece))?;
        }
    }
    Ok(())
}
