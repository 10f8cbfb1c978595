//! Pairs the pieces of the answer with those of the output, and lists all that then differs.

use super::number;
use super::pieces::{Text, is_number};
use crate::compare::skim::common_prefix;
use crate::compare::{Mode, Rules, numbers};
use crate::model::CauseKind::{self, *};
use std::collections::HashSet;
use std::ops::Range;

/// With more kinds of wrong punctuation than this, the marks are the content.
const MOST_SEPARATORS: usize = 3;
/// Two words share a shorter start by chance.
const FEWEST_LETTERS: usize = 5;
const REQUESTS: [&str; 4] = ["enter ", "input ", "please ", "입력"];
/// `not prime` is no wordy way to say `prime`.
const NEGATIONS: [&str; 6] = ["not", "no", "non", "isn", "안", "못"];

/// One place at which the output differs.
pub struct Slip<'a> {
    pub kind: CauseKind,
    pub expected: &'a str,
    pub actual: &'a str,
    /// Where `actual` starts in the output.
    pub at: usize,
}

type Pairs = Vec<(usize, usize)>;

fn is_wordy(text: &str) -> bool {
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

struct Sides<'t, 'a> {
    ours: &'t Text<'a>,
    theirs: &'t Text<'a>,
    rules: &'t Rules,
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
    fn are_alike(&self, ours: &Range<usize>, theirs: &Range<usize>) -> bool {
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
        } else if self.rules.mode == Mode::Tokens {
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

    fn slips(&self, pairs: impl IntoIterator<Item = (usize, usize)>) -> Option<Vec<Slip<'a>>> {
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
        (kinds.len() <= MOST_SEPARATORS).then_some(slips)
    }

    /// One side whole, at the start or at the end of the other.
    fn at_an_end(&self, at_start: bool) -> Option<Pairs> {
        let (ours, theirs) = (self.ours.count(), self.theirs.count());
        let shared = ours.min(theirs);
        let part = |count: usize| {
            if at_start {
                0..shared
            } else {
                count - shared..count
            }
        };
        self.are_alike(&part(ours), &part(theirs))
            .then(|| part(ours).zip(part(theirs)).collect())
    }

    /// Each unit of the shorter side with one of the longer, in order. It works from the end, since
    /// prompts and labels come before their values.
    fn scattered(&self, units: fn(&Text<'a>) -> Vec<Range<usize>>) -> Option<Pairs> {
        let (mut ours, mut theirs, mut pairs) = (units(self.ours), units(self.theirs), Vec::new());
        let has_more = theirs.len() > ours.len();
        while let (Some(a), Some(b)) = (ours.last(), theirs.last()) {
            let is_pair = self.are_alike(a, b);
            if is_pair {
                pairs.extend(a.clone().zip(b.clone()).rev());
            }
            if is_pair || has_more {
                theirs.pop();
            }
            if is_pair || !has_more {
                ours.pop();
            }
        }
        pairs.reverse();
        (if has_more { ours } else { theirs })
            .is_empty()
            .then_some(pairs)
    }

    /// The numbers alone, and the words around them as far as they agree.
    fn by_numbers(&self) -> Option<Pairs> {
        let of =
            |text: &Text| Vec::from_iter((0..text.count()).filter(|&at| is_number(text.piece(at))));
        let (ours, theirs) = (of(self.ours), of(self.theirs));
        let is_pair = |a: usize, b: usize| self.are_alike(&(a..a + 1), &(b..b + 1));
        if ours.is_empty() || ours.len() != theirs.len() {
            return None;
        }
        let (mut pairs, mut next) = (Pairs::new(), (0, 0));
        let end = (self.ours.count(), self.theirs.count());
        for (a, b) in ours.into_iter().zip(theirs).chain([end]) {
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
}

/// For texts that are cut into characters, and have the same ones.
pub fn by_white_space<'a>(
    ours: &Text<'a>,
    theirs: &Text<'a>,
    rules: &Rules,
) -> Option<Vec<Slip<'a>>> {
    let characters = |text: &Text<'a>| text.raw.chars().filter(|c| !c.is_whitespace());
    if !characters(ours).eq(characters(theirs)) {
        return None;
    }
    let mut slips = Sides {
        ours,
        theirs,
        rules,
    }
    .slips((0..ours.count()).map(|at| (at, at)))?;
    let is_digit = |c: char| c.is_ascii_digit();
    let (mut joins, mut splits) = (false, false);
    for slip in &mut slips {
        let (before, after) = (
            &theirs.raw[..slip.at],
            &theirs.raw[slip.at + slip.actual.len()..],
        );
        if before.ends_with(is_digit) && after.starts_with(is_digit) {
            splits |= slip.expected.is_empty();
            if slip.actual.is_empty() {
                (joins, slip.kind) = (true, Separator);
            }
        }
    }
    // `1 23` is not `12 3` with a space astray.
    (!(joins && splits)).then_some(slips)
}

/// For texts that are cut into characters, where one ends in the middle of a word or number of the other.
/// Only a line that is left open can end within a number: `1` on a whole line is no start of `12`.
pub fn by_start<'a>(
    ours: &Text<'a>,
    theirs: &Text<'a>,
    is_open: bool,
    rules: &Rules,
) -> Option<Vec<Slip<'a>>> {
    let (short, long) = if ours.count() < theirs.count() {
        (ours, theirs)
    } else {
        (theirs, ours)
    };
    let shared = short.count();
    let last = short.piece(shared.checked_sub(1)?);
    let has_words = short.raw.split_whitespace().nth(1).is_some();
    let is_telling = is_wordy(last) && shared >= FEWEST_LETTERS || is_open && has_words;
    if !is_telling
        || shared == long.count()
        || (0..shared).any(|at| ours.piece(at) != theirs.piece(at))
    {
        return None;
    }
    let slips = Sides {
        ours,
        theirs,
        rules,
    }
    .slips((0..shared).map(|at| (at, at)))?;
    let regroups = |slip: &Slip| {
        slip.kind == WhiteSpace && (slip.expected.is_empty() || slip.actual.is_empty())
    };
    (!slips.iter().any(regroups)).then_some(slips)
}

