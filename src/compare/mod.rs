//! Compares an output with its answer as streams, and explains a mismatch.

pub mod cause;
mod cursor;
mod diff;
mod excerpt;
mod explain;
mod fast_path;
mod highlight;
mod json;
mod position;
mod regex;
mod rules;
mod scan;
mod selective;
mod streaming;
mod tally;
#[cfg(test)]
mod tests;
mod transcript;
mod unordered;

pub use diff::closest_name;
pub use explain::{TextOpener, explain};
pub use json::{JsonError, JsonValue, compare_values};
pub use regex::UserRegex;
pub use rules::{
    CompareMode, CompareRules, TextOrBytes, Tolerance, ToleratedIntegerMismatch, lowercase,
};
pub use scan::numbers;
pub use selective::{OutputSearchMismatch, OutputSearcher};
use streaming::is_match;
pub use streaming::{Mismatch, compare, compare_tracking_integers};
pub use tally::tally;
pub use transcript::{InputLineMissingFromTranscript, Transcript};
