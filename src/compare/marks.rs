//! Marks the characters in which two lines differ, and lays a line out for display.

use super::CompareRules;
use super::rules::is_space;
use crate::model::{DiffSpan, visible};
use similar::DiffTag;
use unicode_width::UnicodeWidthStr;

/// Leaves room for the line number within 80 columns.
const COLUMNS: usize = 66;

/// Each character, and each byte that is not part of one.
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

/// One mark for each character of each line.
pub fn differing(ours: &[u8], theirs: &[u8], rules: &CompareRules) -> (Vec<bool>, Vec<bool>) {
    let (mut our_marks, mut their_marks) = (Vec::new(), Vec::new());
    if rules.tolerance.is_some() && words(ours).count() == words(theirs).count() {
        // Digits that differ within the tolerance are not the fault.
        for (a, b) in words(ours).zip(words(theirs)) {
            for (marks, word) in [(&mut our_marks, a), (&mut their_marks, b)] {
                marks.extend(characters(word).iter().map(|_| !rules.same_token(a, b)));
                marks.push(false);
            }
        }
        return (our_marks, their_marks);
    }
    let (ours, theirs) = (characters(ours), characters(theirs));
    if ours.len() == theirs.len() {
        let cells = ours.iter().zip(&theirs);
        let marks: Vec<bool> = cells.map(|(a, b)| !rules.same_letters(a, b)).collect();
        return (marks.clone(), marks);
    }
    for step in super::diff::steps(&ours, &theirs) {
        let (tag, old, new) = step.as_tag_tuple();
        our_marks.extend(old.map(|_| tag != DiffTag::Equal));
        their_marks.extend(new.map(|_| tag != DiffTag::Equal));
    }
    (our_marks, their_marks)
}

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
    let cells: Vec<(String, bool)> = cells
        .map(|(cell, marked)| {
            (
                if marked && cell == b" " {
                    "·".into()
                } else {
                    visible(cell)
                },
                marked,
            )
        })
        .collect();
    // Escapes are wide, and must not push the first mark out of sight.
    let first_mark = cells.iter().position(|&(_, marked)| marked).unwrap_or(0);
    let lead = |start: usize| {
        cells[start..first_mark]
            .iter()
            .map(|c| c.0.width())
            .sum::<usize>()
    };
    let start = (0..first_mark)
        .find(|&start| lead(start) < COLUMNS - 10)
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
