//! An input as the parts that may be varied, and those that must stay.

use super::shape::{Shape, Tokens, is_numeric, tokens};
use crate::compare::numbers;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

/// A decimal number that keeps its way of being written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    /// In units of its last digit.
    pub units: i128,
    pub decimals: u32,
    /// Where it has leading zeros, its length.
    padded_to: usize,
}

impl Number {
    fn parse(text: &str) -> Option<Self> {
        let decimals = text
            .split_once('.')
            .map_or(0, |(_, fraction)| fraction.len());
        let is_padded = text.starts_with('0') && decimals == 0;
        let number = Self {
            units: text.replace('.', "").parse::<i64>().ok()?.into(),
            decimals: Some(decimals as u32).filter(|&decimals| decimals <= 12)?,
            padded_to: if is_padded { text.len() } else { 0 },
        };
        (number.to_string() == text).then_some(number)
    }

    pub fn one(self) -> i128 {
        10i128.pow(self.decimals)
    }

    pub fn whole(self) -> i128 {
        self.units / self.one()
    }
}

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.units < 0 { "-" } else { "" };
        write!(f, "{sign}{:01$}", self.whole().abs(), self.padded_to)?;
        match self.decimals {
            0 => Ok(()),
            decimals => write!(
                f,
                ".{:01$}",
                self.units.abs() % self.one(),
                decimals as usize
            ),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Fixed(String),
    Number(Number),
    /// A line of free text.
    Text(Vec<char>),
    /// A line whose length is given, as a board's rows are.
    Row(Vec<char>),
}

/// The parts of each line.
pub type Parts = Vec<Vec<Part>>;

pub fn render(parts: &Parts) -> String {
    let mut input = String::new();
    for line in parts {
        for part in line {
            match part {
                Part::Fixed(text) => input += text,
                Part::Number(number) => input += &number.to_string(),
                Part::Text(chars) | Part::Row(chars) => input.extend(chars),
            }
        }
        input.push('\n');
    }
    input
}

fn keyword<'a>(line: &[&'a str]) -> Option<&'a str> {
    let word = line
        .first()?
        .split(|c: char| !c.is_alphabetic() && c != '_')
        .next();
    word.filter(|word| !word.is_empty())
}

/// Divides inputs into parts, by what the problem's cases show of them.
pub struct Reader {
    pub shape: Shape,
    /// Where all inputs have the same lines: those that hold text in any of them.
    text_lines: BTreeSet<usize>,
    /// Words that start several lines, as commands and calls do.
    keywords: BTreeSet<String>,
}

impl Reader {
    pub fn of(inputs: &[Tokens]) -> Self {
        let mut starts: BTreeMap<&str, (usize, bool)> = BTreeMap::new();
        for line in inputs.iter().flatten() {
            if let Some(word) = keyword(line) {
                let (count, has_number) = starts.entry(word).or_default();
                *count += 1;
                *has_number |= line.iter().any(|token| numbers(token).next().is_some());
            }
        }
        let repeated = starts.values().filter(|&&(count, _)| count > 1);
        let has_commands = repeated.clone().any(|&(_, has_number)| has_number);
        let keywords = starts
            .iter()
            .filter(|(_, (count, _))| has_commands && *count > 1);
        let same_lines = inputs.iter().all(|lines| lines.len() == inputs[0].len());
        let lines = inputs
            .iter()
            .filter(|_| same_lines)
            .flat_map(|lines| lines.iter().enumerate());
        Self {
            shape: Shape::of(inputs),
            text_lines: lines
                .filter(|(_, line)| !is_numeric(line))
                .map(|(at, _)| at)
                .collect(),
            keywords: keywords.map(|(word, _)| word.to_string()).collect(),
        }
    }

    fn is_row(&self, lines: &Tokens, at: usize) -> bool {
        let width = |at: usize| match lines.get(at)?[..] {
            [row] => Some(row.chars().count()),
            _ => None,
        };
        let Some(own) = width(at) else {
            return false;
        };
        let neighbours = [at.wrapping_sub(1), at + 1];
        let is_in_block = own > 1 && neighbours.iter().any(|&other| width(other) == Some(own));
        let header = (0..at)
            .rev()
            .take(own * 2 + 1)
            .find(|&other| width(other) != Some(own));
        let is_counted = header.is_some_and(|header| lines[header].contains(&&*own.to_string()));
        match is_numeric(&lines[at]) {
            true => {
                is_in_block && is_counted && lines[at][0].bytes().all(|byte| byte.is_ascii_digit())
            }
            false => is_in_block || is_counted,
        }
    }

    fn with_numbers(&self, text: &str, lines: &Tokens, at: usize) -> Vec<Part> {
        let (mut parts, mut rest) = (Vec::new(), text);
        for (index, found) in numbers(text).enumerate() {
            let (before, after) = rest.split_once(found).unwrap_or_default();
            let is_in_name = before.ends_with(|c: char| c.is_alphabetic() || c == '_');
            let is_free = !is_in_name && !self.shape.may_be_count(lines, at, index);
            let number = Number::parse(found).filter(|_| is_free);
            parts.push(Part::Fixed(before.into()));
            parts.push(number.map_or_else(|| Part::Fixed(found.into()), Part::Number));
            rest = after;
        }
        parts.push(Part::Fixed(rest.into()));
        parts
    }

    pub fn parts(&self, input: &str) -> Parts {
        let lines = tokens(input);
        let line = |(at, text): (usize, &str)| {
            let is_command = keyword(&lines[at]).is_some_and(|word| self.keywords.contains(word));
            if is_command {
                self.with_numbers(text, &lines, at)
            } else if self.is_row(&lines, at) {
                vec![Part::Row(text.trim().chars().collect())]
            } else if is_numeric(&lines[at]) && !self.text_lines.contains(&at) {
                self.with_numbers(text, &lines, at)
            } else {
                vec![Part::Text(text.chars().collect())]
            }
        };
        input.lines().enumerate().map(line).collect()
    }
}
