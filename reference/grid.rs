//! A square grid in which each cell is marked or unmarked. The marks are either the mines of a
//! board or the cells that the player has opened.

use std::io::Read;

use super::error::InputError;
use super::lines::LineReader;

pub const MINE: u8 = b'*';

#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    side: usize,
    cells: Vec<bool>,
}

impl Grid {
    /// Builds a grid by calling `is_marked` for each row and column, in reading order.
    pub fn from_fn(side: usize, mut is_marked: impl FnMut(usize, usize) -> bool) -> Self {
        let cells = square(side).map(|(row, column)| is_marked(row, column));
        let cells = cells.collect();
        Self { side, cells }
    }

    pub fn read(
        lines: &mut LineReader<impl Read>,
        side: usize,
        mark: u8,
    ) -> Result<Self, InputError> {
        let mut cells = Vec::new();
        for _ in 0..side {
            cells.extend(lines.row(side, mark)?.iter().map(|&cell| cell == mark));
        }
        Ok(Self { side, cells })
    }

    pub fn side(&self) -> usize {
        self.side
    }

    pub fn is_marked(&self, row: usize, column: usize) -> bool {
        self.cells[row * self.side + column]
    }

    pub fn text(&self, mark: u8) -> String {
        let mut text = String::with_capacity(self.cells.len() + self.side);
        for row in self.cells.chunks(self.side) {
            let symbol = |&marked| if marked { char::from(mark) } else { '.' };
            text.extend(row.iter().map(symbol));
            text.push('\n');
        }
        text
    }
}

/// Returns the row and column of each cell of a square, in reading order.
pub fn square(side: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..side).flat_map(move |row| (0..side).map(move |column| (row, column)))
}
