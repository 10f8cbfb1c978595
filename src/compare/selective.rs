//! The comparisons that pick pieces from the output: `numbers`, `contains`, `unordered` and
//! `extract`. They hold both texts in memory.

use super::scan::{numbers, same_value, tokens};
use super::unordered::{self, UnpairedLines};
use super::{
    CompareMode, CompareRules, ToleratedIntegerMismatch, UserRegex, cause, is_match, lowercase,
};
use crate::model::{CauseKind, FailureCause, pluralize, truncate, visible};
use std::collections::VecDeque;

/// The `extract` pattern may match an output at most this many more times than it matches the
/// answer. One search takes linear time, but each further match may scan the text again.
const MAX_EXTRA_MATCHES: usize = 1000;
/// The maximum number of tokens in the answer when `contains` has a tolerance. That comparison is
/// slow, because it tries the whole answer at every position in the output.
const MAX_TOKENS_UNDER_TOLERANCE: usize = 64;
const MAX_SHOWN: usize = 20;

/// Why an output fails a `numbers`, `contains` or `extract` comparison.
#[derive(Debug, PartialEq)]
pub struct OutputSearchMismatch {
    pub message: String,
    pub looked_for: String,
    /// The values that were found in the output. This is `None` if showing the whole output is
    /// clearer.
    pub found: Option<String>,
}

/// Compares outputs with one answer for `numbers`, `contains` and `extract`. It holds the answer
/// after `extract` has been applied.
pub struct OutputSearcher<'a> {
    rules: &'a CompareRules,
    text: Vec<u8>,
    /// How many times `extract` matched in the answer.
    matches: usize,
}

fn quoted(piece: &str) -> String {
    format!("`{}`", truncate(&visible(piece), 40))
}

/// Formats some of `pieces` as a list for a message. The list starts a little before index `near`.
fn preview<'a>(pieces: impl Iterator<Item = &'a str>, near: usize) -> String {
    let skipped = near.saturating_sub(MAX_SHOWN / 2);
    let pieces = pieces.skip(skipped).take(MAX_SHOWN + 1);
    let mut preview: Vec<String> = pieces.map(|piece| truncate(&visible(piece), 60)).collect();
    if let Some(last) = preview.get_mut(MAX_SHOWN) {
        *last = "…".into();
    }
    preview.splice(0..0, (skipped > 0).then(|| "…".into()));
    match preview.is_empty() {
        true => "nothing".into(),
        false => preview.join(", "),
    }
}

/// Returns the text that `pattern` captures, with each group of each match on a separate line. Also
/// returns the number of matches.
fn extracted(
    pattern: &UserRegex,
    rules: &CompareRules,
    text: &[u8],
    limit: usize,
) -> Result<(Vec<u8>, usize), String> {
    let regex = pattern.regex(rules.ignore_case)?;
    let whole_match = usize::from(regex.captures_len() > 1);
    let (mut pieces, mut count) = (Vec::new(), 0);
    let matches = regex.captures_iter(text);
    for found in matches.filter(|found| !found[0].is_empty()).take(limit) {
        for group in found.iter().skip(whole_match).flatten() {
            let group = group.as_bytes();
            pieces.extend(group.strip_suffix(b"\n").unwrap_or(group));
            pieces.push(b'\n');
        }
        count += 1;
    }
    Ok((pieces, count))
}

/// Returns the index at which two lists first differ, with a message about the values there.
fn first_difference<'a>(
    mut expected: impl Iterator<Item = &'a str>,
    mut actual: impl Iterator<Item = &'a str>,
    same: impl Fn(&str, &str) -> bool,
    noun: &str,
) -> Option<(usize, String)> {
    let mut at = 0;
    let (expected, actual) = loop {
        match (expected.next(), actual.next()) {
            (Some(a), Some(b)) if same(a, b) => at += 1,
            (a, b) => break (a.map(quoted), b.map(quoted)),
        }
    };
    let place = at + 1;
    let message = match (expected, actual) {
        (None, None) => return None,
        (Some(a), Some(b)) => format!("{noun} {place}: expected {a}, got {b}"),
        (Some(a), None) if at == 0 => format!("expected {a}, but the output has no {noun}"),
        (Some(a), None) => format!("{noun} {place}: expected {a}, but the output has no more"),
        (None, Some(b)) => format!("expected {}, but {b} follows", pluralize(at, noun)),
    };
    Some((at, message))
}

/// Returns whether `answer` has too many tokens for `contains` with a tolerance.
fn is_too_long_for_tolerance(answer: &str) -> bool {
    tokens(answer).nth(MAX_TOKENS_UNDER_TOLERANCE).is_some()
}

