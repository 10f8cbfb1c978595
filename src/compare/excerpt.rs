//! Cuts the lines around a difference out of both texts, and pairs them up as a short diff.

use super::cursor::Cursor;
use super::position::{CONTEXT_LINES, Position, starts_character};
use super::{CompareMode, CompareRules, compare, marks};
use crate::model::{DiffRow, DiffSide};
use std::io::{self, Read};

/// Enough lines to tell a missing line from a changed one.
const LINES_READ: usize = 24;
const MAX_ROWS: usize = 10;
const LINE_BYTES: usize = 400;
/// A difference up to this column is shown from the start of its line, even in wide characters.
const LAST_UNSHIFTED_COLUMN: u64 = 30;
const SHIFTED_LEAD: u64 = 16;

pub struct Line {
    number: u64,
    bytes: Vec<u8>,
    /// Whether the start of the line is left out.
    shifted: bool,
}

/// Reads the lines around `line`, from a little before `column`.
pub fn read(
    text: impl Read,
    position: &Position,
    line: u64,
    column: u64,
    rules: &CompareRules,
) -> io::Result<Vec<Line>> {
    let mut cursor = Cursor::new(text);
    cursor.pass_to(position.context_offset, |_, _| {})?;
    let skipped = if column > LAST_UNSHIFTED_COLUMN {
        column - SHIFTED_LEAD
    } else {
        0
    };
    let first = position.line.saturating_sub(CONTEXT_LINES as u64).max(1);
    let mut lines = Vec::new();
    for number in first..line + LINES_READ as u64 {
        if cursor.peek(1)?.is_empty() {
            break;
        }
        let (mut characters, mut bytes) = (0, Vec::new());
        cursor.pass_line(|piece| {
            let shown = piece.iter().skip_while(|&&byte| {
                characters += u64::from(characters <= skipped && starts_character(byte));
                skipped > 0 && characters <= skipped
            });
            bytes.extend(shown.take(LINE_BYTES - bytes.len()));
        })?;
        if rules.mode != CompareMode::Exact {
            bytes.truncate(bytes.trim_ascii_end().len());
        }
        lines.push(Line {
            number,
            bytes,
            shifted: skipped > 0,
        });
    }
    while rules.mode != CompareMode::Exact && lines.last().is_some_and(|line| line.bytes.is_empty())
    {
        lines.pop();
    }
    Ok(lines)
}

type Pair<'a> = (Option<&'a Line>, Option<&'a Line>);

fn side_by_side<'a>(ours: &'a [Line], theirs: &'a [Line]) -> impl Iterator<Item = Pair<'a>> {
    (0..ours.len().max(theirs.len())).map(|index| (ours.get(index), theirs.get(index)))
}

fn aligned<'a>(ours: &'a [Line], theirs: &'a [Line]) -> Vec<Pair<'a>> {
    let texts = |lines: &'a [Line]| lines.iter().map(|l| &l.bytes[..]).collect::<Vec<_>>();
    let steps = super::diff::steps(&texts(ours), &texts(theirs));
    let pairs = steps.iter().flat_map(|step| {
        let (_, old, new) = step.as_tag_tuple();
        side_by_side(&ours[old], &theirs[new])
    });
    pairs.collect()
}

pub fn rows(ours: &[Line], theirs: &[Line], rules: &CompareRules) -> Vec<DiffRow> {
    let agrees = |pair: &Pair| match pair {
        (Some(a), Some(b)) => matches!(compare(&a.bytes[..], &b.bytes[..], rules), Ok(None)),
        _ => false,
    };
    let changes = |pairs: &[Pair]| pairs.iter().filter(|pair| !agrees(pair)).count();
    // Rows of a board repeat, so lines are shifted against each other only where that explains more.
    let (plain, aligned) = (
        side_by_side(ours, theirs).collect::<Vec<_>>(),
        aligned(ours, theirs),
    );
    let pairs = if changes(&aligned) < changes(&plain) {
        aligned
    } else {
        plain
    };

    let row = |side, line: &Line, marked: &[bool]| DiffRow {
        side,
        line: line.number,
        spans: marks::spans(&line.bytes, marked, line.shifted),
    };
    let mut rows = Vec::new();
    for pair in &pairs {
        if rows.len() >= MAX_ROWS {
            break;
        }
        match *pair {
            (_, Some(line)) if agrees(pair) => rows.push(row(DiffSide::Both, line, &[])),
            (Some(a), Some(b)) => {
                let (ours, theirs) = marks::differing(&a.bytes, &b.bytes, rules);
                rows.extend([
                    row(DiffSide::Expected, a, &ours),
                    row(DiffSide::Actual, b, &theirs),
                ]);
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
