//! Cuts a text into the pieces that carry its meaning. White space and punctuation lie between them.

use crate::compare::scan::{number_length, word_length};
use std::ops::Range;

const PUNCTUATION: &str = ",;:|/[](){}'\".!=-";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cut {
    /// Numbers, words, and each mark that is no punctuation.
    Words,
    Characters,
}

impl Cut {
    /// On a board, `1.1` is three cells and no number.
    pub fn fitting(answer: &str) -> Self {
        let outline = |row: &str| row.replace(|c: char| c.is_ascii_digit(), "0");
        let rows: Vec<String> = answer.lines().map(outline).collect();
        let is_rectangle = rows.len() > 1
            && (rows.iter()).all(|row| row.len() == rows[0].len() && !row.contains(' '));
        let is_board = is_rectangle && rows.iter().any(|row| *row != rows[0]);
        match is_board || !answer.contains(char::is_alphanumeric) {
            true => Self::Characters,
            false => Self::Words,
        }
    }
}

pub struct Text<'a> {
    pub raw: &'a str,
    pub pieces: Vec<Range<usize>>,
}

impl<'a> Text<'a> {
    pub fn new(raw: &'a str, cut: Cut) -> Self {
        let (mut pieces, mut at, mut before) = (Vec::new(), 0, ' ');
        while let Some(first) = raw[at..].chars().next() {
            let length = match cut {
                _ if first.is_whitespace() => 0,
                Cut::Characters => first.len_utf8(),
                Cut::Words => match number_length(&raw[at..], before) {
                    0 if first.is_alphabetic() => word_length(&raw[at..]),
                    0 if PUNCTUATION.contains(first) => 0,
                    0 => first.len_utf8(),
                    length => length,
                },
            };
            if length > 0 {
                pieces.push(at..at + length);
            }
            at += length.max(first.len_utf8());
            before = raw[..at].chars().next_back().unwrap_or(first);
        }
        Self { raw, pieces }
    }

    pub fn count(&self) -> usize {
        self.pieces.len()
    }

    pub fn piece(&self, index: usize) -> &'a str {
        &self.raw[self.pieces[index].clone()]
    }

    /// The bytes from the piece before `skipped` to the piece after it.
    pub fn around(&self, skipped: &Range<usize>) -> Range<usize> {
        let start = skipped.start.checked_sub(1).map(|at| self.pieces[at].end);
        let end = self.pieces.get(skipped.end).map(|piece| piece.start);
        start.unwrap_or(0)..end.unwrap_or(self.raw.len())
    }

    /// The pieces of each line that has any.
    pub fn lines(&self) -> Vec<Range<usize>> {
        let mut lines: Vec<Range<usize>> = Vec::new();
        for index in 0..self.count() {
            match lines.last_mut() {
                Some(line) if !self.raw[self.around(&(index..index))].contains('\n') => {
                    line.end += 1
                }
                _ => lines.push(index..index + 1),
            }
        }
        lines
    }

    pub fn singly(&self) -> Vec<Range<usize>> {
        (0..self.count()).map(|index| index..index + 1).collect()
    }
}

pub fn is_number(piece: &str) -> bool {
    !piece.is_empty() && number_length(piece, ' ') == piece.len()
}
