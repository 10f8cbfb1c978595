//! Highlights the characters in which two lines differ, and formats a line for display.

use super::CompareRules;
use super::rules::is_space;
use crate::model::{DiffSpan, visible};
use similar::DiffTag;
use unicode_width::UnicodeWidthStr;

/// The width of a line in the diff. It leaves room for the line number within 80 columns.
const COLUMNS: usize = 66;

/// Splits a line into its characters. Each byte that is not valid UTF-8 counts as one.
fn characters(line: &[u8]) -> Vec<&[u8]> {
    let pieces = line.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().split_inclusive(|_| true).map(str::as_bytes);
        valid.chain(chunk.invalid().chunks(1))
    });
    pieces.collect()
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| is_space(byte))
}

/// Returns a flag for each character of each line, which is true where the lines differ.
pub fn differing(expected: &[u8], actual: &[u8], rules: &CompareRules) -> (Vec<bool>, Vec<bool>) {
    let (mut expected_marks, mut actual_marks) = (Vec::new(), Vec::new());
    if rules.tolerance.is_some() && words(expected).count() == words(actual).count() {
        // Digits that differ within the tolerance are not highlighted.
        for (a, b) in words(expected).zip(words(actual)) {
            for (marks, word) in [(&mut expected_marks, a), (&mut actual_marks, b)] {
                marks.extend(characters(word).iter().map(|_| !rules.same_token(a, b)));
                marks.push(false);
            }
        }
        return (expected_marks, actual_marks);
    }
    let (expected, actual) = (characters(expected), characters(actual));
    if expected.len() == actual.len() {
        let cells = expected.iter().zip(&actual);
        let marks: Vec<bool> = cells.map(|(a, b)| !rules.same_letters(a, b)).collect();
        return (marks.clone(), marks);
    }
    for step in super::diff::steps(&expected, &actual) {
        let (tag, old, new) = step.as_tag_tuple();
        expected_marks.extend(old.map(|_| tag != DiffTag::Equal));
        actual_marks.extend(new.map(|_| tag != DiffTag::Equal));
    }
    (expected_marks, actual_marks)
}

/// Splits a line into highlighted and plain spans, clipped to `COLUMNS`. `shifted` is true if the
/// start of the line has already been cut off.
pub fn spans(line: &[u8], marks: &[bool], shifted: bool) -> Vec<DiffSpan> {
    let mut spans: Vec<DiffSpan> = Vec::new();
    let mut push = |text: &str, marked| match spans.last_mut() {
        Some(last) if last.marked == marked => last.text.push_str(text),
        _ => spans.push(DiffSpan {
            text: text.to_owned(),
            marked,
        }),
    };
    let marks = marks.iter().copied().chain(std::iter::repeat(false));
    let cells = characters(line).into_iter().zip(marks);
    let display = |(cell, marked): (&[u8], bool)| match cell {
        b" " if marked => ("·".into(), marked),
        _ => (visible(cell), marked),
    };
    let cells: Vec<(String, bool)> = cells.map(display).collect();
    // Escaped characters are wide, and must not push the first highlight beyond the visible
    // columns.
    let first_mark = cells.iter().position(|&(_, marked)| marked).unwrap_or(0);
    let width = |cells: &[(String, bool)]| cells.iter().map(|c| c.0.width()).sum::<usize>();
    let start = (0..first_mark)
        .find(|&start| width(&cells[start..first_mark]) < COLUMNS - 10)
        .unwrap_or(first_mark);
    let mut room = COLUMNS - 1;
    if shifted || start > 0 {
        push("…", false);
        room -= 1;
    }
    for (text, marked) in &cells[start..] {
        let Some(left) = room.checked_sub(text.width()) else {
            push("…", false);
            break;
        };
        room = left;
        push(text, *marked);
    }
    spans
}
