//! Lists all that differs between the answer and the output, once their pieces are paired.

use super::number;
use super::pieces::Text;
use crate::compare::skim::common_prefix;
use crate::compare::{CompareMode, CompareRules};
use crate::model::CauseKind::{self, *};
use std::collections::HashSet;
use std::ops::Range;

/// With more kinds of wrong punctuation than this, the marks are the content.
const MAX_SEPARATORS: usize = 3;
const REQUESTS: [&str; 4] = ["enter ", "input ", "please ", "입력"];

/// One place at which the output differs.
pub struct Slip<'a> {
    pub kind: CauseKind,
    pub expected: &'a str,
    pub actual: &'a str,
    /// Where `actual` starts in the output.
    pub at: usize,
}

pub fn is_wordy(text: &str) -> bool {
    text.contains(char::is_alphabetic)
}

fn is_prompt(text: &str) -> bool {
    let is_sentence = text.split_whitespace().nth(1).is_some() && !text.contains(['=', ':']);
    let lower = text.to_lowercase();
    is_wordy(text)
        && (text.trim_end().ends_with([':', '?', '>'])
            || is_sentence
                && (text.ends_with('\n') || REQUESTS.iter().any(|word| lower.contains(word))))
}

fn marks(text: &str) -> String {
    text.split_whitespace().collect()
}

/// `long` without the start and the end that it shares with `short`, and the offset of what is left.
fn beyond<'a>(long: &'a str, short: &str) -> (usize, &'a str) {
    let start = long.floor_char_boundary(common_prefix(long.as_bytes(), short.as_bytes()));
    let (long, short) = (&long[start..], &short[start..]);
    let shared = long
        .chars()
        .rev()
        .zip(short.chars().rev())
        .take_while(|(a, b)| a == b);
    let end: usize = shared.map(|(c, _)| c.len_utf8()).sum();
    (start, &long[..long.len() - end])
}

pub struct Sides<'t, 'a> {
    pub ours: &'t Text<'a>,
    pub theirs: &'t Text<'a>,
    pub rules: &'t CompareRules,
}

impl<'a> Sides<'_, 'a> {
    /// `Ok(None)` for pieces that count as the same.
    fn relation(&self, ours: usize, theirs: usize) -> Result<Option<CauseKind>, ()> {
        let (expected, actual) = (self.ours.piece(ours), self.theirs.piece(theirs));
        let lower = |text: &'a str| text.chars().flat_map(char::to_lowercase);
        if self
            .rules
            .same_token(expected.as_bytes(), actual.as_bytes())
        {
            Ok(None)
        } else if lower(expected).eq(lower(actual)) {
            Ok(Some(LetterCase))
        } else {
            number::relation(expected, actual).map(Some).ok_or(())
        }
    }

    /// Near values pair only in step. Elsewhere they would pair by chance.
    pub fn are_alike(&self, ours: &Range<usize>, theirs: &Range<usize>) -> bool {
        let is_alike = |(a, b)| {
            matches!(
                self.relation(a, b),
                Ok(None | Some(LetterCase | NumberFormat))
            )
        };
        ours.len() == theirs.len() && ours.clone().zip(theirs.clone()).all(is_alike)
    }

    fn gap(&self, expected: &'a str, actual: &'a str, at: usize) -> Option<Slip<'a>> {
        let is_edge = at == 0 || at + actual.len() == self.theirs.raw.len();
        let kind = if expected == actual {
            return None;
        } else if marks(expected) != marks(actual) {
            Separator
        } else if self.rules.mode == CompareMode::Tokens {
            let words = |gap: &str| {
                gap.split(char::is_whitespace)
                    .filter(|w| !w.is_empty())
                    .count()
            };
            let ends = |gap: &str| {
                (
                    gap.starts_with(char::is_whitespace),
                    gap.ends_with(char::is_whitespace),
                )
            };
            let is_forgiven = is_edge && marks(actual).is_empty()
                || ends(expected) == ends(actual) && words(expected) == words(actual);
            (!is_forgiven).then_some(WhiteSpace)?
        } else {
            WhiteSpace
        };
        Some(Slip {
            kind,
            expected,
            actual,
            at,
        })
    }

    /// What differs between two pairs, given the pieces that each side has there.
    fn between(&self, ours: Range<usize>, theirs: Range<usize>, slips: &mut Vec<Slip<'a>>) {
        let (our_bytes, their_bytes) = (self.ours.around(&ours), self.theirs.around(&theirs));
        let (at, end) = (their_bytes.start, their_bytes.end);
        let (expected, actual) = (&self.ours.raw[our_bytes], &self.theirs.raw[their_bytes]);
        let is_last = end == self.theirs.raw.len() && theirs.end == self.theirs.count();
        let (offset, extra) = beyond(actual, expected);
        let (_, lacking) = beyond(expected, actual);
        let kind = match (ours.is_empty(), theirs.is_empty()) {
            (true, true) => return slips.extend(self.gap(expected, actual, at)),
            (true, false)
                if is_prompt(extra)
                    && (!is_last || extra.trim_end().ends_with([':', '?', '>'])) =>
            {
                Prompt
            }
            (true, false) => ExtraOutput,
            (false, true) if is_last => StopsEarly,
            (false, true) => MissingOutput,
            (false, false) => Wording,
        };
        slips.push(match kind {
            Wording => Slip {
                kind,
                expected,
                actual,
                at,
            },
            _ => Slip {
                kind,
                expected: lacking,
                actual: extra,
                at: at + offset,
            },
        });
        let lacks_newline = is_last && expected.ends_with('\n') && !actual.contains('\n');
        if lacks_newline && matches!(kind, Prompt | ExtraOutput) {
            slips.push(Slip {
                kind: WhiteSpace,
                expected: "\n",
                actual: "",
                at: end,
            });
        }
    }

    pub fn slips(&self, pairs: impl IntoIterator<Item = (usize, usize)>) -> Option<Vec<Slip<'a>>> {
        let (mut slips, mut next) = (Vec::new(), (0, 0));
        for (ours, theirs) in pairs {
            self.between(next.0..ours, next.1..theirs, &mut slips);
            slips.extend(self.relation(ours, theirs).ok()?.map(|kind| Slip {
                kind,
                expected: self.ours.piece(ours),
                actual: self.theirs.piece(theirs),
                at: self.theirs.pieces[theirs].start,
            }));
            next = (ours + 1, theirs + 1);
        }
        self.between(
            next.0..self.ours.count(),
            next.1..self.theirs.count(),
            &mut slips,
        );
        let separators = slips.iter().filter(|slip| slip.kind == Separator);
        let kinds: HashSet<_> = separators
            .map(|s| (marks(s.expected), marks(s.actual)))
            .collect();
        (kinds.len() <= MAX_SEPARATORS).then_some(slips)
    }
}
