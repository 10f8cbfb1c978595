//! Matches the pieces of a transcript with the output, one after the other.

use crate::compare::rules::is_space;
use crate::compare::scan::{numbers, same_value};
use crate::compare::{CompareMode, CompareRules, lowercase};
use std::borrow::Cow;
use std::ops::Range;

/// A word of the output that is longer than this is not a number.
const MAX_NUMBER_BYTES: usize = 400;

pub(super) struct OutputMatcher<'a> {
    /// The output as it is compared. Positions are offsets in this text.
    output: Vec<u8>,
    rules: &'a CompareRules,
}

/// Returns the text without the letter case and the words that `rules` ignore.
fn as_compared<'a>(text: &'a [u8], rules: &CompareRules) -> Cow<'a, [u8]> {
    if rules.mode == CompareMode::Numbers {
        let text = String::from_utf8_lossy(text);
        let spaced = numbers(&text).flat_map(|number| [number, " "]);
        return String::from_iter(spaced).into_bytes().into();
    }
    match rules.ignore_case {
        true => lowercase(text).into(),
        false => text.into(),
    }
}

fn word_length(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| !is_space(byte)).count()
}

impl<'a> OutputMatcher<'a> {
    pub fn new(output: &[u8], rules: &'a CompareRules) -> Self {
        let output = as_compared(output, rules);
        let output = match rules.mode {
            CompareMode::Exact => output.into_owned(),
            CompareMode::Lines => {
                let lines = output.trim_ascii_end().split(|&byte| byte == b'\n');
                Vec::from_iter(lines.map(<[u8]>::trim_ascii_end)).join(&b'\n')
            }
            _ => {
                let words = output.split(|&byte| is_space(byte));
                Vec::from_iter(words.filter(|word| !word.is_empty())).join(&b' ')
            }
        };
        Self { output, rules }
    }

    pub fn is_end(&self, position: usize) -> bool {
        position == self.output.len()
    }

    pub fn text(&self, range: Range<usize>) -> &[u8] {
        &self.output[range]
    }

    /// Returns the spaces at `position`, if the mode ignores white space at the end of a line. An
    /// editor may have removed them from a prompt at which a blank line was typed.
    pub fn spaces_after_prompt(&self, position: usize) -> Range<usize> {
        const MAX_SPACES: usize = 80;
        let spaces = self.output[position..].iter().take(MAX_SPACES);
        let spaces = spaces
            .take_while(|byte| self.rules.mode != CompareMode::Exact && b" \t".contains(byte));
        position..position + spaces.count()
    }

    /// Returns how many bytes of the output at `position` match one white-space character.
    fn match_space(&self, space: u8, position: usize) -> Option<usize> {
        let next = self.output.get(position).copied();
        match self.rules.mode {
            _ if next == Some(space) => Some(1),
            CompareMode::Exact => None,
            CompareMode::Lines => matches!(next, None | Some(b'\n')).then_some(0),
            _ if next == Some(b' ') => Some(1),
            _ => {
                (next.is_none() || position == 0 || self.output[position - 1] == b' ').then_some(0)
            }
        }
    }

    /// Returns how many bytes of the output at `position` match a word of the expected output.
    /// A word that comes just before typed input may be followed directly by more output.
    fn match_word(&self, word: &[u8], ends_piece: bool, position: usize) -> Option<usize> {
        let rest = &self.output[position..];
        let ends_too = || rest.get(word.len()).is_none_or(|&byte| is_space(byte));
        if rest.starts_with(word) && (ends_piece || ends_too()) {
            return Some(word.len());
        }
        let other = &rest[..word_length(&rest[..rest.len().min(MAX_NUMBER_BYTES)])];
        let is_same_number = || match (str::from_utf8(word), str::from_utf8(other)) {
            (Ok(word), Ok(other)) => !other.is_empty() && same_value(word, other),
            _ => false,
        };
        let is_same = self.rules.is_close(word, other) == Some(true)
            || self.rules.mode == CompareMode::Numbers && is_same_number();
        is_same.then_some(other.len())
    }

    /// Returns the position after `piece`, if the output has that piece at `position`.
    pub fn advance(&self, piece: &[u8], mut position: usize) -> Option<usize> {
        let piece = as_compared(piece, self.rules);
        let mut rest = &piece[..];
        while let Some(&first) = rest.first() {
            let length = word_length(rest).max(1);
            position += match is_space(first) {
                true => self.match_space(first, position)?,
                false => self.match_word(&rest[..length], length == rest.len(), position)?,
            };
            rest = &rest[length..];
        }
        Some(position)
    }
}
