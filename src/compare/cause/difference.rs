//! Lists all differences between the answer and the output, once their tokens are paired.

use super::number;
use super::tokenize::TokenizedText;
use crate::compare::fast_path::common_prefix;
use crate::compare::{CompareMode, CompareRules};
use crate::model::CauseKind::{self, *};
use std::collections::HashSet;
use std::ops::Range;

/// The maximum number of distinct punctuation differences. With more, the punctuation is probably
/// the content of the answer and not just separators.
const MAX_SEPARATORS: usize = 3;
/// A token is not alike one that is shorter by this many bytes and also by half. This leaves room
/// for every digit of an `f64` that is printed without an exponent.
const MAX_EXTRA_BYTES: usize = 400;
const PROMPT_WORDS: [&str; 4] = ["enter ", "input ", "please ", "입력"];

/// One place at which the output differs.
pub struct OutputDifference<'a> {
    pub kind: CauseKind,
    pub expected: &'a str,
    pub actual: &'a str,
    /// The offset at which `actual` starts in the output.
    pub at: usize,
}

impl<'a> OutputDifference<'a> {
    fn new(kind: CauseKind, expected: &'a str, actual: &'a str, at: usize) -> Self {
        Self {
            kind,
            expected,
            actual,
            at,
        }
    }
}

pub fn has_letters(text: &str) -> bool {
    text.contains(char::is_alphabetic)
}

/// Returns whether a text clearly asks for input. `Sum: ` may as well be the label of a result.
pub fn is_question(text: &str) -> bool {
    let lower = text.to_lowercase();
    text.contains('?') || PROMPT_WORDS.iter().any(|word| lower.contains(word))
}

fn is_prompt(text: &str) -> bool {
    let has_words = |line: &str| line.split_whitespace().nth(1).is_some();
    let is_sentence = text.lines().any(has_words) && !text.contains(['=', ':']);
    // A line with only numbers is a value that the program printed, even beside a prompt.
    let is_value = |line: &str| line.contains(char::is_numeric) && !has_letters(line);
    has_letters(text)
        && !text.lines().any(is_value)
        && (text.trim_end().ends_with([':', '?', '>'])
            || is_sentence && (text.ends_with('\n') || is_question(text)))
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Removes from `long` the prefix and the suffix that it shares with `short`. Returns the offset
/// and the text of the remainder.
fn trim_shared<'a>(long: &'a str, short: &str) -> (usize, &'a str) {
    let start = long.floor_char_boundary(common_prefix(long.as_bytes(), short.as_bytes()));
    let (long, short) = (&long[start..], &short[start..]);
    let backwards = long.chars().rev().zip(short.chars().rev());
    let shared = backwards.take_while(|(a, b)| a == b);
    let end: usize = shared.map(|(c, _)| c.len_utf8()).sum();
    (start, &long[..long.len() - end])
}

/// An answer and an output, split into tokens in the same way.
pub struct AnswerAndOutput<'a> {
    pub answer: TokenizedText<'a>,
    pub output: TokenizedText<'a>,
    pub rules: &'a CompareRules,
}

impl<'a> AnswerAndOutput<'a> {
    /// Classifies the difference between the tokens at two indexes. Returns `Ok(None)` if they
    /// count as equal, and `Err` if they are unrelated.
    fn classify(&self, answer: usize, output: usize) -> Result<Option<CauseKind>, ()> {
        let (expected, actual) = (self.answer.token(answer), self.output.token(output));
        let lower = |text: &'a str| text.chars().flat_map(char::to_lowercase);
        if (self.rules).same_token(expected.as_bytes(), actual.as_bytes()) {
            Ok(None)
        } else if lower(expected).eq(lower(actual)) {
            Ok(Some(LetterCase))
        } else {
            number::classify(expected, actual).map(Some).ok_or(())
        }
    }

    /// Returns whether two ranges of tokens are equal, apart from letter case and number format.
    /// Numbers that differ by rounding are not alike, because unrelated numbers would then be
    /// paired by chance.
    pub fn are_alike(&self, answer: &Range<usize>, output: &Range<usize>) -> bool {
        let is_alike = |(a, b)| {
            // A search may compare one token with every token of the other text. It stays linear
            // because no comparison costs much more than reading the shorter token.
            let (one, other) = (self.answer.token(a).len(), self.output.token(b).len());
            one.abs_diff(other) < one.min(other).max(MAX_EXTRA_BYTES)
                && matches!(
                    self.classify(a, b),
                    Ok(None | Some(LetterCase | NumberFormat))
                )
        };
        answer.len() == output.len() && answer.clone().zip(output.clone()).all(is_alike)
    }

