//! Makes new inputs by mutating a problem's own inputs. A mutation keeps the input format, and does
//! not change numbers that say how many items follow.

use super::edits::{DistanceFromCases, InputValueRanges, edit_rows};
use super::parts::{InputNumber, InputParser, InputPart, ParsedInput, render};
use super::shape::tokens;
use super::smaller;
use fastrand::Rng;
use std::ops::Range;

/// The number of attempts to make one input. An attempt fails if it breaks the input format or
/// changes nothing.
pub const MAX_ATTEMPTS: usize = 20;

/// Limits the total size of the candidates that one round of shrinking checks. Nearly all
/// candidates may break the input format, and each check reads a whole candidate.
const MAX_BYTES_CHECKED: usize = 1 << 20;

/// Returns the number of candidates that one round of shrinking checks.
pub fn max_candidates(input: &str) -> usize {
    (MAX_BYTES_CHECKED / input.len().max(1)).max(64)
}

/// Mutates and shrinks inputs, guided by what the problem's own inputs have in common.
pub trait Mutator: Send + Sync {
    /// Returns the index of an original input and a new input made from it, or `None` if every
    /// attempt fails. The same seed always gives the same result.
    fn mutate(&self, seed: u64) -> Option<(usize, String)>;

    fn distance(&self, input: &str) -> DistanceFromCases;

    /// Returns smaller inputs that keep the input format. Their values are no more unusual than
    /// those of `input`, as measured by `distance`.
    fn smaller(&self, input: &str) -> Box<dyn Iterator<Item = String> + Send + '_>;
}

/// The mutator for inputs that are plain text.
pub struct InputMutator {
    originals: Vec<ParsedInput>,
    parser: InputParser,
    values: InputValueRanges,
}

fn is_variable(part: &InputPart) -> bool {
    !matches!(part, InputPart::Fixed(_))
}

/// Returns simpler replacements for one number or one line of text, with the largest changes first.
/// A number keeps its sign.
pub fn simpler(part: &InputPart) -> Vec<InputPart> {
    match part {
        InputPart::Number(number) => {
            let (units, sign) = (number.units, number.units.signum() * number.one());
            let digits = units.abs().to_string();
            let without_digit = (0..digits.len()).filter_map(|at| {
                let shorter: i128 = [&digits[..at], &digits[at + 1..]].concat().parse().ok()?;
                Some(shorter * units.signum())
            });
            let nearer = smaller::toward_zero(units).take(8);
            let small = [sign, 2 * sign, number.whole() * number.one()];
            let all = small.into_iter().chain(without_digit).chain(nearer);
            let simpler = all.filter(|other| (1..units.abs()).contains(&other.abs()));
            simpler
                .map(|units| InputPart::Number(InputNumber { units, ..*number }))
                .collect()
        }
        InputPart::Text(chars) => {
            let cuts = smaller::removal_ranges(chars.len()).filter(|cut| cut.len() < chars.len());
            let without = |cut: Range<usize>| [&chars[..cut.start], &chars[cut.end..]].concat();
            cuts.take(100).map(without).map(InputPart::Text).collect()
        }
        InputPart::Fixed(_) | InputPart::Row(_) => Vec::new(),
    }
}

impl InputMutator {
    /// Returns `None` if the inputs have nothing that can be varied.
    pub fn new(inputs: &[String]) -> Option<Self> {
        let parser = InputParser::new(&Vec::from_iter(inputs.iter().map(|input| tokens(input))));
        let originals: Vec<ParsedInput> = inputs.iter().map(|input| parser.parse(input)).collect();
        let can_vary = originals.iter().flatten().flatten().any(is_variable);
        can_vary.then(|| Self {
            values: InputValueRanges::new(&originals),
            originals,
            parser,
        })
    }

    /// Makes one random edit. Returns `None` if no line has anything to vary.
    fn edit(&self, rng: &mut Rng, parts: &mut ParsedInput) -> Option<()> {
        let lines = (0..parts.len()).filter(|&at| parts[at].iter().any(is_variable));
        let at = rng.choice(Vec::from_iter(lines))?;
        match &mut parts[at][..] {
            [InputPart::Text(text)] => self.values.edit_text(rng, text),
            [InputPart::Row(_)] => {
                let rows = parts.iter_mut().flatten().filter_map(|part| match part {
                    InputPart::Row(row) => Some(row),
                    _ => None,
                });
                edit_rows(rng, &mut Vec::from_iter(rows));
            }
            _ => {
                let lines = if rng.bool() {
                    &mut parts[at..=at]
                } else {
                    parts
                };
                let numbers = lines.iter_mut().flatten().filter_map(|part| match part {
                    InputPart::Number(number) => Some(number),
                    _ => None,
                });
                self.values.edit_numbers(rng, &mut Vec::from_iter(numbers));
            }
        }
        Some(())
    }
}

impl Mutator for InputMutator {
    fn mutate(&self, seed: u64) -> Option<(usize, String)> {
        let mut rng = Rng::with_seed(seed);
        (0..MAX_ATTEMPTS).find_map(|_| {
            let original = rng.usize(..self.originals.len());
            let mut parts = self.originals[original].clone();
            for _ in 0..rng.choice([1, 1, 2, 2, 3, 4])? {
                self.edit(&mut rng, &mut parts)?;
            }
            let input = render(&parts);
            (!self.originals.contains(&parts) && self.parser.shape.matches(&input))
                .then_some((original, input))
        })
    }

    fn distance(&self, input: &str) -> DistanceFromCases {
        self.values.distance(&self.parser.parse(input))
    }

    fn smaller(&self, input: &str) -> Box<dyn Iterator<Item = String> + Send + '_> {
        let (parts, lines, distance) = (
            self.parser.parse(input),
            tokens(input),
            self.distance(input),
        );
        let limit = max_candidates(input);
        let is_text = |part: &InputPart| matches!(part, InputPart::Text(_) | InputPart::Row(_));
        let has_text = parts.iter().flatten().any(is_text);
        let may_cut = self.parser.shape.knows_counts(&lines) && (!has_text || lines.len() > 1);
        let shorter = may_cut.then(|| smaller::shorter(input.as_bytes()).take(limit));
        let shorter = shorter.into_iter().flatten().flat_map(String::from_utf8);
        let simplified = smaller::positions(&parts).flat_map(move |(line, at)| {
            let with = |part| {
                let mut changed = parts.clone();
                changed[line][at] = part;
                render(&changed)
            };
            Vec::from_iter(simpler(&parts[line][at]).into_iter().map(with))
        });
        Box::new(shorter.chain(simplified.take(limit)).filter(move |input| {
            !input.trim().is_empty()
                && self.parser.shape.matches(input)
                && self.distance(input) <= distance
        }))
    }
}
