//! The changes that mutation makes: ties, zeros, signs and bounds, and empty, repeated or longer text.

use super::parts::{Number, Part, Parts};
use fastrand::Rng;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// Text that uses no more letters than this, as DNA does, is given no others.
const SMALL_ALPHABET: usize = 4;

/// How far an input goes past the problem's own cases. The farther, the likelier it is illegal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    #[default]
    Within,
    Beyond,
    Far,
}

/// The values that the problem's own cases hold.
pub struct Values {
    numbers: RangeInclusive<i128>,
    longest_text: usize,
    alphabet: Vec<char>,
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

/// With each class of characters completed.
fn completed(seen: BTreeSet<char>) -> Vec<char> {
    type Class = fn(&char) -> bool;
    let classes: [(Class, usize); 4] = [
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

impl Values {
    pub fn of(inputs: &[Parts]) -> Self {
        let (mut least, mut most, mut longest_text, mut seen) = (i128::MAX, 0, 0, BTreeSet::new());
        for part in inputs.iter().flatten().flatten() {
            match part {
                Part::Number(number) => {
                    (least, most) = (least.min(number.whole()), most.max(number.whole()))
                }
                Part::Text(chars) => {
                    longest_text = longest_text.max(chars.len());
                    seen.extend(chars);
                }
                Part::Fixed(_) | Part::Row(_) => {}
            }
        }
        Self {
            numbers: least.min(most)..=most,
            longest_text,
            alphabet: completed(seen),
        }
    }

    fn magnitude(&self) -> i128 {
        self.numbers.end().max(&-self.numbers.start()).max(&9).abs()
    }

    /// Numbers fit in an `int`, unless the cases show that they need not.
    fn largest(&self) -> i128 {
        match self.magnitude() > i32::MAX.into() {
            true => i64::MAX.into(),
            false => i32::MAX.into(),
        }
    }

    pub fn reach(&self, parts: &Parts) -> Reach {
        let reach = |part: &Part| match part {
            Part::Number(n) if n.whole().abs() > (self.largest() / 2).max(self.magnitude()) => {
                Reach::Far
            }
            Part::Number(n) if n.whole().abs() > self.magnitude() * 10 => Reach::Beyond,
            Part::Number(n) if n.units < 0 && *self.numbers.start() >= 0 => Reach::Beyond,
            Part::Text(chars) if chars.len() > self.longest_text * 3 => Reach::Far,
            Part::Text(chars) if chars.is_empty() || chars.len() > self.longest_text * 3 / 2 => {
                Reach::Beyond
            }
            Part::Text(chars) if chars.iter().any(|c| !self.alphabet.contains(c)) => Reach::Beyond,
            _ => Reach::Within,
        };
        parts.iter().flatten().map(reach).max().unwrap_or_default()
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
    pub fn edit_numbers(&self, rng: &mut Rng, numbers: &mut [&mut Number]) {
        let (at, other) = (
            rng.usize(..numbers.len()),
            *numbers[rng.usize(..numbers.len())],
        );
        let (own, (&least, &most)) = (*numbers[at], (self.numbers.start(), self.numbers.end()));
        let like_other = |number: Number| other.units * number.one() / other.one();
        let mut set_all = |value: &mut dyn FnMut(Number) -> i128| {
            numbers
                .iter_mut()
                .for_each(|number| number.units = value(**number));
        };
        let power = 10i128.pow(rng.u32(1..=self.largest().ilog10()));
        match rng.u8(..18) {
            0 => set_all(&mut |number| like_other(number)),
            1 => set_all(&mut |number| -number.units),
            2 => set_all(&mut |number| rng.i128(least..=most) * number.one()),
            // From so few values, ties come in every order.
            3..=5 => {
                let (base, spread) = (pick(rng, &[0, 0, 1, least, own.whole()]), rng.i128(1..=3));
                set_all(&mut |number| (base + rng.i128(0..=spread)) * number.one());
            }
            6 => {
                let shift = rng.i128(-self.magnitude()..=self.magnitude()) / pick(rng, &[1, 4]);
                set_all(&mut |number| number.units + shift * number.one());
            }
            7 => {
                let mut values =
                    Vec::from_iter(numbers.iter().map(|number| (number.units, number.one())));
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
            13 => numbers[at].units = pick(rng, &[least, most, 1, 2]) * own.one(),
            14 => {
                let bound = pick(rng, &[power, power - 1, power + 1, self.largest()]);
                numbers[at].units = bound * own.one() * pick(rng, &[1, 1, -1]);
            }
            _ => numbers[at].units = Self::with_other_digits(rng, own.units),
        }
        for number in numbers {
            let largest = (self.largest() * number.one()).min(i64::MAX.into());
            number.units = number.units.clamp(-largest, largest);
        }
    }

    pub fn edit_text(&self, rng: &mut Rng, text: &mut Vec<char>) {
        if self.alphabet.is_empty() {
            return;
        }
        let longest = self.longest_text;
        let most = pick(
            rng,
            &[
                longest / 2,
                longest,
                longest,
                longest * 3 / 2,
                longest * 3 / 2,
                longest * 3,
                longest * 8,
            ],
        );
        let length = rng.usize(most / 2..=most).max(1);
        let (at, fresh) = (rng.usize(..=text.len()), pick(rng, &self.alphabet));
        let own = text.get(at).copied().unwrap_or(fresh);
        match rng.u8(..13) {
            0 => text.truncate(pick(rng, &[0, 1, at])),
            1 => *text = vec![own; pick(rng, &[1, 2, length])],
            2 => text.insert(at, own),
            3 | 4 => text.insert(pick(rng, &[0, at, text.len()]), fresh),
            5 => text.reverse(),
            6 => text
                .iter_mut()
                .filter(|_| rng.bool())
                .for_each(|c| *c = c.to_ascii_uppercase()),
            7 => *text = text.iter().copied().cycle().take(length).collect(),
            8 => text
                .iter_mut()
                .filter(|c| **c == own)
                .for_each(|c| *c = fresh),
            9 => text.resize_with(length, || pick(rng, &self.alphabet)),
            _ => *text = (0..length).map(|_| pick(rng, &self.alphabet)).collect(),
        }
    }
}

/// Redraws cells with the marks of the rows nearby, which are likely to be of the same board.
pub fn edit_rows(rng: &mut Rng, rows: &mut [&mut Vec<char>]) {
    let at = rng.usize(..rows.len());
    let nearby = at.saturating_sub(rng.usize(..3))..(at + 1 + rng.usize(..3)).min(rows.len());
    let marks = BTreeSet::from_iter(
        rows[nearby.clone()]
            .iter()
            .flat_map(|row| row.iter().copied()),
    );
    let marks = Vec::from_iter(marks);
    let (column, mark) = (rng.usize(..rows[at].len()), pick(rng, &marks));
    match rng.u8(..4) {
        0 => rows[at][column] = mark,
        1 => rows[at].fill(mark),
        2 => rng.shuffle(rows[at]),
        _ => rows[nearby]
            .iter_mut()
            .flat_map(|row| row.iter_mut())
            .for_each(|cell| *cell = pick(rng, &marks)),
    }
}
