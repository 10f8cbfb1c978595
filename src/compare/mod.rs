//! Compares an output with its answer as streams, and explains a mismatch.

mod cursor;
mod excerpt;
mod explain;
mod marks;
mod rules;
mod skim;
mod tally;
#[cfg(test)]
mod tests;
mod walk;

pub use explain::explain;
pub use rules::{Dialect, Mode, Rules, Tolerance};
pub use tally::tally;
pub use walk::{Mismatch, compare};

use std::io::{self, Read};

/// Opens a text from its start, as often as asked.
pub type Open<'a> = &'a dyn Fn() -> io::Result<Box<dyn Read + 'a>>;
