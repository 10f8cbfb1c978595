//! Answers that are transcripts, which show each typed line as a terminal does.
//!
//! A typed line ends a line of the transcript, and a prompt may come before it. Removing it also
//! removes its line end. The same text may end several lines, so there can be many ways to remove
//! the input. `search` looks for a way that leaves the program's output. This module then builds
//! the text that is left, and the usual comparison of that text with the output gives the verdict.

mod matcher;
mod search;
#[cfg(test)]
mod tests;
mod typed;

use super::{CompareMode, CompareRules, lowercase};
use matcher::OutputMatcher;
use search::{SearchEnd, TypedLineRemoval, search};
pub use typed::InputLineMissingFromTranscript;
use typed::TypedLines;

/// A transcript and the input that was typed. The input has LF line ends.
pub struct Transcript {
    text: Vec<u8>,
    input: Vec<u8>,
}

/// The transcript without its typed lines.
pub struct ExpectedText {
    pub text: Vec<u8>,
    /// Whether the search gave up, so that removing the typed lines from other places in the
    /// transcript might match the output although this result does not.
    pub is_uncertain: bool,
}

/// Returns how often each byte other than white space occurs.
fn byte_counts(text: &[u8], rules: &CompareRules) -> [usize; 256] {
    let mut counts = [0; 256];
    let lower = rules.ignore_case.then(|| lowercase(text));
    for &byte in lower.as_deref().unwrap_or(text) {
        counts[usize::from(byte)] += usize::from(!byte.is_ascii_whitespace());
    }
    counts
}

impl Transcript {
    /// Fails if the input's lines cannot be removed from `text` in any way.
    pub fn new(text: Vec<u8>, input: Vec<u8>) -> Result<Self, InputLineMissingFromTranscript> {
        TypedLines::new(&text, &input)?;
        Ok(Self { text, input })
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Removes the typed lines in the way that fits `output`, or else in a way that fits its start.
    pub fn expected_text(
        &self,
        output: &[u8],
        rules: &CompareRules,
    ) -> Result<ExpectedText, InputLineMissingFromTranscript> {
        let typed = TypedLines::new(&self.text, &self.input)?;
        let matcher = OutputMatcher::new(output, rules);
        let (removals, end) = search(&typed, &matcher);
        let mut removals = removals.iter().enumerate().peekable();
        let mut text = Vec::with_capacity(self.text.len());
        for (line, whole) in typed.lines.iter().enumerate() {
            match removals.next_if(|(_, removal)| removal.line == line) {
                Some((index, TypedLineRemoval { spaces, .. })) => {
                    text.extend(typed.prompt(line, index).unwrap_or_default());
                    text.extend(matcher.text(spaces.clone()));
                }
                None => text.extend(*whole),
            }
        }
        // Every way to remove the lines leaves the same bytes, only in another order.
        let compares_bytes = rules.tolerance.is_none() && rules.mode != CompareMode::Numbers;
        let may_fit = || !compares_bytes || byte_counts(&text, rules) == byte_counts(output, rules);
        let is_uncertain = end == SearchEnd::GaveUp && may_fit();
        Ok(ExpectedText { text, is_uncertain })
    }
}
