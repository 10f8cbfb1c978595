//! The patterns in which the generators mark cells.

use super::error::quote;
use super::grid::Grid;
use super::rng::Rng;

pub const USAGE: &str =
    "a shape is a density such as 15%, or empty, full, checkerboard, border, diagonals or winding";

/// A pattern of marked cells.
#[derive(Clone, Copy)]
pub enum Shape {
    /// Each cell is marked with this probability, in percent.
    Percent(usize),
    Checkerboard,
    Border,
    /// The marks form dotted diagonal walls. Regions of zero cells (cells with no adjacent mine)
    /// touch in the gaps of a wall, but only at a corner.
    Diagonals,
    /// The marks form horizontal walls that start from the left and the right edge in turn. They
    /// leave one long, thin region of zero cells (cells with no adjacent mine).
    Winding,
}

impl Shape {
    pub fn parse(text: &str) -> Result<Self, String> {
        Ok(match text {
            "empty" => Self::Percent(0),
            "full" => Self::Percent(100),
            "checkerboard" => Self::Checkerboard,
            "border" => Self::Border,
            "diagonals" => Self::Diagonals,
            "winding" => Self::Winding,
            _ => match text.strip_suffix('%').map(str::parse) {
                Some(Ok(percent @ 0..=100)) => Self::Percent(percent),
                _ => return Err(format!("{} is not a shape", quote(text))),
            },
        })
    }

    /// Picks a random shape. Sparse boards are more likely, because almost every cell is next to a
    /// mine once more than about 30% of the cells are mines.
    pub fn pick(rng: &mut Rng) -> Self {
        match rng.within(0..=15) {
            0 => Self::Percent(0),
            1 => Self::Percent(100),
            2 => Self::Checkerboard,
            3 => Self::Border,
            4 | 5 => Self::Diagonals,
            6 => Self::Winding,
            7..=9 => Self::Percent(rng.within(26..=95)),
            _ => Self::Percent(rng.within(1..=25)),
        }
    }

    pub fn draw(self, side: usize, rng: &mut Rng) -> Grid {
        let last = side - 1;
        match self {
            Self::Percent(percent) => Grid::from_fn(side, |_, _| rng.chance(percent)),
            Self::Checkerboard => Grid::from_fn(side, |row, column| (row + column) % 2 == 0),
            Self::Border => Grid::from_fn(side, |row, column| {
                row.min(column) == 0 || row.max(column) == last
            }),
            Self::Diagonals => {
                let (spacing, mirrored) = (rng.within(8..=14), rng.chance(50));
                Grid::from_fn(side, |row, column| {
                    let column = if mirrored { last - column } else { column };
                    row % 3 == 0 && (row + column) % spacing == 3
                })
            }
            Self::Winding => Grid::from_fn(side, |row, column| match row % 8 {
                2 => column + 2 <= last,
                6 => column >= 2,
                _ => false,
            }),
        }
    }
}
