//! Outputs that have the right parts in the wrong places.

use crate::model::{Cause, CauseKind, quoted};
use std::collections::HashSet;

/// Fewer cells than this line up by chance.
const MIN_SHIFTED: usize = 4;

type Grid<'a> = Vec<Vec<&'a str>>;

/// Rows of one length: of words if any line has several, or else of characters.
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

/// Whether every cell stands `down` rows and `right` columns from its place, as far as there is room.
fn is_shifted(ours: &Grid, theirs: &Grid, down: isize, right: isize) -> bool {
    let (mut moved, mut values) = (0, HashSet::new());
    for (y, row) in ours.iter().enumerate() {
        for (x, cell) in row.iter().enumerate() {
            let there = || {
                theirs
                    .get(y.checked_add_signed(down)?)?
                    .get(x.checked_add_signed(right)?)
            };
            match there() {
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

pub fn of_grid(answer: &str, output: &str) -> Option<Cause> {
    let by_words = answer
        .lines()
        .any(|line| line.split_whitespace().nth(1).is_some());
    let (ours, theirs) = (grid(answer, by_words)?, grid(output, by_words)?);
    let (height, width) = (ours.len(), ours[0].len());
    if height < 2 || width < 2 || ours == theirs {
        return None;
    }
    if transposed(&ours) == theirs {
        let text = "The grid is right except that its rows and columns are swapped.";
        return Some(Cause::new(CauseKind::Transposed, text));
    }
    let differing = ours
        .iter()
        .flatten()
        .zip(theirs.iter().flatten())
        .filter(|(a, b)| a != b);
    if (theirs.len(), theirs[0].len()) != (height, width) || differing.count() < 2 {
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
        .find(|&(down, right, _)| is_shifted(&ours, &theirs, down, right))?;
    let text = format!("The grid is shifted {way}; check whether its indexes start at 0 or at 1.");
    Some(Cause::new(CauseKind::Shifted, text))
}

fn order(ours: Vec<&str>, theirs: Vec<&str>, noun: &str) -> Option<Cause> {
    let at = ours.iter().zip(&theirs).position(|(a, b)| a != b)?;
    let (mut sorted, mut also_sorted) = (ours.clone(), theirs.clone());
    sorted.sort_unstable();
    also_sorted.sort_unstable();
    if sorted != also_sorted {
        return None;
    }
    let how = match ours.iter().eq(theirs.iter().rev()) {
        true => "reverse",
        false => "the wrong",
    };
    let (first, later) = (quoted(ours[at]), quoted(theirs[at]));
    let text =
        format!("It has the right {noun} in {how} order: {first} should come before {later}.");
    Some(Cause::new(CauseKind::Order, text))
}

pub fn of_order(answer: &str, output: &str) -> Option<Cause> {
    fn lines(text: &str) -> Vec<&str> {
        text.lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .collect()
    }
    fn values(text: &str) -> Vec<&str> {
        let values = text.split(|c: char| c.is_whitespace() || ",[]()".contains(c));
        values.filter(|value| !value.is_empty()).collect()
    }
    // In a drawing, equal marks in other places are another drawing.
    let has_values = answer.contains(char::is_alphanumeric);
    order(lines(answer), lines(output), "lines")
        .or_else(|| order(values(answer), values(output), "values").filter(|_| has_values))
}
