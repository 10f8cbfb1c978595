//! Recognises outputs that have the right values in the wrong places.

use crate::model::{CauseKind, FailureCause, quoted};
use std::collections::HashSet;

/// The minimum number of matching cells for reporting a shifted grid. Fewer cells may match by
/// chance.
const MIN_SHIFTED: usize = 4;

type Grid<'a> = Vec<Vec<&'a str>>;

/// Splits a text into rows of words or of characters. Returns `None` unless all rows have the same
/// length.
fn grid(text: &str, by_words: bool) -> Option<Grid<'_>> {
    let rows = text.trim_end().lines().map(|line| match by_words {
        true => line.split_whitespace().collect(),
        false => line.trim_end().split_inclusive(|_| true).collect(),
    });
    let rows: Grid = rows.collect();
    let width = rows.first()?.len();
    rows.iter().all(|row| row.len() == width).then_some(rows)
}

fn transposed<'a>(grid: &Grid<'a>) -> Grid<'a> {
    let column = |at| grid.iter().map(|row: &Vec<&str>| row[at]).collect();
    (0..grid[0].len()).map(column).collect()
}

/// Returns whether `actual` is `expected` shifted by `down` rows and `right` columns. Cells that
/// the shift moves out of the grid are ignored.
fn is_shifted(expected: &Grid, actual: &Grid, down: isize, right: isize) -> bool {
    let (mut moved, mut values) = (0, HashSet::new());
    for (y, row) in expected.iter().enumerate() {
        for (x, cell) in row.iter().enumerate() {
            let moved_to = y.checked_add_signed(down).zip(x.checked_add_signed(right));
            match moved_to.and_then(|(y, x)| actual.get(y)?.get(x)) {
                Some(other) if other != cell => return false,
                Some(_) => {
                    moved += 1;
                    values.insert(cell);
                }
                None => {}
            }
        }
    }
    moved >= MIN_SHIFTED && values.len() > 1
}

/// Returns a cause if the output is the answer's grid, transposed or shifted.
pub fn of_grid(answer: &str, output: &str) -> Option<FailureCause> {
    let has_several_words = |line: &str| line.split_whitespace().nth(1).is_some();
    let by_words = answer.lines().any(has_several_words);
    let (expected, actual) = (grid(answer, by_words)?, grid(output, by_words)?);
    let (height, width) = (expected.len(), expected[0].len());
    if height < 2 || width < 2 || expected == actual {
        return None;
    }
    if transposed(&expected) == actual {
        let text = "The grid is right except that its rows and columns are swapped.";
        return Some(FailureCause::new(CauseKind::Transposed, text));
    }
    let cells = expected.iter().flatten().zip(actual.iter().flatten());
    let differing = cells.filter(|(a, b)| a != b);
    if (actual.len(), actual[0].len()) != (height, width) || differing.count() < 2 {
        return None;
    }
    let ways = [
        (1, 0, "one row down"),
        (-1, 0, "one row up"),
        (0, 1, "one column to the right"),
        (0, -1, "one column to the left"),
        (1, 1, "one row down and one column to the right"),
        (-1, -1, "one row up and one column to the left"),
    ];
    let (.., way) = ways
        .into_iter()
        .find(|&(down, right, _)| is_shifted(&expected, &actual, down, right))?;
    let text = format!("The grid is shifted {way}; check whether its indexes start at 0 or at 1.");
    Some(FailureCause::new(CauseKind::Shifted, text))
}

fn order(expected: Vec<&str>, actual: Vec<&str>, noun: &str) -> Option<FailureCause> {
    let at = expected.iter().zip(&actual).position(|(a, b)| a != b)?;
    let (mut sorted, mut also_sorted) = (expected.clone(), actual.clone());
    sorted.sort_unstable();
    also_sorted.sort_unstable();
    if sorted != also_sorted {
        return None;
    }
    let how = match expected.iter().eq(actual.iter().rev()) {
        true => "reverse",
        false => "the wrong",
    };
    let (first, later) = (quoted(expected[at]), quoted(actual[at]));
    let text =
        format!("It has the right {noun} in {how} order: {first} should come before {later}.");
    Some(FailureCause::new(CauseKind::Order, text))
}

/// Returns a cause if the output has the answer's lines or values in another order.
pub fn of_order(answer: &str, output: &str) -> Option<FailureCause> {
    fn lines(text: &str) -> Vec<&str> {
        let lines = text.lines().map(str::trim);
        lines.filter(|line| !line.is_empty()).collect()
    }
    fn values(text: &str) -> Vec<&str> {
        let values = text.split(|c: char| c.is_whitespace() || ",[]()".contains(c));
        values.filter(|value| !value.is_empty()).collect()
    }
    /// Returns the innermost bracketed groups, such as the tuples in a list.
    fn groups(text: &str) -> Vec<&str> {
        let group = |(start, _)| {
            let length = text[start + 1..].find(['(', '[', ')', ']'])?;
            Some(&text[start..start + length + 2]).filter(|group| group.ends_with([')', ']']))
        };
        text.match_indices(['(', '[']).filter_map(group).collect()
    }
    // If the answer is a picture made of symbols, the same symbols in other places make a different
    // picture. That is not reported as a wrong order.
    let has_values = answer.contains(char::is_alphanumeric);
    let of_values = || {
        let cause = order(values(answer), values(output), "values").filter(|_| has_values)?;
        // In a list of tuples, the whole tuples are what is out of order.
        order(groups(answer), groups(output), "values").or(Some(cause))
    };
    order(lines(answer), lines(output), "lines").or_else(of_values)
}
