//! Explains why an output is wrong, by finding the change that would make it pass.
//!
//! The answer and the output are split into tokens, and a few ways to pair their tokens are tried.
//! Each pairing covers every byte of both texts, so its list of differences is complete. If no
//! pairing is convincing, no cause is given.

mod arrangement;
mod difference;
mod number;
mod pairing;
mod sentence;
#[cfg(test)]
mod tests;
mod tokenize;
mod unprintable;

use super::{CompareMode, CompareRules, Mismatch, TextOpener, Tolerance, is_match};
use crate::model::{CauseKind, FailureCause, quoted};
use difference::AnswerAndOutput;
use std::io::{self, Read};
use tokenize::{TokenGranularity, TokenizedText};

/// The size limit for analysing a whole text. In a longer text, only the first difference is
/// examined.
pub const MAX_BYTES: usize = 256 * 1024;

/// Returns `text` without the trailing white space that `mode` ignores.
fn as_compared(text: &str, mode: CompareMode) -> String {
    if mode == CompareMode::Exact {
        return text.to_owned();
    }
    let lines = text.trim_end().lines();
    lines.flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// Returns the cause for an `output` that is empty, or has only white space.
pub fn no_output(answer: &[u8], output: &[u8]) -> FailureCause {
    let first = answer.trim_ascii().split(|&byte| byte == b'\n').next();
    let wanted = match first.unwrap_or_default().trim_ascii() {
        [] => String::new(),
        line => format!(", where {} should come first", quoted(line)),
    };
    let what = if output.is_empty() {
        "is empty"
    } else {
        "has only white space"
    };
    FailureCause::new(CauseKind::NoOutput, format!("The output {what}{wanted}."))
}

/// Returns the cause for an output that `rules` have rejected, if one can be found.
pub fn of_output(answer: &[u8], output: &[u8], rules: &CompareRules) -> Option<FailureCause> {
    if output.trim_ascii().is_empty() && !answer.trim_ascii().is_empty() {
        return Some(no_output(answer, output));
    }
    let shorter = std::cmp::min_by_key(output, answer, |text| text.len());
    let ends_mid_line = !shorter.ends_with(b"\n");
    let answer = as_compared(str::from_utf8(answer).ok()?, rules.mode);
    if let Some(found) = unprintable::find(&answer, output) {
        let rest = as_compared(&found.rest, rules.mode);
        return Some(found.cause(is_match(answer.as_bytes(), rest.as_bytes(), rules)));
    }
    let output = as_compared(str::from_utf8(output).ok()?, rules.mode);
    let pair = |granularity| AnswerAndOutput {
        answer: TokenizedText::new(&answer, granularity),
        output: TokenizedText::new(&output, granularity),
        rules,
    };
    let describe = |diffs: Vec<_>| sentence::of_differences(&diffs, &output);
    let characters = pair(TokenGranularity::Characters);
    if let Some(diffs) = characters.by_white_space() {
        // In a picture made of symbols, gaps that have moved make a different picture.
        let has_moved_gaps = diffs.iter().any(|diff| diff.expected.is_empty())
            && diffs
                .iter()
                .any(|diff| diff.actual.is_empty() && diff.at < output.len());
        let is_other_picture = has_moved_gaps && !answer.contains(char::is_alphanumeric);
        return describe(diffs).filter(|_| !is_other_picture);
    }
    let tokens = pair(TokenGranularity::for_answer(&answer));
    (tokens.by_position().and_then(describe))
        .or_else(|| arrangement::of_grid(&answer, &output))
        .or_else(|| arrangement::of_order(&answer, &output))
        .or_else(|| tokens.with_extra_or_missing().and_then(describe))
        .or_else(|| characters.by_prefix(ends_mid_line).and_then(describe))
}

/// Reads the whole text, or returns `None` if it is longer than `MAX_BYTES`.
pub fn read_if_short(text: impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    text.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() <= MAX_BYTES).then_some(bytes))
}

/// Returns a cause if the first difference is enough to identify it: wrong white space, an output
/// that stops early, or extra output at the end.
pub fn of_mismatch<'a>(
    expected: TextOpener<'a>,
    actual: TextOpener<'a>,
    mismatch: Mismatch,
) -> io::Result<Option<FailureCause>> {
    let has_ended = |open: TextOpener, offset| {
        let passed = io::copy(&mut open()?.take(offset + 1), &mut io::sink())?;
        io::Result::Ok(mismatch.offsets.is_token && passed == offset)
    };
    let (kind, text) = if mismatch.layout_only {
        (CauseKind::WhiteSpace, "It is right except for white space.")
    } else if has_ended(actual, mismatch.offsets.actual)? {
        if mismatch.offsets.actual == 0 {
            return Ok(Some(no_output(b"", b"")));
        }
        let text = "It is right as far as it goes, but stops early.";
        (CauseKind::StopsEarly, text)
    } else if has_ended(expected, mismatch.offsets.expected)? {
        let text = "It is right except for extra output at the end.";
        (CauseKind::ExtraOutput, text)
    } else {
        return Ok(None);
    };
    Ok(Some(FailureCause::new(kind, text)))
}

/// Returns a hint that names the smallest commonly used tolerance for which `passes` returns true.
/// Returns `None` if no such tolerance exists, or if the current tolerance is already enough.
pub fn tolerance_hint(
    answer: &[u8],
    rules: &CompareRules,
    passes: impl Fn(&CompareRules) -> bool,
) -> Option<String> {
    let answer = String::from_utf8_lossy(answer);
    if !super::numbers(&answer).any(|number| number.contains(['.', 'e', 'E'])) {
        return None;
    }
    let (mode, flag) = match rules.mode {
        CompareMode::Unordered => return None,
        CompareMode::Exact => (CompareMode::Lines, "--compare lines "),
        mode => (mode, ""),
    };
    let under = |tolerance| {
        passes(&CompareRules {
            mode,
            tolerance,
            ..rules.clone()
        })
    };
    let within = |epsilon: &f64| under(Tolerance::from_epsilon(*epsilon).ok());
    let usual = [1e-9, 1e-6, 1e-4, 1e-3, 1e-2];
    if !within(usual.last()?) || under(rules.tolerance) {
        return None;
    }
    let epsilon = usual.into_iter().find(within)?;
    Some(format!(
        "if the problem allows a rounding error, {flag}--tolerance {epsilon:e} accepts this output"
    ))
}
