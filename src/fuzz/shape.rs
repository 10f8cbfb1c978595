//! Infers the input format that all of a problem's inputs share. The inferred rules are a partial
//! substitute for a validator.

use std::cmp::Ordering;

/// Rules about individual lines are inferred for at most this many lines.
const MAX_LINES_WITH_RULES: usize = 8;
/// The maximum number of tokens in a header. A header is a line whose numbers say how many items
/// follow.
const MAX_HEADER_TOKENS: usize = 4;

/// An input as the whitespace-separated tokens of each line.
pub type Tokens<'a> = Vec<Vec<&'a str>>;

pub fn tokens(input: &str) -> Tokens<'_> {
    let lines = input.lines();
    lines.map(|l| l.split_whitespace().collect()).collect()
}

/// Parses a number. Words such as `inf` and `NaN` are not numbers here.
fn value(token: &str) -> Option<f64> {
    let has_digit = token.contains(|c: char| c.is_ascii_digit());
    token.parse().ok().filter(|_| has_digit)
}

pub fn is_numeric(line: &[&str]) -> bool {
    line.iter().all(|token| value(token).is_some())
}

/// Returns, for each token, whether it is a number.
fn pattern(line: &[&str]) -> Vec<bool> {
    line.iter().map(|token| value(token).is_some()).collect()
}

fn width(line: &[&str]) -> usize {
    line.iter().map(|token| token.chars().count()).sum()
}

fn count_at(lines: &[Vec<&str>], line: usize, index: usize) -> Option<usize> {
    lines.get(line)?.get(index)?.parse().ok()
}

/// Returns the numbers in each pair of brackets that holds nothing but numbers and commas.
fn bracketed_lists(lines: &[Vec<&str>]) -> Vec<Vec<f64>> {
    let text = lines.concat().concat();
    let insides = text
        .split(['[', '(', '{'])
        .skip(1)
        .filter_map(|rest| rest.split_once([']', ')', '}']));
    insides
        .filter_map(|(list, _)| list.split_terminator(',').map(value).collect())
        .collect()
}

/// What a number in a header counts.
#[derive(Clone, Copy)]
enum InputCountKind {
    /// The number counts the remaining tokens of the same line.
    RestOfLine,
    /// The number counts the tokens on each of the next lines. The field says how many such lines
    /// there are.
    Values(usize),
    /// The number counts the characters of the next line.
    Characters,
    /// The number counts the items that follow. The field is the number of lines in each item.
    Items(usize),
}

impl InputCountKind {
    const ALL: [Self; 6] = [
        Self::RestOfLine,
        Self::Values(1),
        Self::Values(2),
        Self::Characters,
        Self::Items(1),
        Self::Items(2),
    ];

    /// Checks whether the token at `index` in the first line is a correct count of this kind. If
    /// so, returns the number of lines that the first line and the counted data occupy together.
    fn span(self, lines: &[Vec<&str>], index: usize) -> Option<usize> {
        let count = count_at(lines, 0, index)?;
        let has_count = |row: &Vec<&str>| row.len() == count;
        let (span, is_right) = match self {
            Self::RestOfLine => (1, lines[0].len() == index + 1 + count),
            Self::Values(rows) => (1 + rows, lines.get(1..=rows)?.iter().all(has_count)),
            Self::Characters => (2, lines.get(1)?.len() == 1 && width(&lines[1]) == count),
            Self::Items(rows) => (count.checked_mul(rows)?.checked_add(1)?, true),
        };
        (is_right && span <= lines.len()).then_some(span)
    }
}

/// A property that an input may have.
enum InputFormatRule {
    /// The input has exactly this many lines.
    Lines(usize),
    /// The line at this index has numbers and words in this order, where `true` means a number.
    Pattern(usize, Vec<bool>),
    /// The line at this index has only numbers.
    Numeric(usize),
    /// The line at this index is strictly sorted in this order.
    Sorted(usize, Ordering),
    /// The numbers of every list in brackets, such as `[1, 5, 9]`, are strictly sorted in this order.
    SortedLists(Ordering),
    /// All lines from this index onwards have the same number of tokens.
    EqualLengths(usize),
    /// The token at this index in the first line counts the data that follows. With
    /// `InputCountKind::Items`, the items must reach the end of the input.
    Header(usize, InputCountKind),
    /// The first number of the input is the number of tests. In the first line of each test, the
    /// token at this index counts that test's data.
    Tests(usize, InputCountKind),
}