/// Every piece with the one at its own place.
pub fn in_step<'a>(ours: &Text<'a>, theirs: &Text<'a>, rules: &Rules) -> Option<Vec<Slip<'a>>> {
    let pairs = (0..ours.count()).map(|at| (at, at));
    (ours.count() == theirs.count()).then(|| {
        Sides {
            ours,
            theirs,
            rules,
        }
        .slips(pairs)
    })?
}

fn negates(slip: &Slip) -> bool {
    let is_negation = |word: &str| NEGATIONS.iter().any(|no| word.eq_ignore_ascii_case(no));
    let has_one = |text: &str| {
        !text.contains('\n') && text.split(|c: char| !c.is_alphabetic()).any(is_negation)
    };
    slip.kind != Prompt && has_one(slip.expected) != has_one(slip.actual)
}

/// Whether all that one side has beyond the other is words about the values, and not values.
fn is_only_talk(slips: &[Slip], output: &str) -> bool {
    slips.iter().all(|slip| {
        let is_last = output[slip.at + slip.actual.len()..].trim().is_empty();
        match slip.kind {
            // In `Enter 3 numbers: 5`, the 3 is no answer.
            Prompt | ExtraOutput if is_last => {
                let goes_on = !output[..slip.at].ends_with('\n')
                    && slip.actual.trim_end().ends_with([':', '?', '>']);
                numbers(slip.actual).next().is_none() && !goes_on
            }
            Prompt | ExtraOutput => is_wordy(slip.actual),
            MissingOutput | StopsEarly => {
                (is_wordy(slip.expected) || slip.expected.contains('#'))
                    && numbers(slip.expected).next().is_none()
            }
            Wording => is_wordy(slip.expected) && is_wordy(slip.actual),
            _ => true,
        }
    })
}

/// For an output that has pieces which the answer lacks, or the other way round.
pub fn with_more_or_less<'a>(
    ours: &Text<'a>,
    theirs: &Text<'a>,
    rules: &Rules,
) -> Option<Vec<Slip<'a>>> {
    let sides = Sides {
        ours,
        theirs,
        rules,
    };
    let slips = |pairs: Option<Pairs>| {
        let slips = sides.slips(pairs.filter(|pairs| !pairs.is_empty() || ours.count() == 0)?)?;
        (!slips.iter().any(negates)).then_some(slips)
    };
    let talk = |pairs| slips(pairs).filter(|slips| is_only_talk(slips, theirs.raw));
    let has_numbers = numbers(ours.raw).next().is_some();
    (slips(sides.at_an_end(true)))
        .or_else(|| slips(sides.at_an_end(false)))
        .or_else(|| slips(sides.scattered(Text::lines)))
        .or_else(|| {
            talk(
                sides
                    .scattered(Text::singly)
                    .filter(|_| has_numbers || theirs.count() > ours.count()),
            )
        })
        .or_else(|| talk(sides.by_numbers()))
}
