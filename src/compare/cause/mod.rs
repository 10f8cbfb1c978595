//! Names what is wrong with an output, by finding the change to it that would make it pass.
//!
//! Both texts are cut into pieces, and a few ways to pair the pieces are tried. A pairing accounts
//! for every byte, so its list of slips is all that differs. Where no pairing is convincing, there
//! is no cause.

mod arrangement;
mod number;
mod pairing;
mod pieces;
mod sentence;
mod slip;
#[cfg(test)]
mod tests;
mod unprintable;

use super::{CompareMode, CompareRules, Mismatch, Open, Tolerance};
use crate::model::{Cause, CauseKind, quoted};
use pieces::{Cut, Text};
use std::io::{self, Read};

/// Of longer texts only the first difference is looked at.
pub const MAX_BYTES: usize = 256 * 1024;

/// Without what the mode forgives at the ends of lines.
fn as_compared(text: &str, mode: CompareMode) -> String {
    if mode == CompareMode::Exact {
        return text.to_owned();
    }
    let lines = text.trim_end().lines();
    lines.flat_map(|line| [line.trim_end(), "\n"]).collect()
}

pub fn no_output(answer: &[u8]) -> Cause {
    let first = answer.trim_ascii().split(|&byte| byte == b'\n').next();
    let wanted = match first.unwrap_or_default().trim_ascii() {
        [] => String::new(),
        line => format!(", where {} should come first", quoted(line)),
    };
    Cause::new(CauseKind::NoOutput, format!("The output is empty{wanted}."))
}

/// For an output that `rules` have rejected.
pub fn of_output(answer: &[u8], output: &[u8], rules: &CompareRules) -> Option<Cause> {
    if output.trim_ascii().is_empty() && !answer.trim_ascii().is_empty() {
        return Some(no_output(answer));
    }
    let shorter = if answer.len() < output.len() {
        answer
    } else {
        output
    };
    let is_open = !shorter.ends_with(b"\n");
    let answer = as_compared(str::from_utf8(answer).ok()?, rules.mode);
    if let Some(found) = unprintable::find(&answer, output) {
        let rest = as_compared(&found.rest, rules.mode);
        let is_same = matches!(
            super::compare(answer.as_bytes(), rest.as_bytes(), rules),
            Ok(None)
        );
        return Some(found.cause(is_same));
    }
    let output = as_compared(str::from_utf8(output).ok()?, rules.mode);
    let cut = |cut| (Text::new(&answer, cut), Text::new(&output, cut));
    let letters = cut(Cut::Characters);
    if let Some(slips) = pairing::by_white_space(&letters.0, &letters.1, rules) {
        return sentence::of_slips(&slips, &output);
    }
    let (ours, theirs) = cut(Cut::fitting(&answer));
    let told = |slips: Vec<_>| sentence::of_slips(&slips, &output);
    (pairing::in_step(&ours, &theirs, rules).and_then(told))
        .or_else(|| arrangement::of_grid(&answer, &output))
        .or_else(|| arrangement::of_order(&answer, &output))
        .or_else(|| pairing::with_more_or_less(&ours, &theirs, rules).and_then(told))
        .or_else(|| pairing::by_start(&letters.0, &letters.1, is_open, rules).and_then(told))
}

/// The whole text, if it is short enough to be studied.
pub fn read_short(text: impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    text.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() <= MAX_BYTES).then_some(bytes))
}

/// What the first difference alone shows.
pub fn of_mismatch<'a>(
    expected: Open<'a>,
    actual: Open<'a>,
    mismatch: Mismatch,
) -> io::Result<Option<Cause>> {
    let has_ended = |open: Open, offset| {
        let passed = io::copy(&mut open()?.take(offset + 1), &mut io::sink())?;
        io::Result::Ok(mismatch.place.is_token && passed == offset)
    };
    let (kind, text) = if mismatch.layout_only {
        (CauseKind::WhiteSpace, "It is right except for white space.")
    } else if has_ended(actual, mismatch.place.actual)? {
        match mismatch.place.actual {
            0 => return Ok(Some(no_output(b""))),
            _ => (
                CauseKind::StopsEarly,
                "It is right as far as it goes, but stops early.",
            ),
        }
    } else if has_ended(expected, mismatch.place.expected)? {
        (
            CauseKind::ExtraOutput,
            "It is right except for extra output at the end.",
        )
    } else {
        return Ok(None);
    };
    Ok(Some(Cause::new(kind, text)))
}

/// The flags for the tightest usual tolerance under which the output `passes`, unless it has one.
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
    let within = |epsilon: &f64| under(Tolerance::either(*epsilon).ok());
    let usual = [1e-9, 1e-6, 1e-4, 1e-3, 1e-2];
    if !within(usual.last()?) || under(rules.tolerance) {
        return None;
    }
    let epsilon = usual.into_iter().find(within)?;
    Some(format!(
        "if the problem allows a rounding error, {flag}--tolerance {epsilon:e} accepts this output"
    ))
}
