//! The ways to pair the tokens of the answer with those of the output. Each way returns the
//! differences, or `None` if its pairing is not convincing.

use super::difference::{AnswerAndOutput, OutputDifference, has_letters};
use super::tokenize::{TokenizedText, is_number};
use crate::compare::numbers;
use crate::model::CauseKind::*;
use std::ops::Range;

/// The minimum length of a common prefix that ends inside a word. A shorter prefix may be shared by
/// chance.
const MIN_LETTERS: usize = 5;
/// These words change the meaning: `not prime` is not `prime` with extra output.
const NEGATIONS: [&str; 6] = ["not", "no", "non", "isn", "안", "못"];

/// The index of a token in the answer and that of its partner in the output, for each pair.
type Pairs = Vec<(usize, usize)>;

impl<'a> AnswerAndOutput<'a> {
    /// Pairs all tokens of the shorter text with the first tokens of the longer text if `at_start`
    /// is true, and otherwise with its last tokens.
    fn at_an_end(&self, at_start: bool) -> Option<Pairs> {
        let (answer, output) = (self.answer.count(), self.output.count());
        let shared = answer.min(output);
        let part = |count: usize| match at_start {
            true => 0..shared,
            false => count - shared..count,
        };
        self.are_alike(&part(answer), &part(output))
            .then(|| part(answer).zip(part(output)).collect())
    }

    /// Splits both texts with `units`, into lines or single tokens, and pairs each unit of the
    /// shorter text with a unit of the longer text, in order. The search goes backwards from the
    /// end, since prompts and labels come before their values.
    fn as_subsequence(&self, units: fn(&TokenizedText<'a>) -> Vec<Range<usize>>) -> Option<Pairs> {
        let (mut answer, mut output) = (units(&self.answer), units(&self.output));
        let mut pairs = Vec::new();
        let has_more = output.len() > answer.len();
        while let (Some(a), Some(b)) = (answer.last(), output.last()) {
            let is_pair = self.are_alike(a, b);
            if is_pair {
                pairs.extend(a.clone().zip(b.clone()).rev());
            }
            if is_pair || has_more {
                output.pop();
            }
            if is_pair || !has_more {
                answer.pop();
            }
        }
        pairs.reverse();
        let unpaired = if has_more { answer } else { output };
        unpaired.is_empty().then_some(pairs)
    }

    /// Pairs the numbers of both texts in order. The words before and after each number are paired
    /// too, up to the first word that differs.
    fn by_numbers(&self) -> Option<Pairs> {
        let [answer, output] = [&self.answer, &self.output]
            .map(|text| Vec::from_iter((0..text.count()).filter(|&at| is_number(text.token(at)))));
        let is_pair = |a: usize, b: usize| self.are_alike(&(a..a + 1), &(b..b + 1));
        if answer.is_empty() || answer.len() != output.len() {
            return None;
        }
        let (mut pairs, mut next) = (Pairs::new(), (0, 0));
        let end = (self.answer.count(), self.output.count());
        for (a, b) in answer.into_iter().zip(output).chain([end]) {
            let words = || (next.0..a).zip(next.1..b);
            let leading = words().take_while(|&(a, b)| is_pair(a, b)).count();
            let backwards = (next.0 + leading..a).rev().zip((next.1 + leading..b).rev());
            let trailing = backwards.take_while(|&(a, b)| is_pair(a, b)).count();
            pairs.extend(words().take(leading));
            pairs.extend((a - trailing..a).zip(b - trailing..b));
            if (a, b) != end {
                pairs.push(is_pair(a, b).then_some((a, b))?);
            }
            next = (a + 1, b + 1);
        }
        Some(pairs)
    }

    /// Pairs each of the first `count` tokens with the token at the same index.
    fn first_tokens(&self, count: usize) -> Option<Vec<OutputDifference<'a>>> {
        self.diffs((0..count).map(|at| (at, at)))
    }