impl<'a> OutputSearcher<'a> {
    /// Prepares the answer for comparing. Fails if the answer has nothing to look for, since any
    /// output would then pass.
    pub fn new(answer: Vec<u8>, rules: &'a CompareRules) -> Result<Self, String> {
        let (text, matches) = match &rules.extract {
            Some(pattern) => match extracted(pattern, rules, &answer, usize::MAX)? {
                (_, 0) => return Err(format!("`extract` matches nothing in it: {pattern}")),
                found => found,
            },
            None => (answer, 0),
        };
        let readable = String::from_utf8_lossy(&text);
        match rules.mode {
            CompareMode::Numbers if numbers(&readable).next().is_none() => {
                Err("it holds no number for the mode `numbers` to compare".into())
            }
            CompareMode::Contains if tokens(&readable).next().is_none() => {
                Err("it is empty, and every output `contains` that".into())
            }
            CompareMode::Contains
                if rules.tolerance.is_some() && is_too_long_for_tolerance(&readable) =>
            {
                Err(format!(
                    "with a tolerance, `contains` looks for at most {MAX_TOKENS_UNDER_TOLERANCE} tokens; use `numbers`"
                ))
            }
            _ => Ok(Self {
                rules,
                text,
                matches,
            }),
        }
    }

    /// Compares an output with the answer. Returns `None` if it passes.
    pub fn mismatch(&self, output: &[u8]) -> Result<Option<OutputSearchMismatch>, String> {
        let Some(pattern) = &self.rules.extract else {
            return Ok(self.compare_extracted(output));
        };
        let limit = self.matches + MAX_EXTRA_MATCHES;
        let (pieces, count) = extracted(pattern, self.rules, output, limit + 1)?;
        let lines = |text| preview(String::from_utf8_lossy(text).lines(), 0);
        let with_message = |message: String| {
            Some(OutputSearchMismatch {
                message,
                looked_for: lines(&self.text),
                found: None,
            })
        };
        let miss = match count {
            0 => with_message(format!("nothing in the output matches `{pattern}`")),
            _ if count > limit => {
                with_message(format!("the output matches more than {limit} times"))
            }
            _ => self.compare_extracted(&pieces),
        };
        Ok(miss.map(|miss| OutputSearchMismatch {
            looked_for: format!("{}\nby the pattern {pattern}", miss.looked_for),
            found: miss.found.or_else(|| Some(lines(&pieces))),
            ..miss
        }))
    }

    /// Returns the values that are compared, as one text for the answer and one for the output,
    /// with one value on each line. Returns `None` for `contains`, which selects no values.
    pub fn values(&self, output: &[u8]) -> Option<[Vec<u8>; 2]> {
        let limit = self.matches + MAX_EXTRA_MATCHES;
        let found = match &self.rules.extract {
            Some(pattern) => extracted(pattern, self.rules, output, limit).ok()?.0,
            None => output.to_vec(),
        };
        let only_numbers = |text: Vec<u8>| {
            let text = String::from_utf8_lossy(&text);
            String::from_iter(numbers(&text).flat_map(|number| [number, "\n"])).into_bytes()
        };
        match self.rules.mode {
            CompareMode::Contains => None,
            CompareMode::Numbers => Some([self.text.clone(), found].map(only_numbers)),
            CompareMode::Unordered => {
                Some([&self.text, &found].map(|text| unordered::sorted(text, self.rules)))
            }
            _ => Some([self.text.clone(), found]),
        }
    }

    /// Returns why an output fails, and a hint about the tolerance that would let it pass.
    pub fn cause(&self, output: &[u8]) -> (Option<FailureCause>, Option<String>) {
        if output.trim_ascii().is_empty() {
            return (Some(cause::no_output(b"", output)), None);
        }
        let passes = |rules: &CompareRules| {
            let relaxed = OutputSearcher {
                rules,
                text: self.text.clone(),
                ..*self
            };
            matches!(relaxed.mismatch(output), Ok(None)) && relaxed.wrong_integer(output).is_none()
        };
        let any_case = CompareRules {
            ignore_case: true,
            ..self.rules.clone()
        };
        if !self.rules.ignore_case && passes(&any_case) {
            let text = "It is right except for letter case.";
            return (Some(FailureCause::new(CauseKind::LetterCase, text)), None);
        }
        if self.rules.mode == CompareMode::Unordered {
            let unpaired = UnpairedLines::of(&self.text, output, self.rules);
            let unpaired = unpaired.filter(|_| self.rules.extract.is_none());
            return (unpaired.and_then(|lines| lines.cause()), None);
        }
        // The values were extracted from their lines, so causes about white space or wording would
        // be wrong here. Only causes about values are kept.
        let is_of_values = |cause: &FailureCause| {
            use CauseKind::*;
            [Overflow, NotANumber, Order, Rounding, NumberFormat].contains(&cause.kind)
        };
        let rules = CompareRules {
            mode: CompareMode::Tokens,
            extract: None,
            ..self.rules.clone()
        };
        let found = self
            .values(output)
            .and_then(|[expected, actual]| cause::of_output(&expected, &actual, &rules));
        let is_tolerable = self.rules.mode != CompareMode::Contains
            || !is_too_long_for_tolerance(&String::from_utf8_lossy(&self.text));
        let hint = cause::tolerance_hint(&self.text, self.rules, |rules| {
            is_tolerable && passes(rules)
        });
        (found.filter(is_of_values), hint)
    }