    /// Compares the white space and punctuation that the two texts have between the same tokens.
    fn gap(&self, expected: &'a str, actual: &'a str, at: usize) -> Option<OutputDifference<'a>> {
        let is_edge = at == 0 || at + actual.len() == self.output.raw.len();
        let kind = if expected == actual {
            return None;
        } else if without_spaces(expected) != without_spaces(actual) {
            Separator
        } else if self.rules.mode == CompareMode::Tokens {
            let words = |gap: &str| gap.split_whitespace().count();
            let is_space = char::is_whitespace;
            let ends = |gap: &str| (gap.starts_with(is_space), gap.ends_with(is_space));
            let is_forgiven = is_edge && without_spaces(actual).is_empty()
                || ends(expected) == ends(actual) && words(expected) == words(actual);
            (!is_forgiven).then_some(WhiteSpace)?
        } else {
            WhiteSpace
        };
        Some(OutputDifference::new(kind, expected, actual, at))
    }

    /// Adds to `diffs` the differences in the text between two consecutive token pairs. `answer`
    /// and `output` are the ranges of unpaired tokens between those pairs.
    fn between(
        &self,
        answer: Range<usize>,
        output: Range<usize>,
        diffs: &mut Vec<OutputDifference<'a>>,
    ) {
        let (answer_bytes, output_bytes) =
            (self.answer.around(&answer), self.output.around(&output));
        let (at, end) = (output_bytes.start, output_bytes.end);
        let (expected, actual) = (
            &self.answer.raw[answer_bytes],
            &self.output.raw[output_bytes],
        );
        let is_last = end == self.output.raw.len() && output.end == self.output.count();
        let (offset, extra) = trim_shared(actual, expected);
        let (_, lacking) = trim_shared(expected, actual);
        let asks_for_input = extra.trim_end().ends_with([':', '?', '>']);
        let kind = match (answer.is_empty(), output.is_empty()) {
            (true, true) => return diffs.extend(self.gap(expected, actual, at)),
            (true, false) if is_prompt(extra) && (!is_last || asks_for_input) => Prompt,
            (true, false) => ExtraOutput,
            // `[1]` does not stop early on the way to `[1, 2]`, since it has the closing bracket.
            (false, true)
                if is_last && without_spaces(expected).starts_with(&without_spaces(actual)) =>
            {
                StopsEarly
            }
            (false, true) => MissingOutput,
            (false, false) => Wording,
        };
        diffs.push(match kind {
            Wording => OutputDifference::new(kind, expected, actual, at),
            _ => OutputDifference::new(kind, lacking, extra, at + offset),
        });
        // The punctuation and line breaks around the extra or missing words may differ as well.
        let keeps = |long: &str, short: &str| {
            let mut kept = long.chars();
            without_spaces(short)
                .chars()
                .all(|c| kept.any(|other| other == c))
        };
        let is_extra = matches!(kind, Prompt | ExtraOutput);
        if is_extra && !keeps(actual, expected) {
            diffs.push(OutputDifference::new(Separator, lacking.trim(), "", end));
        } else if kind == MissingOutput && !keeps(expected, actual) {
            diffs.push(OutputDifference::new(Separator, "", extra, at + offset));
        }
        let counts_line_breaks = is_last || self.rules.mode != CompareMode::Tokens;
        if is_extra && counts_line_breaks && expected.ends_with('\n') && !actual.contains('\n') {
            diffs.push(OutputDifference::new(WhiteSpace, "\n", "", end));
        }
    }

    /// Lists the differences between the texts, given `pairs` of an answer token's index and an
    /// output token's index. Returns `None` if two paired tokens are unrelated, or if too many
    /// kinds of punctuation differ.
    pub fn diffs(
        &self,
        pairs: impl IntoIterator<Item = (usize, usize)>,
    ) -> Option<Vec<OutputDifference<'a>>> {
        let (mut diffs, mut next) = (Vec::new(), (0, 0));
        for (answer, output) in pairs {
            self.between(next.0..answer, next.1..output, &mut diffs);
            diffs.extend(
                self.classify(answer, output)
                    .ok()?
                    .map(|kind| OutputDifference {
                        kind,
                        expected: self.answer.token(answer),
                        actual: self.output.token(output),
                        at: self.output.tokens[output].start,
                    }),
            );
            next = (answer + 1, output + 1);
        }
        let end = (self.answer.count(), self.output.count());
        self.between(next.0..end.0, next.1..end.1, &mut diffs);
        let separators = diffs.iter().filter(|diff| diff.kind == Separator);
        let kinds: HashSet<_> = separators
            .map(|s| (without_spaces(s.expected), without_spaces(s.actual)))
            .collect();
        (kinds.len() <= MAX_SEPARATORS).then_some(diffs)
    }
}

#[cfg(test)]
mod tests {
    use super::super::tokenize::TokenGranularity::Words;
    use super::*;

    #[test]
    fn a_short_token_is_not_compared_with_a_very_long_one() {
        for (zeros, expected) in [(300, true), (100_000, false)] {
            let long = format!("1.{}", "0".repeat(zeros));
            for (answer, output) in [("1", &*long), (&*long, "1")] {
                let texts = AnswerAndOutput {
                    answer: TokenizedText::new(answer, Words),
                    output: TokenizedText::new(output, Words),
                    rules: &CompareRules::default(),
                };
                assert_eq!(texts.are_alike(&(0..1), &(0..1)), expected);
            }
        }
    }
}
