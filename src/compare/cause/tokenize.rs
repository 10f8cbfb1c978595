//! Splits a text into the tokens that carry its meaning. White space and punctuation lie between
//! them.

use crate::compare::scan::{number_length, word_length};
use std::ops::Range;

const PUNCTUATION: &str = ",;:|/[](){}'\".!=-";

/// The size of the tokens into which a text is split.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenGranularity {
    /// A token is a number, a word, or a symbol that is not punctuation.
    Words,
    Characters,
}

impl TokenGranularity {
    /// Chooses the granularity that suits an answer. If the answer is a game board, `1.1` is three
    /// cells and not a number.
    pub fn for_answer(answer: &str) -> Self {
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

/// A text with the byte range of each of its tokens.
pub struct TokenizedText<'a> {
    pub raw: &'a str,
    pub tokens: Vec<Range<usize>>,
}

impl<'a> TokenizedText<'a> {
    pub fn new(raw: &'a str, granularity: TokenGranularity) -> Self {
        let (mut tokens, mut at, mut before) = (Vec::new(), 0, ' ');
        while let Some(first) = raw[at..].chars().next() {
            let length = match granularity {
                _ if first.is_whitespace() => 0,
                TokenGranularity::Characters => first.len_utf8(),
                TokenGranularity::Words => match number_length(&raw[at..], before) {
                    0 if first.is_alphabetic() => word_length(&raw[at..]),
                    0 if PUNCTUATION.contains(first) => 0,
                    0 => first.len_utf8(),
                    length => length,
                },
            };
            if length > 0 {
                tokens.push(at..at + length);
            }
            at += length.max(first.len_utf8());
            before = raw[..at].chars().next_back().unwrap_or(first);
        }
        Self { raw, tokens }
    }

    pub fn count(&self) -> usize {
        self.tokens.len()
    }

    pub fn token(&self, index: usize) -> &'a str {
        &self.raw[self.tokens[index].clone()]
    }

    /// Returns the byte range between the token before `skipped` and the token after it.
    pub fn around(&self, skipped: &Range<usize>) -> Range<usize> {
        let start = skipped.start.checked_sub(1).map(|at| self.tokens[at].end);
        let end = self.tokens.get(skipped.end).map(|token| token.start);
        start.unwrap_or(0)..end.unwrap_or(self.raw.len())
    }

    /// Returns one range of token indexes for each line that has tokens.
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

    /// Returns the range `i..i + 1` for each token index `i`.
    pub fn single_tokens(&self) -> Vec<Range<usize>> {
        (0..self.count()).map(|index| index..index + 1).collect()
    }
}

pub fn is_number(token: &str) -> bool {
    !token.is_empty() && number_length(token, ' ') == token.len()
}
