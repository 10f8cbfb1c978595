//! Compares an output with its answer as streams, and explains a mismatch.

pub mod cause;
mod cursor;
mod diff;
mod excerpt;
mod explain;
mod fast_path;
mod highlight;
mod position;
mod regex;
mod rules;
mod scan;
mod selective;
mod streaming;
mod tally;
#[cfg(test)]
mod tests;

pub use diff::closest;
pub use explain::{Open, explain};
pub use regex::TextPattern;
pub use rules::{CompareMode, CompareRules, Dialect, Tolerance, WrongInteger, lowercase};
pub use scan::numbers;
pub use selective::{Miss, SelectiveMatcher};
use streaming::is_match;
pub use streaming::{Mismatch, compare, compare_noting};
pub use tally::tally;