    /// For an output that passes, returns a wrong integer that only the tolerance accepted.
    pub fn wrong_integer(&self, output: &[u8]) -> Option<ToleratedIntegerMismatch> {
        self.rules.tolerance?;
        let wrong = |a: &str, b: &str| {
            let (a, b) = (a.as_bytes(), b.as_bytes());
            ToleratedIntegerMismatch::of(a, b).filter(|_| self.rules.is_close(a, b) == Some(true))
        };
        let values = self.values(output);
        let [expected, actual] = match &values {
            Some([expected, actual]) => [&expected[..], actual],
            None => [&self.text, output],
        }
        .map(String::from_utf8_lossy);
        if values.is_some() {
            let mut pairs = numbers(&expected).zip(numbers(&actual));
            return pairs.find_map(|(a, b)| wrong(a, b));
        }
        let mut absent = numbers(&expected).filter(|a| !numbers(&actual).any(|b| same_value(a, b)));
        absent.find_map(|a| numbers(&actual).find_map(|b| wrong(a, b)))
    }

    /// Compares an output to which `extract`, if there is one, has already been applied.
    fn compare_extracted(&self, output: &[u8]) -> Option<OutputSearchMismatch> {
        let rules = self.rules;
        let [expected, actual] = [&self.text, output].map(String::from_utf8_lossy);
        match rules.mode {
            CompareMode::Contains => (!self.is_contained(&expected, &actual)).then(|| {
                let lines = expected
                    .trim()
                    .lines()
                    .take(10)
                    .map(|line| truncate(line, 200));
                OutputSearchMismatch {
                    message: format!("the output does not contain {}", quoted(expected.trim())),
                    looked_for: Vec::from_iter(lines).join("\n"),
                    found: None,
                }
            }),
            CompareMode::Unordered => UnpairedLines::of(&self.text, output, rules).map(|lines| {
                let [looked_for, found] = lines.excerpts();
                OutputSearchMismatch {
                    message: lines.message(),
                    looked_for,
                    found: Some(found),
                }
            }),
            CompareMode::Numbers => {
                let same = |a: &str, b: &str| {
                    same_value(a, b) || rules.is_close(a.as_bytes(), b.as_bytes()) == Some(true)
                };
                let (at, message) =
                    first_difference(numbers(&expected), numbers(&actual), same, "number")?;
                Some(OutputSearchMismatch {
                    message,
                    looked_for: preview(numbers(&expected), at),
                    found: Some(preview(numbers(&actual), at)),
                })
            }
            _ => {
                if is_match(&self.text, output, rules) {
                    return None;
                }
                let same = |a: &str, b: &str| a == b || is_match(a.as_bytes(), b.as_bytes(), rules);
                let difference = first_difference(expected.lines(), actual.lines(), same, "value");
                let invalid_text = "the values differ in bytes that are not valid text";
                let (at, message) = difference.unwrap_or((0, invalid_text.into()));
                Some(OutputSearchMismatch {
                    message,
                    looked_for: preview(expected.lines(), at),
                    found: Some(preview(actual.lines(), at)),
                })
            }
        }
    }

    fn is_contained(&self, expected: &str, actual: &str) -> bool {
        let rules = self.rules;
        if rules.tolerance.is_some() {
            let wanted: Vec<&str> = tokens(expected).collect();
            let mut window = VecDeque::new();
            return tokens(actual).any(|token| {
                window.push_back(token);
                window.drain(..window.len().saturating_sub(wanted.len()));
                let same = |(a, b): (&&str, &&str)| rules.same_token(a.as_bytes(), b.as_bytes());
                window.len() == wanted.len() && wanted.iter().zip(&window).all(same)
            });
        }
        let spaced = |text| {
            let mut spaced = vec![b' '];
            for token in tokens(text) {
                spaced.extend(token.bytes().chain(*b" "));
            }
            match rules.ignore_case {
                true => lowercase(&spaced),
                false => spaced,
            }
        };
        memchr::memmem::find(&spaced(actual), &spaced(expected)).is_some()
    }
}

#[cfg(test)]
mod tests;
