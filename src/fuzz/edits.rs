//! The edits that a mutation makes to an input. Numbers are made equal to each other, set to zero,
//! negated or set to boundary values. Text becomes empty, repeated or longer.

use super::parts::{InputNumber, InputPart, ParsedInput};
use fastrand::Rng;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// If the problem's cases use at most this many distinct letters, as DNA strings do, mutations
/// introduce no other letters.
const SMALL_ALPHABET: usize = 4;

/// How far an input's values are from those in the problem's own cases. The farther they are, the
/// more likely the input is invalid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum DistanceFromCases {
    /// The values are like those in the cases.
    #[default]
    Within,
    /// The input has something that the cases do not, such as a negative number or a new character.
    Beyond,
    /// A number is near the limit of its integer type, or a text is several times longer.
    Far,
}

/// The range of numbers, the text length and the characters that occur in the problem's own cases.
pub struct InputValueRanges {
    numbers: RangeInclusive<i128>,
    max_text_len: usize,
    alphabet: Vec<char>,
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

/// Returns the characters from which mutations pick at random. If `seen` has more than a few
/// characters of one class, such as the lowercase letters, the whole class is added. Spaces are
/// repeated to make them more likely.
fn extended_alphabet(seen: BTreeSet<char>) -> Vec<char> {
    type IsInClass = fn(&char) -> bool;
    let classes: [(IsInClass, usize); 4] = [
        (char::is_ascii_lowercase, SMALL_ALPHABET),
        (char::is_ascii_uppercase, SMALL_ALPHABET),
        (char::is_ascii_digit, 2),
        (char::is_ascii_punctuation, 6),
    ];
    let mut alphabet = Vec::from_iter(seen.iter().copied());
    for (is_in_class, few) in classes {
        if seen.iter().filter(|c| is_in_class(c)).count() > few {
            alphabet.extend(('!'..='~').filter(is_in_class));
        }
    }
    if alphabet.contains(&' ') {
        alphabet.extend([' '; 8]);
    }
    alphabet
}

impl InputValueRanges {
    pub fn new(inputs: &[ParsedInput]) -> Self {
        let (mut min, mut max, mut max_text_len, mut seen) = (i128::MAX, 0, 0, BTreeSet::new());
        for part in inputs.iter().flatten().flatten() {
            match part {
                InputPart::Number(n) => (min, max) = (min.min(n.whole()), max.max(n.whole())),
                InputPart::Text(chars) => {
                    max_text_len = max_text_len.max(chars.len());
                    seen.extend(chars);
                }
                InputPart::Fixed(_) | InputPart::Row(_) => {}
            }
        }
        Self {
            numbers: min.min(max)..=max,
            max_text_len,
            alphabet: extended_alphabet(seen),
        }
    }

    /// Returns the largest absolute value of a number in the cases, but at least 9.
    fn magnitude(&self) -> i128 {
        self.numbers.end().max(&-self.numbers.start()).max(&9).abs()
    }

    /// Returns the largest number to generate. It fits in a 32-bit `int` unless the cases have
    /// larger numbers.
    fn limit(&self) -> i128 {
        match self.magnitude() > i32::MAX.into() {
            true => i64::MAX.into(),
            false => i32::MAX.into(),
        }
    }

    pub fn distance(&self, parts: &ParsedInput) -> DistanceFromCases {
        let (magnitude, max_len) = (self.magnitude(), self.max_text_len);
        let near_overflow = (self.limit() / 2).max(magnitude);
        let distance = |part: &InputPart| match part {
            InputPart::Number(n) if n.whole().abs() > near_overflow => DistanceFromCases::Far,
            InputPart::Number(n) if n.whole().abs() > magnitude * 10 => DistanceFromCases::Beyond,
            InputPart::Number(n) if n.units < 0 && *self.numbers.start() >= 0 => {
                DistanceFromCases::Beyond
            }
            InputPart::Text(chars) if chars.len() > max_len * 3 => DistanceFromCases::Far,
            InputPart::Text(chars) if !(1..=max_len * 3 / 2).contains(&chars.len()) => {
                DistanceFromCases::Beyond
            }
            InputPart::Text(chars) if chars.iter().any(|c| !self.alphabet.contains(c)) => {
                DistanceFromCases::Beyond
            }
            _ => DistanceFromCases::Within,
        };
        let distances = parts.iter().flatten().map(distance);
        distances.max().unwrap_or_default()
    }

    fn with_other_digits(rng: &mut Rng, units: i128) -> i128 {
        let mut digits = Vec::from_iter(units.abs().to_string().chars());
        let at = rng.usize(..digits.len());
        match rng.u8(..6) {
            0 => digits[at] = '0',
            1 => digits.insert(at + 1, '0'),
            2 => digits.insert(at, digits[at]),
            3 => digits.truncate(at + 1),
            4 => digits[at] = rng.digit(10),
            _ => digits = (0..rng.usize(1..=10)).map(|_| rng.digit(10)).collect(),
        }
        String::from_iter(digits).parse().unwrap_or(0) * if units < 0 { -1 } else { 1 }
    }

