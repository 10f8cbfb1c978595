//! The ways to make a grid smaller. Each function lists its candidates lazily, with the largest
//! reductions first.

use std::iter::successors;
use std::ops::Range;

use super::grid::{Grid, square};

/// The largest side length of the small square subgrids that are all tried. A subgrid of this size
/// is enough to reproduce a bug in handling a cell's neighbours.
const SMALL_WINDOW: usize = 5;

/// The rows and columns of a grid that are kept. The number of rows equals the number of columns.
pub struct Subgrid {
    rows: Vec<usize>,
    columns: Vec<usize>,
}

impl Subgrid {
    pub fn apply(&self, grid: &Grid) -> Grid {
        Grid::from_fn(self.rows.len(), |row, column| {
            grid.is_marked(self.rows[row], self.columns[column])
        })
    }
}

/// Lists a few contiguous square subgrids, the smallest first. The first subgrids overlap and have
/// about half the side length of the grid. Later subgrids cut off fewer and fewer rows and columns.
pub fn crops(side: usize) -> impl Iterator<Item = Subgrid> {
    halvings(side / 2).flat_map(move |margin| windows(side, side - margin, margin.div_ceil(2)))
}

/// Lists many subgrids, for use when no result of `crops` reproduces the failure. The first
/// subgrids each lack one block of rows and one block of columns, with block lengths down to 1.
/// Then comes every small contiguous square, which helps when the bug disappears with each gradual
/// reduction.
pub fn fine_subgrids(side: usize) -> impl Iterator<Item = Subgrid> {
    let without = move |gap: Range<usize>| (0..gap.start).chain(gap.end..side).collect();
    let removals = block_pairs(side, side / 2).map(move |(rows, columns)| Subgrid {
        rows: without(rows),
        columns: without(columns),
    });
    let small_sides = 1..side.min(SMALL_WINDOW + 1);
    removals.chain(small_sides.flat_map(move |kept| windows(side, kept, 1)))
}

/// Lists copies of the grid in which the marks in one square area are cleared. The area is the
/// whole grid at first, and a single cell at the end.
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

/// Lists ranges that cover `0..total`: first ranges of length `max_length`, then ranges of half
/// that length, and so on down to length 1.
pub fn blocks(total: usize, max_length: usize) -> impl Iterator<Item = Range<usize>> {
    halvings(max_length).flat_map(move |length| {
        (0..total.div_ceil(length)).map(move |index| block(total, length, index))
    })
}

/// Like `blocks`, but pairs each block of rows with each block of columns of the same length.
fn block_pairs(
    side: usize,
    max_length: usize,
) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    halvings(max_length).flat_map(move |length| {
        square(side.div_ceil(length))
            .map(move |(row, column)| (block(side, length, row), block(side, length, column)))
    })
}

/// Returns the block at `index`. The last block starts earlier if it would extend beyond `total`,
/// so that all blocks have the same length.
fn block(total: usize, length: usize, index: usize) -> Range<usize> {
    let start = (index * length).min(total - length);
    start..start + length
}

fn windows(side: usize, kept: usize, step: usize) -> impl Iterator<Item = Subgrid> {
    let margin = side - kept;
    let window = move |index: usize| ((index * step).min(margin)..).take(kept).collect();
    square(margin.div_ceil(step) + 1).map(move |(row, column)| Subgrid {
        rows: window(row),
        columns: window(column),
    })
}

fn halvings(from: usize) -> impl Iterator<Item = usize> {
    successors(Some(from), |length| Some(length / 2)).take_while(|&length| length > 0)
}
