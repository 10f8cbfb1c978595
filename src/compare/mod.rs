//! Compares an output with its answer as streams, and explains a mismatch.

mod cursor;
mod excerpt;
mod explain;
mod marks;
mod position;
mod rules;
mod skim;
mod tally;
#[cfg(test)]
mod tests;
mod walk;

pub use explain::{Open, explain};
pub use rules::{Dialect, Mode, Rules, Tolerance};
pub use tally::tally;
pub use walk::{Mismatch, compare};
