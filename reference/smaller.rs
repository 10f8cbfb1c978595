//! The ways to make a grid smaller, each listed lazily and boldest first.

use std::iter::successors;
use std::ops::Range;

use super::grid::{Grid, square};

/// A bug about a cell's neighbours shows in a window of at most this side.
const SMALL_WINDOW: usize = 5;

/// The rows and columns that stay, equal in number.
pub struct Cut {
    rows: Vec<usize>,
    columns: Vec<usize>,
}

impl Cut {
    pub fn apply(&self, grid: &Grid) -> Grid {
        Grid::from_fn(self.rows.len(), |row, column| {
            grid.is_marked(self.rows[row], self.columns[column])
        })
    }
}

/// Few cuts that each take much: overlapping windows of half the side, then ever thinner margins.
pub fn crops(side: usize) -> impl Iterator<Item = Cut> {
    halvings(side / 2).flat_map(move |margin| windows(side, side - margin, margin.div_ceil(2)))
}

/// Many cuts, for when no crop keeps the failure: any block of rows with any block of columns, down
/// to single ones, then every small window, which escapes where each gradual step hides the bug.
pub fn fine_cuts(side: usize) -> impl Iterator<Item = Cut> {
    let without = move |gap: Range<usize>| (0..gap.start).chain(gap.end..side).collect();
    let removals = block_pairs(side, side / 2).map(move |(rows, columns)| Cut {
        rows: without(rows),
        columns: without(columns),
    });
    let small_sides = 1..side.min(SMALL_WINDOW + 1);
    removals.chain(small_sides.flat_map(move |kept| windows(side, kept, 1)))
}

/// The grid with a square of cells unmarked: all of it first, single cells last.
pub fn clearings(grid: Grid) -> impl Iterator<Item = Grid> {
    block_pairs(grid.side(), grid.side()).filter_map(move |(rows, columns)| {
        let has_mark = |row| columns.clone().any(|column| grid.is_marked(row, column));
        rows.clone().any(has_mark).then(|| {
            Grid::from_fn(grid.side(), |row, column| {
                grid.is_marked(row, column) && !(rows.contains(&row) && columns.contains(&column))
            })
        })
    })
}

/// Ranges that cover `0..total`, of length `longest`, then half of that, and so on down to 1.
pub fn blocks(total: usize, longest: usize) -> impl Iterator<Item = Range<usize>> {
    halvings(longest).flat_map(move |length| {
        (0..total.div_ceil(length)).map(move |index| block(total, length, index))
    })
}

/// Like `blocks`, but each block of rows with each block of columns of its length.
fn block_pairs(side: usize, longest: usize) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    halvings(longest).flat_map(move |length| {
        square(side.div_ceil(length))
            .map(move |(row, column)| (block(side, length, row), block(side, length, column)))
    })
}

/// The last block moves back to fit, so that all have the same length.
fn block(total: usize, length: usize, index: usize) -> Range<usize> {
    let start = (index * length).min(total - length);
    start..start + length
}

fn windows(side: usize, kept: usize, step: usize) -> impl Iterator<Item = Cut> {
    let margin = side - kept;
    let window = move |index: usize| ((index * step).min(margin)..).take(kept).collect();
    square(margin.div_ceil(step) + 1).map(move |(row, column)| Cut {
        rows: window(row),
        columns: window(column),
    })
}

fn halvings(from: usize) -> impl Iterator<Item = usize> {
    successors(Some(from), |length| Some(length / 2)).take_while(|&length| length > 0)
}
