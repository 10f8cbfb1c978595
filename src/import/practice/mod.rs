//! Reads the cases that practice tools (CPH, cargo-compete, atcoder-tools and others) save. Those
//! cases are next to a source file, and are often mixed with the cases of other problems.

mod atcoder_tools;
mod cargo_compete;
mod case_file;
mod case_owner;
mod companion;
mod cph;
mod search;

pub use atcoder_tools::read_settings as read_atcoder_settings;
pub use case_file::{case_files_in, is_case_file, load_case_file};
pub use companion::CompanionProblem;
pub use search::{ProblemForSource, find_for_source};
