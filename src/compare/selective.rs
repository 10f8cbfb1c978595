//! Comparisons that forgive wording: `numbers`, `contains` and `extract`. They hold both texts in memory.

use super::scan::{numbers, same_value, tokens};
use super::{CompareMode, CompareRules, TextPattern, WrongInteger, cause, compare, lowercase};
use crate::model::{Cause, CauseKind, clip, pluralize, visible};
use std::collections::VecDeque;

/// One search is linear, but each further match may start it anew. So an output gets only so many
/// more than the answer has.
const MAX_EXTRA_MATCHES: usize = 1000;
/// Under a tolerance every place in the output is tried against all of the answer.
const MAX_TOKENS_UNDER_TOLERANCE: usize = 64;
const MAX_SHOWN: usize = 20;

/// How an output falls short.
#[derive(Debug, PartialEq)]
pub struct Miss {
    pub message: String,
    pub looked_for: String,
    /// Absent where the whole output says it best.
    pub found: Option<String>,
}

/// What counts of an answer.
pub struct SelectiveMatcher<'a> {
    rules: &'a CompareRules,
    text: Vec<u8>,
    matches: usize,
}

fn quoted(piece: &str) -> String {
    format!("`{}`", clip(&visible(piece), 40))
}

/// Some of the pieces, from a little before the one at `near`.
fn shown<'a>(pieces: impl Iterator<Item = &'a str>, near: usize) -> String {
    let skipped = near.saturating_sub(MAX_SHOWN / 2);
    let pieces = pieces.skip(skipped).take(MAX_SHOWN + 1);
    let mut shown: Vec<String> = pieces.map(|piece| clip(&visible(piece), 60)).collect();
    if let Some(last) = shown.get_mut(MAX_SHOWN) {
        *last = "…".into();
    }
    shown.splice(0..0, (skipped > 0).then(|| "…".into()));
    match shown.is_empty() {
        true => "nothing".into(),
        false => shown.join(", "),
    }
}

/// Each group of each match on a line of its own, and the number of matches.
fn extracted(
    pattern: &TextPattern,
    rules: &CompareRules,
    text: &[u8],
    most: usize,
) -> Result<(Vec<u8>, usize), String> {
    let regex = pattern.regex(rules.ignore_case)?;
    let whole_match = usize::from(regex.captures_len() > 1);
    let (mut pieces, mut count) = (Vec::new(), 0);
    let matches = regex
        .captures_iter(text)
        .filter(|found| !found[0].is_empty());
    for found in matches.take(most) {
        for group in found.iter().skip(whole_match).flatten() {
            pieces.extend(
                group
                    .as_bytes()
                    .strip_suffix(b"\n")
                    .unwrap_or(group.as_bytes()),
            );
            pieces.push(b'\n');
        }
        count += 1;
    }
    Ok((pieces, count))
}

/// Where two lists first differ, and what each has there.
fn first_difference<'a>(
    mut ours: impl Iterator<Item = &'a str>,
    mut theirs: impl Iterator<Item = &'a str>,
    same: impl Fn(&str, &str) -> bool,
    noun: &str,
) -> Option<(usize, String)> {
    (0..).find_map(|at| {
        let place = at + 1;
        Some(match (ours.next(), theirs.next()) {
            (None, None) => None,
            (Some(a), Some(b)) if same(a, b) => return None,
            (Some(a), Some(b)) => Some((
                at,
                format!("{noun} {place}: expected {}, got {}", quoted(a), quoted(b)),
            )),
            (Some(a), None) if at == 0 => Some((
                at,
                format!("expected {}, but the output has no {noun}", quoted(a)),
            )),
            (Some(a), None) => Some((
                at,
                format!(
                    "{noun} {place}: expected {}, but the output has no more",
                    quoted(a)
                ),
            )),
            (None, Some(b)) => Some((
                at,
                format!(
                    "expected {}, but {} follows",
                    pluralize(at, noun),
                    quoted(b)
                ),
            )),
        })
    })?
}