    /// Changes one of the numbers, or all of them together.
    pub fn edit_numbers(&self, rng: &mut Rng, numbers: &mut [&mut InputNumber]) {
        let at = rng.usize(..numbers.len());
        let other = *numbers[rng.usize(..numbers.len())];
        let (own, (&min, &max)) = (*numbers[at], (self.numbers.start(), self.numbers.end()));
        let like_other = |number: InputNumber| other.units * number.one() / other.one();
        let mut set_all = |value: &mut dyn FnMut(InputNumber) -> i128| {
            numbers.iter_mut().for_each(|n| n.units = value(**n));
        };
        let power = 10i128.pow(rng.u32(1..=self.limit().ilog10()));
        match rng.u8(..18) {
            0 => set_all(&mut |number| like_other(number)),
            1 => set_all(&mut |number| -number.units),
            2 => set_all(&mut |number| rng.i128(min..=max) * number.one()),
            // Picking from so few values makes many of the numbers equal, in all possible
            // arrangements.
            3..=5 => {
                let (base, spread) = (pick(rng, &[0, 0, 1, min, own.whole()]), rng.i128(1..=3));
                set_all(&mut |number| (base + rng.i128(0..=spread)) * number.one());
            }
            6 => {
                let shift = rng.i128(-self.magnitude()..=self.magnitude()) / pick(rng, &[1, 4]);
                set_all(&mut |number| number.units + shift * number.one());
            }
            7 => {
                let mut values = Vec::from_iter(numbers.iter().map(|n| (n.units, n.one())));
                match rng.u8(..4) {
                    0 => values.sort_unstable(),
                    1 => values.reverse(),
                    _ => rng.shuffle(&mut values),
                }
                for (number, (units, one)) in numbers.iter_mut().zip(values) {
                    number.units = units * number.one() / one;
                }
            }
            8 | 9 => numbers[at].units = like_other(own) + pick(rng, &[0, 0, 0, 1, -1]),
            10 => numbers[at].units = 0,
            11 => numbers[at].units = -own.units,
            12 => numbers[at].units += pick(rng, &[1, -1]),
            13 => numbers[at].units = pick(rng, &[min, max, 1, 2]) * own.one(),
            14 => {
                let bound = pick(rng, &[power, power - 1, power + 1, self.limit()]);
                numbers[at].units = bound * own.one() * pick(rng, &[1, 1, -1]);
            }
            _ => numbers[at].units = Self::with_other_digits(rng, own.units),
        }
        for number in numbers {
            let limit = (self.limit() * number.one()).min(i64::MAX.into());
            number.units = number.units.clamp(-limit, limit);
        }
    }

    pub fn edit_text(&self, rng: &mut Rng, text: &mut Vec<char>) {
        if self.alphabet.is_empty() {
            return;
        }
        // The new maximum length is between half and eight times the length of the longest text in
        // the cases.
        let max_len = self.max_text_len * pick(rng, &[1, 2, 2, 3, 3, 6, 16]) / 2;
        let length = rng.usize(max_len / 2..=max_len).max(1);
        let (at, fresh) = (rng.usize(..=text.len()), pick(rng, &self.alphabet));
        let own = text.get(at).copied().unwrap_or(fresh);
        match rng.u8(..13) {
            0 => text.truncate(pick(rng, &[0, 1, at])),
            1 => *text = vec![own; pick(rng, &[1, 2, length])],
            2 => text.insert(at, own),
            3 | 4 => text.insert(pick(rng, &[0, at, text.len()]), fresh),
            5 => text.reverse(),
            6 => {
                let chosen = text.iter_mut().filter(|_| rng.bool());
                chosen.for_each(char::make_ascii_uppercase);
            }
            7 => *text = text.iter().copied().cycle().take(length).collect(),
            8 => {
                let same = text.iter_mut().filter(|c| **c == own);
                same.for_each(|c| *c = fresh);
            }
            9 => text.resize_with(length, || pick(rng, &self.alphabet)),
            _ => *text = (0..length).map(|_| pick(rng, &self.alphabet)).collect(),
        }
    }
}

/// Changes cells of a grid. New cells use the characters of nearby rows, which probably belong to
/// the same grid.
pub fn edit_rows(rng: &mut Rng, rows: &mut [&mut Vec<char>]) {
    let at = rng.usize(..rows.len());
    let nearby = at.saturating_sub(rng.usize(..3))..(at + 1 + rng.usize(..3)).min(rows.len());
    let cells = rows[nearby.clone()].iter().flat_map(|row| row.iter());
    let symbols = Vec::from_iter(BTreeSet::from_iter(cells.copied()));
    let (column, symbol) = (rng.usize(..rows[at].len()), pick(rng, &symbols));
    match rng.u8(..4) {
        0 => rows[at][column] = symbol,
        1 => rows[at].fill(symbol),
        2 => rng.shuffle(rows[at]),
        _ => {
            for row in &mut rows[nearby] {
                row.fill_with(|| pick(rng, &symbols));
            }
        }
    }
}