impl InputFormatRule {
    fn holds(&self, lines: &[Vec<&str>]) -> bool {
        match self {
            Self::Lines(count) => lines.len() == *count,
            Self::Pattern(at, kinds) => lines.get(*at).is_some_and(|line| {
                pattern(line) == *kinds || line.is_empty() && !kinds.contains(&true)
            }),
            Self::Numeric(at) => lines
                .get(*at)
                .is_some_and(|l| !l.is_empty() && is_numeric(l)),
            Self::Sorted(at, order) => lines.get(*at).is_some_and(|line| {
                let compare = |a, b| Some(value(a)?.total_cmp(&value(b)?));
                line.is_sorted_by(|&a, &b| compare(a, b) == Some(*order))
            }),
            Self::SortedLists(order) => bracketed_lists(lines)
                .iter()
                .all(|list| list.is_sorted_by(|a, b| a.total_cmp(b) == *order)),
            Self::EqualLengths(from) => lines
                .iter()
                .skip(*from)
                .all(|l| l.len() == lines[*from].len()),
            Self::Header(index, kind @ InputCountKind::Items(_)) => {
                kind.span(lines, *index) == Some(lines.len())
            }
            Self::Header(index, kind) => kind.span(lines, *index).is_some(),
            Self::Tests(index, kind) => {
                let skip_test = |at, _| Some(at + kind.span(&lines[at..], *index)?);
                count_at(lines, 0, 0).and_then(|tests| (0..tests).try_fold(1, skip_test))
                    == Some(lines.len())
            }
        }
    }
}

/// The rules that hold for every one of a problem's inputs.
pub struct InferredInputFormat {
    rules: Vec<InputFormatRule>,
    /// True if there are several inputs and they differ only in the values of their numbers. No
    /// number can then be a count of the items that follow.
    is_fixed: bool,
}

impl InferredInputFormat {
    pub fn new(inputs: &[Tokens]) -> Self {
        let first = inputs.first().cloned().unwrap_or_default();
        // One or two inputs share many properties by chance, and too many rules leave nothing to
        // vary.
        let has_enough = inputs.len() >= 3;
        let mut rules = vec![InputFormatRule::Lines(first.len())];
        if inputs.iter().any(|lines| lines.len() > 2) {
            rules.extend([
                InputFormatRule::EqualLengths(0),
                InputFormatRule::EqualLengths(1),
            ]);
        }
        for (at, line) in first.iter().enumerate().take(MAX_LINES_WITH_RULES) {
            rules.push(InputFormatRule::Numeric(at));
            if has_enough || pattern(line).contains(&true) {
                rules.push(InputFormatRule::Pattern(at, pattern(line)));
            }
            let has_list = |lines: &Tokens| lines.get(at).is_some_and(|line| line.len() > 2);
            if has_enough && inputs.iter().any(has_list) {
                rules.push(InputFormatRule::Sorted(at, Ordering::Less));
                rules.push(InputFormatRule::Sorted(at, Ordering::Greater));
            }
        }
        let has_long_list =
            |lines: &Tokens| bracketed_lists(lines).iter().any(|list| list.len() > 2);
        if has_enough && inputs.iter().any(has_long_list) {
            rules.extend([Ordering::Less, Ordering::Greater].map(InputFormatRule::SortedLists));
        }
        for index in 0..MAX_HEADER_TOKENS {
            for kind in InputCountKind::ALL {
                rules.extend([
                    InputFormatRule::Header(index, kind),
                    InputFormatRule::Tests(index, kind),
                ]);
            }
        }
        rules.retain(|rule| inputs.iter().all(|lines| rule.holds(lines)));
        let patterns = |lines: &Tokens| Vec::from_iter(lines.iter().map(|line| pattern(line)));
        let are_alike = inputs.iter().all(|l| patterns(l) == patterns(&first));
        let is_fixed = has_enough && are_alike && first.iter().all(|line| is_numeric(line));
        Self { rules, is_fixed }
    }

    /// Returns whether `input` follows every rule.
    pub fn matches(&self, input: &str) -> bool {
        let lines = tokens(input);
        self.rules.iter().all(|rule| rule.holds(&lines))
    }

    /// Returns whether the token at `index` in the line at index `at` looks like a count of the
    /// items that follow, even if no rule says what it counts.
    pub fn may_be_count(&self, lines: &[Vec<&str>], at: usize, index: usize) -> bool {
        let (Some(count), Some(next)) = (count_at(lines, at, index), lines.get(at + 1)) else {
            return false;
        };
        let line = &lines[at];
        if self.is_fixed || line.len() > MAX_HEADER_TOKENS || !is_numeric(line) {
            return false;
        }
        let could_count_lines = line.len() == 1 && (1..lines.len() - at).contains(&count);
        if pattern(next) == pattern(line) {
            return at == 0 && could_count_lines;
        }
        let below = lines[at + 1..].iter();
        let alike = below.take_while(|row| row.len() == next.len());
        could_count_lines
            || count == next.len()
            || next.len() == 1 && count == width(next)
            || count == alike.count()
    }

    /// Returns whether the rules explain every count, so that lines and tokens can be removed
    /// safely.
    pub fn knows_counts(&self, lines: &[Vec<&str>]) -> bool {
        let has = |is_kind: fn(&InputFormatRule) -> bool| self.rules.iter().any(is_kind);
        if has(|rule| matches!(rule, InputFormatRule::Tests(..))) {
            return true;
        }
        let from = usize::from(has(|rule| matches!(rule, InputFormatRule::Header(..))));
        let has_count =
            |at| (0..MAX_HEADER_TOKENS).any(|index| self.may_be_count(lines, at, index));
        !(from..lines.len()).any(has_count)
    }
}
