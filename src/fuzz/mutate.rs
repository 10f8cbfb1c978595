//! Makes new inputs from a problem's own, keeping their shape and their counts.

use super::edits::{Reach, Values, edit_rows};
use super::parts::{Part, Parts, Reader, render};
use super::shape::tokens;
use super::smaller;
use fastrand::Rng;

/// Draws for one input, since a draw may break the shape or change nothing.
const MAX_DRAWS: usize = 20;

/// The shape may refuse nearly all smaller inputs, and each refusal reads the whole of one.
const MAX_BYTES_WEIGHED: usize = 1 << 20;

pub struct Mutator {
    originals: Vec<Parts>,
    reader: Reader,
    values: Values,
}

fn is_variable(part: &Part) -> bool {
    !matches!(part, Part::Fixed(_))
}

/// The simpler values for one part, the boldest first. A number keeps its sign.
fn simpler(part: &Part) -> Vec<Part> {
    match part {
        Part::Number(number) => {
            let (units, sign) = (number.units, number.units.signum() * number.one());
            let digits = units.abs().to_string();
            let without_digit = (0..digits.len()).filter_map(|at| {
                let shorter: i128 = [&digits[..at], &digits[at + 1..]].concat().parse().ok()?;
                Some(shorter * units.signum())
            });
            let steps = std::iter::successors(Some(units / 2), |step| Some(step / 2));
            let nearer = steps
                .take_while(|&step| step != 0)
                .take(8)
                .map(|step| units - step);
            let all = [sign, 2 * sign, number.whole() * number.one()]
                .into_iter()
                .chain(without_digit)
                .chain(nearer);
            let with_units = |units| {
                let mut number = *number;
                number.units = units;
                Part::Number(number)
            };
            all.filter(|other| (1..units.abs()).contains(&other.abs()))
                .map(with_units)
                .collect()
        }
        Part::Text(chars) => {
            let cuts = smaller::pieces(chars.len()).filter(|cut| cut.len() < chars.len());
            let without = |cut: std::ops::Range<usize>| {
                Part::Text([&chars[..cut.start], &chars[cut.end..]].concat())
            };
            cuts.take(100).map(without).collect()
        }
        Part::Fixed(_) | Part::Row(_) => Vec::new(),
    }
}

impl Mutator {
    /// Nothing where the inputs have nothing to vary.
    pub fn new(inputs: &[String]) -> Option<Self> {
        let reader = Reader::of(&Vec::from_iter(inputs.iter().map(|input| tokens(input))));
        let originals: Vec<Parts> = inputs.iter().map(|input| reader.parts(input)).collect();
        originals
            .iter()
            .flatten()
            .flatten()
            .any(is_variable)
            .then(|| Self {
                values: Values::of(&originals),
                originals,
                reader,
            })
    }

    fn edit(&self, rng: &mut Rng, parts: &mut Parts) -> Option<()> {
        let lines = (0..parts.len()).filter(|&at| parts[at].iter().any(is_variable));
        let at = rng.choice(Vec::from_iter(lines))?;
        match &mut parts[at][..] {
            [Part::Text(text)] => self.values.edit_text(rng, text),
            [Part::Row(_)] => {
                let rows = parts.iter_mut().flatten().filter_map(|part| match part {
                    Part::Row(row) => Some(row),
                    _ => None,
                });
                edit_rows(rng, &mut Vec::from_iter(rows));
            }
            _ => {
                let scope = if rng.bool() {
                    at..at + 1
                } else {
                    0..parts.len()
                };
                let numbers = parts[scope]
                    .iter_mut()
                    .flatten()
                    .filter_map(|part| match part {
                        Part::Number(number) => Some(number),
                        _ => None,
                    });
                self.values.edit_numbers(rng, &mut Vec::from_iter(numbers));
            }
        }
        Some(())
    }

    /// A new input, and the index of the one that it was made from. One seed gives one result.
    pub fn mutate(&self, seed: u64) -> Option<(usize, String)> {
        let mut rng = Rng::with_seed(seed);
        (0..MAX_DRAWS).find_map(|_| {
            let original = rng.usize(..self.originals.len());
            let mut parts = self.originals[original].clone();
            for _ in 0..rng.choice([1, 1, 2, 2, 3, 4])? {
                self.edit(&mut rng, &mut parts)?;
            }
            let input = render(&parts);
            (!self.originals.contains(&parts) && self.reader.shape.admits(&input))
                .then_some((original, input))
        })
    }

    pub fn reach(&self, input: &str) -> Reach {
        self.values.reach(&self.reader.parts(input))
    }

    /// Smaller inputs that have the shape too, and go no farther from the cases.
    pub fn smaller(&self, input: &str) -> impl Iterator<Item = String> + Send + use<'_> {
        let (parts, lines, reach) = (self.reader.parts(input), tokens(input), self.reach(input));
        let most = (MAX_BYTES_WEIGHED / input.len().max(1)).max(64);
        let has_text = parts
            .iter()
            .flatten()
            .any(|part| matches!(part, Part::Text(_) | Part::Row(_)));
        let may_cut = self.reader.shape.knows_counts(&lines) && (!has_text || lines.len() > 1);
        let shorter = may_cut
            .then(|| smaller::shorter(input.as_bytes()))
            .into_iter()
            .flatten();
        let places = parts
            .iter()
            .enumerate()
            .flat_map(|(line, parts)| (0..parts.len()).map(move |at| (line, at)));
        let places = Vec::from_iter(places).into_iter();
        let simplified = places.flat_map(move |(line, at)| {
            let with = |part| {
                let mut changed = parts.clone();
                changed[line][at] = part;
                render(&changed)
            };
            Vec::from_iter(simpler(&parts[line][at]).into_iter().map(with))
        });
        let all = shorter
            .take(most)
            .filter_map(|bytes| String::from_utf8(bytes).ok())
            .chain(simplified.take(most));
        all.filter(move |input| {
            !input.trim().is_empty()
                && self.reader.shape.admits(input)
                && self.reach(input) <= reach
        })
    }
}