impl<'a> SelectiveMatcher<'a> {
    /// It fails where nothing would be sought, so that any output would pass.
    pub fn new(answer: Vec<u8>, rules: &'a CompareRules) -> Result<Self, String> {
        let (text, matches) = match &rules.extract {
            Some(pattern) => match extracted(pattern, rules, &answer, usize::MAX)? {
                (_, 0) => return Err(format!("`extract` matches nothing in it: {pattern}")),
                found => found,
            },
            None => (answer, 0),
        };
        let readable = String::from_utf8_lossy(&text);
        let count = || {
            tokens(&readable)
                .take(MAX_TOKENS_UNDER_TOLERANCE + 1)
                .count()
        };
        match rules.mode {
            CompareMode::Numbers if numbers(&readable).next().is_none() => {
                Err("it holds no number for the mode `numbers` to compare".into())
            }
            CompareMode::Contains if count() == 0 => {
                Err("it is empty, and every output `contains` that".into())
            }
            CompareMode::Contains
                if rules.tolerance.is_some() && count() > MAX_TOKENS_UNDER_TOLERANCE =>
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

    pub fn miss(&self, output: &[u8]) -> Result<Option<Miss>, String> {
        let Some(pattern) = &self.rules.extract else {
            return Ok(self.miss_in(output));
        };
        let most = self.matches + MAX_EXTRA_MATCHES;
        let (pieces, count) = extracted(pattern, self.rules, output, most + 1)?;
        let lines = |text| shown(String::from_utf8_lossy(text).lines(), 0);
        let with_message = |message: String| Miss {
            message,
            looked_for: lines(&self.text),
            found: None,
        };
        let miss = match count {
            0 => Some(with_message(format!(
                "nothing in the output matches `{pattern}`"
            ))),
            _ if count > most => Some(with_message(format!(
                "the output matches more than {most} times"
            ))),
            _ => self.miss_in(&pieces),
        };
        Ok(miss.map(|miss| Miss {
            looked_for: format!("{}\nby the pattern {pattern}", miss.looked_for),
            found: miss.found.or_else(|| Some(lines(&pieces))),
            ..miss
        }))
    }

    /// What counts of the answer and of the output, a value on each line. `contains` picks none.
    pub fn values(&self, output: &[u8]) -> Option<[Vec<u8>; 2]> {
        let most = self.matches + MAX_EXTRA_MATCHES;
        let found = match &self.rules.extract {
            Some(pattern) => extracted(pattern, self.rules, output, most).ok()?.0,
            None => output.to_vec(),
        };
        let only_numbers = |text: Vec<u8>| {
            let text = String::from_utf8_lossy(&text);
            String::from_iter(numbers(&text).flat_map(|number| [number, "\n"])).into_bytes()
        };
        match self.rules.mode {
            CompareMode::Contains => None,
            CompareMode::Numbers => Some([self.text.clone(), found].map(only_numbers)),
            _ => Some([self.text.clone(), found]),
        }
    }

    /// Why an output misses, and the tolerance that would let it pass.
    pub fn cause(&self, output: &[u8]) -> (Option<Cause>, Option<String>) {
        if output.trim_ascii().is_empty() {
            return (Some(cause::no_output(b"")), None);
        }
        let passes = |rules: &CompareRules| {
            let relaxed = SelectiveMatcher {
                rules,
                text: self.text.clone(),
                ..*self
            };
            matches!(relaxed.miss(output), Ok(None)) && relaxed.wrong_integer(output).is_none()
        };
        let any_case = CompareRules {
            ignore_case: true,
            ..self.rules.clone()
        };
        if !self.rules.ignore_case && passes(&any_case) {
            let text = "It is right except for letter case.";
            return (Some(Cause::new(CauseKind::LetterCase, text)), None);
        }
        // The values stand apart from their lines here, so only what is said of values holds.
        let is_of_values = |cause: &Cause| {
            use CauseKind::*;
            matches!(
                cause.kind,
                Overflow | NotANumber | Order | Rounding | NumberFormat
            )
        };
        let rules = CompareRules {
            mode: CompareMode::Tokens,
            extract: None,
            ..self.rules.clone()
        };
        let found = self
            .values(output)
            .and_then(|[ours, theirs]| cause::of_output(&ours, &theirs, &rules));
        let is_tolerable = self.rules.mode != CompareMode::Contains
            || tokens(&String::from_utf8_lossy(&self.text)).count() <= MAX_TOKENS_UNDER_TOLERANCE;
        let hint = cause::tolerance_hint(&self.text, self.rules, |rules| {
            is_tolerable && passes(rules)
        });
        (found.filter(is_of_values), hint)
    }

    /// For an output that passes.
    pub fn wrong_integer(&self, output: &[u8]) -> Option<WrongInteger> {
        self.rules.tolerance?;
        let wrong = |a: &str, b: &str| {
            let (a, b) = (a.as_bytes(), b.as_bytes());
            WrongInteger::of(a, b).filter(|_| self.rules.is_close(a, b) == Some(true))
        };
        let values = self.values(output);
        let [ours, theirs] = match &values {
            Some([ours, theirs]) => [&ours[..], theirs],
            None => [&self.text, output],
        }
        .map(String::from_utf8_lossy);
        if values.is_some() {
            return numbers(&ours)
                .zip(numbers(&theirs))
                .find_map(|(a, b)| wrong(a, b));
        }
        let mut absent = numbers(&ours).filter(|a| !numbers(&theirs).any(|b| same_value(a, b)));
        absent.find_map(|a| numbers(&theirs).find_map(|b| wrong(a, b)))
    }

    fn miss_in(&self, output: &[u8]) -> Option<Miss> {
        let rules = self.rules;
        let (ours, theirs) = (
            String::from_utf8_lossy(&self.text),
            String::from_utf8_lossy(output),
        );
        match rules.mode {
            CompareMode::Contains => (!self.is_contained(&ours, &theirs)).then(|| {
                let lines = ours.trim().lines().take(10).map(|line| clip(line, 200));
                Miss {
                    message: format!("the output does not contain {}", quoted(ours.trim())),
                    looked_for: Vec::from_iter(lines).join("\n"),
                    found: None,
                }
            }),
            CompareMode::Numbers => {
                let same = |a: &str, b: &str| {
                    same_value(a, b) || rules.is_close(a.as_bytes(), b.as_bytes()) == Some(true)
                };
                let (at, message) =
                    first_difference(numbers(&ours), numbers(&theirs), same, "number")?;
                Some(Miss {
                    message,
                    looked_for: shown(numbers(&ours), at),
                    found: Some(shown(numbers(&theirs), at)),
                })
            }
            _ => {
                let same = |a: &[u8], b: &[u8]| matches!(compare(a, b, rules), Ok(None));
                if same(&self.text, output) {
                    return None;
                }
                let same = |a: &str, b: &str| a == b || same(a.as_bytes(), b.as_bytes());
                let difference = first_difference(ours.lines(), theirs.lines(), same, "value");
                let (at, message) =
                    difference.unwrap_or((0, "the values differ in bytes that are no text".into()));
                Some(Miss {
                    message,
                    looked_for: shown(ours.lines(), at),
                    found: Some(shown(theirs.lines(), at)),
                })
            }
        }
    }

    fn is_contained(&self, ours: &str, theirs: &str) -> bool {
        let rules = self.rules;
        if rules.tolerance.is_some() {
            let wanted: Vec<&str> = tokens(ours).collect();
            let mut window = VecDeque::new();
            return tokens(theirs).any(|token| {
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
            if rules.ignore_case {
                lowercase(&spaced)
            } else {
                spaced
            }
        };
        memchr::memmem::find(&spaced(theirs), &spaced(ours)).is_some()
    }
}

#[cfg(test)]
mod tests;
