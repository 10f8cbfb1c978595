//! The built-in problem SW Expert Academy 1868, which asks for the fewest clicks that clear a
//! Minesweeper board.

mod bits;
mod boards;
mod pack;
mod regions;
mod solver;
#[cfg(test)]
mod tests;

pub use boards::{Boards, USAGE, generate, shrink};
pub use solver::solve;
