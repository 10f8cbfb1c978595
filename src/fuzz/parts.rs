//! Parses an input into the parts that a mutation may change and those that it must keep.

use super::shape::{InferredInputFormat, Tokens, is_numeric, tokens};
use crate::compare::numbers;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

/// A decimal number that remembers how it was written, so that a new value is written the same way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InputNumber {
    /// The value in units of its last digit, so `1.50` is 150.
    pub units: i128,
    pub decimals: u32,
    /// The width to which the number is padded with leading zeros, or 0 if it has no leading zeros.
    pub padded_to: usize,
}

impl InputNumber {
    /// Returns `None` unless the number would be written back exactly as `text`.
    pub fn parse(text: &str) -> Option<Self> {
        let decimals = text.split_once('.').map_or(0, |(_, digits)| digits.len());
        let is_padded = text.starts_with('0') && decimals == 0;
        let number = Self {
            units: text.replace('.', "").parse::<i64>().ok()?.into(),
            decimals: Some(decimals as u32).filter(|&decimals| decimals <= 12)?,
            padded_to: if is_padded { text.len() } else { 0 },
        };
        (number.to_string() == text).then_some(number)
    }

    /// Returns the value of `units` that represents 1, such as 100 for a number with two decimals.
    pub fn one(self) -> i128 {
        10i128.pow(self.decimals)
    }

    /// Returns the integer part.
    pub fn whole(self) -> i128 {
        self.units / self.one()
    }
}

impl Display for InputNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.units < 0 { "-" } else { "" };
        write!(f, "{sign}{:01$}", self.whole().abs(), self.padded_to)?;
        let fraction = self.units.abs() % self.one();
        match self.decimals as usize {
            0 => Ok(()),
            decimals => write!(f, ".{fraction:0decimals$}"),
        }
    }
}

/// A piece of one line of an input.
#[derive(Clone, Debug, PartialEq)]
pub enum InputPart {
    /// Text that must not change, such as a separator, a command or a count.
    Fixed(String),
    Number(InputNumber),
    /// A line of free text.
    Text(Vec<char>),
    /// A line whose length must not change, such as a row of a grid.
    Row(Vec<char>),
}

/// A parsed input: a list of lines, where each line is a list of `InputPart` values.
pub type ParsedInput = Vec<Vec<InputPart>>;

pub fn render(parts: &ParsedInput) -> String {
    let mut input = String::new();
    for line in parts {
        for part in line {
            match part {
                InputPart::Fixed(text) => input += text,
                InputPart::Number(number) => input += &number.to_string(),
                InputPart::Text(chars) | InputPart::Row(chars) => input.extend(chars),
            }
        }
        input.push('\n');
    }
    input
}

/// Returns the word that a line starts with, if any.
fn keyword<'a>(line: &[&'a str]) -> Option<&'a str> {
    let mut words = line.first()?.split(|c| !is_word_char(c));
    words.next().filter(|word| !word.is_empty())
}

fn is_word_char(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

/// Splits inputs into `InputPart` values, using the input format that it has inferred from the
/// problem's cases.
pub struct InputParser {
    pub shape: InferredInputFormat,
    /// The indexes of the lines that contain non-numeric text in at least one input. The set is
    /// empty unless all inputs have the same number of lines.
    text_lines: BTreeSet<usize>,
    /// Words that start several lines, as the names of commands and functions do.
    keywords: BTreeSet<String>,
}

impl InputParser {
    pub fn new(inputs: &[Tokens]) -> Self {
        let mut starts: BTreeMap<&str, (usize, bool)> = BTreeMap::new();
        for line in inputs.iter().flatten() {
            if let Some(word) = keyword(line) {
                let (count, has_number) = starts.entry(word).or_default();
                *count += 1;
                *has_number |= line.iter().any(|token| numbers(token).next().is_some());
            }
        }
        starts.retain(|_, (count, _)| *count > 1);
        let has_commands = starts.values().any(|&(_, has_number)| has_number);
        let keywords = starts.into_keys().filter(|_| has_commands);
        let mut text_lines = BTreeSet::new();
        if inputs.iter().all(|lines| lines.len() == inputs[0].len()) {
            for lines in inputs {
                text_lines.extend((0..lines.len()).filter(|&at| !is_numeric(&lines[at])));
            }
        }
        Self {
            shape: InferredInputFormat::new(inputs),
            text_lines,
            keywords: keywords.map(String::from).collect(),
        }
    }

    /// Returns whether the line at index `at` looks like a row of a grid. The signs are that a
    /// neighbouring line has the same width, and that an earlier line gives that width as a number.
    fn is_row(&self, lines: &Tokens, at: usize) -> bool {
        let width = |at: usize| match lines.get(at)?[..] {
            [row] => Some(row.chars().count()),
            _ => None,
        };
        let Some(own) = width(at) else { return false };
        let neighbours = [at.wrapping_sub(1), at + 1];
        let is_in_block = own > 1 && neighbours.iter().any(|&other| width(other) == Some(own));
        let mut above = (0..at).rev().take(own * 2 + 1);
        let header = above.find(|&other| width(other) != Some(own));
        let is_counted = header.is_some_and(|header| lines[header].contains(&&*own.to_string()));
        let is_digits = lines[at][0].bytes().all(|byte| byte.is_ascii_digit());
        match is_numeric(&lines[at]) {
            true => is_in_block && is_counted && is_digits,
            false => is_in_block || is_counted,
        }
    }

    /// Splits `text`, the line at index `at`, into numbers and the fixed text between them. A
    /// number also stays fixed if it may count the items that follow, or if it is part of a name.
    fn with_numbers(&self, text: &str, lines: &Tokens, at: usize) -> Vec<InputPart> {
        let (mut parts, mut rest) = (Vec::new(), text);
        for (index, found) in numbers(text).enumerate() {
            let (before, after) = rest.split_once(found).unwrap_or_default();
            let is_in_name = before.ends_with(is_word_char);
            let is_free = !is_in_name && !self.shape.may_be_count(lines, at, index);
            let number = InputNumber::parse(found).filter(|_| is_free);
            parts.push(InputPart::Fixed(before.into()));
            parts.push(number.map_or_else(|| InputPart::Fixed(found.into()), InputPart::Number));
            rest = after;
        }
        parts.push(InputPart::Fixed(rest.into()));
        parts
    }

    pub fn parse(&self, input: &str) -> ParsedInput {
        let lines = tokens(input);
        let line = |(at, text): (usize, &str)| {
            let is_command = keyword(&lines[at]).is_some_and(|word| self.keywords.contains(word));
            if is_command {
                self.with_numbers(text, &lines, at)
            } else if self.is_row(&lines, at) {
                vec![InputPart::Row(text.trim().chars().collect())]
            } else if is_numeric(&lines[at]) && !self.text_lines.contains(&at) {
                self.with_numbers(text, &lines, at)
            } else {
                vec![InputPart::Text(text.chars().collect())]
            }
        };
        input.lines().enumerate().map(line).collect()
    }
}
