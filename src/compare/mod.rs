//! Compares an output with its answer as streams, and explains a mismatch.

pub mod cause;
mod cursor;
mod diff;
mod excerpt;
mod explain;
mod marks;
mod position;
mod regex;
mod rules;
mod scan;
mod selective;
mod skim;
mod tally;
#[cfg(test)]
mod tests;
mod walk;

pub use diff::closest;
pub use explain::{Open, explain};
pub use regex::TextPattern;
pub use rules::{CompareMode, CompareRules, Dialect, Tolerance, WrongInteger, lowercase};
pub use scan::numbers;
pub use selective::{Miss, SelectiveMatcher};
pub use tally::tally;
pub use walk::{Mismatch, compare, compare_noting};
