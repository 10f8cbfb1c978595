//! What all of a problem's inputs have in common. It stands in for a validator, as far as it can.

use std::cmp::Ordering;

/// Rules about single lines are looked for among this many.
const LINES_STUDIED: usize = 8;
const LONGEST_HEADER: usize = 4;

pub type Tokens<'a> = Vec<Vec<&'a str>>;

pub fn tokens(input: &str) -> Tokens<'_> {
    input
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect()
}

fn value(token: &str) -> Option<f64> {
    token
        .parse()
        .ok()
        .filter(|_| token.contains(|c: char| c.is_ascii_digit()))
}

pub fn is_numeric(line: &[&str]) -> bool {
    line.iter().all(|token| value(token).is_some())
}

/// For each token, whether it is a number.
fn outline(line: &[&str]) -> Vec<bool> {
    line.iter().map(|token| value(token).is_some()).collect()
}

fn width(line: &[&str]) -> usize {
    line.iter().map(|token| token.chars().count()).sum()
}

fn count_at(lines: &[Vec<&str>], line: usize, index: usize) -> Option<usize> {
    lines.get(line)?.get(index)?.parse().ok()
}

/// What a number in a header counts.
#[derive(Clone, Copy)]
enum Counted {
    RestOfLine,
    /// The values on each of so many lines.
    Values(usize),
    Characters,
    /// Items of so many lines each.
    Items(usize),
}

impl Counted {
    const ALL: [Self; 6] = [
        Self::RestOfLine,
        Self::Values(1),
        Self::Values(2),
        Self::Characters,
        Self::Items(1),
        Self::Items(2),
    ];

    /// The lines that the first one and what it counts take up, if the count is right.
    fn span(self, lines: &[Vec<&str>], index: usize) -> Option<usize> {
        let count = count_at(lines, 0, index)?;
        let (span, is_right) = match self {
            Self::RestOfLine => (1, lines[0].len() == index + 1 + count),
            Self::Values(rows) => (
                1 + rows,
                lines.get(1..=rows)?.iter().all(|row| row.len() == count),
            ),
            Self::Characters => (2, lines.get(1)?.len() == 1 && width(&lines[1]) == count),
            Self::Items(rows) => (count.checked_mul(rows)?.checked_add(1)?, true),
        };
        (is_right && span <= lines.len()).then_some(span)
    }
}

enum Rule {
    Lines(usize),
    Outline(usize, Vec<bool>),
    Numeric(usize),
    Sorted(usize, Ordering),
    /// From this line on, all have as many values.
    Even(usize),
    /// A number on the first line counts what follows. Items must then reach to the end.
    Header(usize, Counted),
    /// The first number counts the tests, and each has such a header.
    Tests(usize, Counted),
}

impl Rule {
    fn holds(&self, lines: &[Vec<&str>]) -> bool {
        match self {
            Self::Lines(count) => lines.len() == *count,
            Self::Outline(at, kinds) => lines.get(*at).is_some_and(|line| {
                outline(line) == *kinds || line.is_empty() && !kinds.contains(&true)
            }),
            Self::Numeric(at) => lines
                .get(*at)
                .is_some_and(|line| !line.is_empty() && is_numeric(line)),
            Self::Sorted(at, order) => lines.get(*at).is_some_and(|line| {
                let in_order = |pair: &[&str]| {
                    value(pair[0])
                        .zip(value(pair[1]))
                        .is_some_and(|(a, b)| a.total_cmp(&b) == *order)
                };
                line.windows(2).all(in_order)
            }),
            Self::Even(from) => {
                (lines.iter().skip(*from)).all(|line| line.len() == lines[*from].len())
            }
            Self::Header(index, counted) => (counted.span(lines, *index))
                .is_some_and(|span| span == lines.len() || !matches!(counted, Counted::Items(_))),
            Self::Tests(index, counted) => {
                let skip_test = |at, _| Some(at + counted.span(&lines[at..], *index)?);
                count_at(lines, 0, 0).and_then(|tests| (0..tests).try_fold(1, skip_test))
                    == Some(lines.len())
            }
        }
    }
}

pub struct Shape {
    rules: Vec<Rule>,
    /// Several inputs differ in nothing but their numbers, so none of those is a count.
    is_fixed: bool,
}

impl Shape {
    pub fn of(inputs: &[Tokens]) -> Self {
        let first = inputs.first().cloned().unwrap_or_default();
        // One or two inputs agree on much by chance, and a rule too many leaves nothing to vary.
        let are_many = inputs.len() >= 3;
        let mut rules = vec![Rule::Lines(first.len()), Rule::Even(0), Rule::Even(1)];
        rules.retain(|rule| {
            matches!(rule, Rule::Lines(_)) || inputs.iter().any(|lines| lines.len() > 2)
        });
        for (at, line) in first.iter().enumerate().take(LINES_STUDIED) {
            rules.push(Rule::Numeric(at));
            if are_many || outline(line).contains(&true) {
                rules.push(Rule::Outline(at, outline(line)));
            }
            if are_many
                && inputs
                    .iter()
                    .any(|lines| lines.get(at).is_some_and(|line| line.len() > 2))
            {
                rules.extend(
                    [Ordering::Less, Ordering::Greater].map(|order| Rule::Sorted(at, order)),
                );
            }
        }
        for (index, counted) in
            (0..LONGEST_HEADER).flat_map(|index| Counted::ALL.map(|c| (index, c)))
        {
            rules.extend([Rule::Header(index, counted), Rule::Tests(index, counted)]);
        }
        rules.retain(|rule| inputs.iter().all(|lines| rule.holds(lines)));
        let outlines = |lines: &Tokens| Vec::from_iter(lines.iter().map(|line| outline(line)));
        let is_fixed = are_many
            && first.iter().all(|line| is_numeric(line))
            && inputs
                .iter()
                .all(|lines| outlines(lines) == outlines(&first));
        Self { rules, is_fixed }
    }

    pub fn admits(&self, input: &str) -> bool {
        let lines = tokens(input);
        self.rules.iter().all(|rule| rule.holds(&lines))
    }

    /// Whether the token looks like a count, though no rule may say of what.
    pub fn may_be_count(&self, lines: &[Vec<&str>], at: usize, index: usize) -> bool {
        let (Some(count), Some(next)) = (count_at(lines, at, index), lines.get(at + 1)) else {
            return false;
        };
        let line = &lines[at];
        if self.is_fixed || line.len() > LONGEST_HEADER || !is_numeric(line) {
            return false;
        }
        let could_count_lines = line.len() == 1 && (1..lines.len() - at).contains(&count);
        if outline(next) == outline(line) {
            return at == 0 && could_count_lines;
        }
        let alike = lines[at + 1..]
            .iter()
            .take_while(|row| row.len() == next.len());
        could_count_lines
            || count == next.len()
            || next.len() == 1 && count == width(next)
            || count == alike.count()
    }

    /// Whether the rules account for every count, so that lines and values can be taken away.
    pub fn knows_counts(&self, lines: &[Vec<&str>]) -> bool {
        let has = |is_kind: fn(&Rule) -> bool| self.rules.iter().any(is_kind);
        let from = match () {
            _ if has(|rule| matches!(rule, Rule::Tests(..))) => return true,
            _ if has(|rule| matches!(rule, Rule::Header(..))) => 1,
            _ => 0,
        };
        (from..lines.len()).all(|at| {
            (0..lines[at].len().min(LONGEST_HEADER))
                .all(|index| !self.may_be_count(lines, at, index))
        })
    }
}
