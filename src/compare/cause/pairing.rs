//! The ways to pair the pieces of the answer with those of the output, and when each convinces.

use super::pieces::{Text, is_number};
use super::slip::{Sides, Slip, is_wordy};
use crate::compare::{CompareRules, numbers};
use crate::model::CauseKind::*;
use std::ops::Range;

/// Two words share a shorter start by chance.
const MIN_LETTERS: usize = 5;
/// `not prime` is no wordy way to say `prime`.
const NEGATIONS: [&str; 6] = ["not", "no", "non", "isn", "안", "못"];

type Pairs = Vec<(usize, usize)>;

impl<'a> Sides<'_, 'a> {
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
    rules: &CompareRules,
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
    rules: &CompareRules,
) -> Option<Vec<Slip<'a>>> {
    let (short, long) = if ours.count() < theirs.count() {
        (ours, theirs)
    } else {
        (theirs, ours)
    };
    let shared = short.count();
    let last = short.piece(shared.checked_sub(1)?);
    let has_words = short.raw.split_whitespace().nth(1).is_some();
    let is_telling = is_wordy(last) && shared >= MIN_LETTERS || is_open && has_words;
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
pub fn in_step<'a>(
    ours: &Text<'a>,
    theirs: &Text<'a>,
    rules: &CompareRules,
) -> Option<Vec<Slip<'a>>> {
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
    rules: &CompareRules,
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