    /// Pairs the tokens of two texts that differ only in white space. Each token must be a single
    /// character.
    pub fn by_white_space(&self) -> Option<Vec<OutputDifference<'a>>> {
        let characters = |text: &TokenizedText<'a>| text.raw.chars().filter(|c| !c.is_whitespace());
        if !characters(&self.answer).eq(characters(&self.output)) {
            return None;
        }
        let mut diffs = self.first_tokens(self.answer.count())?;
        let is_digit = |c: char| c.is_ascii_digit();
        let (mut joins, mut splits) = (false, false);
        for diff in &mut diffs {
            let (before, rest) = self.output.raw.split_at(diff.at);
            if before.ends_with(is_digit) && rest[diff.actual.len()..].starts_with(is_digit) {
                splits |= diff.expected.is_empty();
                if diff.actual.is_empty() {
                    (joins, diff.kind) = (true, Separator);
                }
            }
        }
        // If the answer is `12 3`, the output `1 23` has wrong values and not a misplaced space.
        (!(joins && splits)).then_some(diffs)
    }

    /// Pairs the tokens when one text is a prefix of the other and ends in the middle of a word or
    /// number. Each token must be a single character. The shorter text may end inside a number only
    /// if `ends_mid_line` is true: `1` on a complete line is not the start of `12`.
    pub fn by_prefix(&self, ends_mid_line: bool) -> Option<Vec<OutputDifference<'a>>> {
        let (answer, output) = (&self.answer, &self.output);
        let short = std::cmp::min_by_key(output, answer, |text| text.count());
        let shared = short.count();
        let last = short.token(shared.checked_sub(1)?);
        let has_words = short.raw.split_whitespace().nth(1).is_some();
        let is_convincing =
            has_letters(last) && shared >= MIN_LETTERS || ends_mid_line && has_words;
        if !is_convincing
            || answer.count() == output.count()
            || (0..shared).any(|at| answer.token(at) != output.token(at))
        {
            return None;
        }
        let diffs = self.first_tokens(shared)?;
        let regroups = |diff: &OutputDifference| {
            diff.kind == WhiteSpace && (diff.expected.is_empty() || diff.actual.is_empty())
        };
        (!diffs.iter().any(regroups)).then_some(diffs)
    }

    /// Pairs the tokens by position, if both texts have the same number of tokens.
    pub fn by_position(&self) -> Option<Vec<OutputDifference<'a>>> {
        let count = self.answer.count();
        (count == self.output.count()).then(|| self.first_tokens(count))?
    }

    /// Pairs the tokens when the output has extra tokens or lacks some tokens of the answer.
    pub fn with_extra_or_missing(&self) -> Option<Vec<OutputDifference<'a>>> {
        let (answer, output) = (&self.answer, &self.output);
        let diffs = |pairs: Option<Pairs>| {
            let pairs = pairs.filter(|pairs| !pairs.is_empty() || answer.count() == 0)?;
            self.diffs(pairs).filter(|diffs| !diffs.iter().any(negates))
        };
        let wording = |pairs| diffs(pairs).filter(|diffs| is_only_wording(diffs, output.raw));
        let may_scatter = numbers(answer.raw).next().is_some() || output.count() > answer.count();
        (diffs(self.at_an_end(true)))
            .or_else(|| diffs(self.at_an_end(false)))
            .or_else(|| diffs(self.as_subsequence(TokenizedText::lines)))
            .or_else(|| {
                wording(
                    self.as_subsequence(TokenizedText::single_tokens)
                        .filter(|_| may_scatter),
                )
            })
            .or_else(|| wording(self.by_numbers()))
    }
}

/// Returns whether a difference adds or removes a negation.
fn negates(diff: &OutputDifference) -> bool {
    let is_negation = |word: &str| NEGATIONS.iter().any(|no| word.eq_ignore_ascii_case(no));
    let has_one = |text: &str| {
        !text.contains('\n') && text.split(|c: char| !c.is_alphabetic()).any(is_negation)
    };
    diff.kind != Prompt && has_one(diff.expected) != has_one(diff.actual)
}

/// Returns whether all extra or missing text is wording, such as prompts and labels, and no value
/// is extra or missing.
fn is_only_wording(diffs: &[OutputDifference], output: &str) -> bool {
    diffs.iter().all(|diff| {
        let is_last = output[diff.at + diff.actual.len()..]
            .trim_start()
            .is_empty();
        match diff.kind {
            // In `Enter 3 numbers: 5`, the 3 is part of the prompt and not an answer.
            Prompt | ExtraOutput if is_last => {
                let continues = !output[..diff.at].ends_with('\n')
                    && diff.actual.trim_end().ends_with([':', '?', '>']);
                numbers(diff.actual).next().is_none() && !continues
            }
            Prompt | ExtraOutput => has_letters(diff.actual),
            MissingOutput | StopsEarly => {
                (has_letters(diff.expected) || diff.expected.contains('#'))
                    && numbers(diff.expected).next().is_none()
            }
            Wording => has_letters(diff.expected) && has_letters(diff.actual),
            _ => true,
        }
    })
}
