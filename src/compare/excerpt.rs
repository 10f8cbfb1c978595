//! Reads the lines around a difference from both texts, and pairs them up as a short diff.

use super::cursor::StreamCursor;
use super::position::{CONTEXT_LINES, TextPosition, starts_character};
use super::{CompareMode, CompareRules, highlight, is_match};
use crate::model::{DiffRow, DiffSide};
use std::io::{self, Read};

/// The number of lines to read from the difference onwards. It is enough to distinguish a missing
/// line from a changed line.
const LINES_READ: usize = 24;
const MAX_ROWS: usize = 10;
const LINE_BYTES: usize = 400;
/// If the difference is at or before this column, the line is shown from its start. The difference
/// then fits on the screen even if the characters are wide.
const LAST_UNSHIFTED_COLUMN: u64 = 30;
/// The number of characters shown before a difference that lies beyond `LAST_UNSHIFTED_COLUMN`.
const SHIFTED_LEAD: u64 = 16;

/// One line of an excerpt.
pub struct ExcerptLine {
    number: u64,
    bytes: Vec<u8>,
    /// Whether the start of the line is left out.
    shifted: bool,
}

/// Reads the lines around `line`. If `column` is far to the right, each line starts a little before
/// that column.
pub fn read(
    text: impl Read,
    position: &TextPosition,
    line: u64,
    column: u64,
    rules: &CompareRules,
) -> io::Result<Vec<ExcerptLine>> {
    let mut cursor = StreamCursor::new(text);
    cursor.advance_to(position.context_offset, |_, _| {})?;
    let shifted = column > LAST_UNSHIFTED_COLUMN;
    let skipped = if shifted { column - SHIFTED_LEAD } else { 0 };
    let first = position.line.saturating_sub(CONTEXT_LINES as u64).max(1);
    let mut lines = Vec::new();
    for number in first..line + LINES_READ as u64 {
        if cursor.peek(1)?.is_empty() {
            break;
        }
        let (mut characters, mut bytes) = (0, Vec::new());
        cursor.advance_line(|piece| {
            let shown = piece.iter().skip_while(|&&byte| {
                characters += u64::from(characters <= skipped && starts_character(byte));
                shifted && characters <= skipped
            });
            bytes.extend(shown.take(LINE_BYTES - bytes.len()));
        })?;
        if rules.mode != CompareMode::Exact {
            bytes.truncate(bytes.trim_ascii_end().len());
        }
        lines.push(ExcerptLine {
            number,
            bytes,
            shifted,
        });
    }
    while rules.mode != CompareMode::Exact && lines.last().is_some_and(|line| line.bytes.is_empty())
    {
        lines.pop();
    }
    Ok(lines)
}

/// A line of the answer and the line of the output that is shown with it.
type Pair<'a> = (Option<&'a ExcerptLine>, Option<&'a ExcerptLine>);

fn side_by_side<'a>(
    expected: &'a [ExcerptLine],
    actual: &'a [ExcerptLine],
) -> impl Iterator<Item = Pair<'a>> {
    (0..expected.len().max(actual.len())).map(|index| (expected.get(index), actual.get(index)))
}

fn aligned<'a>(expected: &'a [ExcerptLine], actual: &'a [ExcerptLine]) -> Vec<Pair<'a>> {
    let texts = |lines: &'a [ExcerptLine]| lines.iter().map(|l| &l.bytes[..]).collect::<Vec<_>>();
    let steps = super::diff::steps(&texts(expected), &texts(actual));
    let pairs = steps.iter().flat_map(|step| {
        let (_, old, new) = step.as_tag_tuple();
        side_by_side(&expected[old], &actual[new])
    });
    pairs.collect()
}

/// Returns the rows of the diff between an excerpt of the answer and an excerpt of the output.
pub fn rows(
    expected: &[ExcerptLine],
    actual: &[ExcerptLine],
    rules: &CompareRules,
) -> Vec<DiffRow> {
    let agrees = |pair: &Pair| match pair {
        (Some(a), Some(b)) => is_match(&a.bytes, &b.bytes, rules),
        _ => false,
    };
    let changes = |pairs: &[Pair]| pairs.iter().filter(|pair| !agrees(pair)).count();
    // A game board often has repeated rows, which can mislead the diff algorithm. Its pairing is
    // used only if it has fewer changes than pairing the lines by position.
    let plain: Vec<Pair> = side_by_side(expected, actual).collect();
    let pairs = std::cmp::min_by_key(plain, aligned(expected, actual), |pairs| changes(pairs));

    let row = |side, line: &ExcerptLine, marked: &[bool]| DiffRow {
        side,
        line: line.number,
        spans: highlight::spans(&line.bytes, marked, line.shifted),
    };
    let mut rows = Vec::new();
    for pair in &pairs {
        if rows.len() >= MAX_ROWS {
            break;
        }
        match *pair {
            (_, Some(line)) if agrees(pair) => rows.push(row(DiffSide::Both, line, &[])),
            (Some(a), Some(b)) => {
                let (expected, actual) = highlight::differing(&a.bytes, &b.bytes, rules);
                rows.push(row(DiffSide::Expected, a, &expected));
                rows.push(row(DiffSide::Actual, b, &actual));
            }
            (Some(line), None) => rows.push(row(DiffSide::Expected, line, &[])),
            (None, Some(line)) => rows.push(row(DiffSide::Actual, line, &[])),
            (None, None) => {}
        }
    }
    let last_change = rows.iter().rposition(|row| row.side != DiffSide::Both);
    rows.truncate(last_change.map_or(0, |index| index + 1 + CONTEXT_LINES));
    rows
}
