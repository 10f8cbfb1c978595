//! Finds problems on disk and reads them, in minejudge's own format and in those of other tools.

mod cms;
mod find;
mod kattis;
mod native;
mod overrides;
mod polygon;
mod practice;
#[cfg(test)]
mod tests;
mod unread;
mod yaml;

pub use find::{ProblemQuery, find};
pub use native::{is_case_word, is_input, place_for_case, words};
pub use overrides::{ProblemOverrides, file_name};
pub use practice::CompanionProblem;
