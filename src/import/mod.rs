//! Finds problems on disk and reads them into the model of the `problem` module.
//!
//! [`find`] is the entry point. `native` reads minejudge's own format, and `kattis`, `polygon` and
//! `cms` read those packages. `practice` reads the cases that practice tools leave next to a source
//! file. [`ProblemOverrides`] then applies the command line's flags.

mod cms;
mod conflicts;
mod draft;
mod examples;
mod expected_tag;
mod find;
mod ignored_files;
mod kattis;
mod native;
mod overrides;
mod polygon;
mod practice;
mod statement;
#[cfg(test)]
mod tests;
mod values;
mod walk;
mod yaml;

pub use find::{ProblemQuery, find};
pub use native::{is_case_word, is_input, locate_new_case, split_words};
pub use overrides::ProblemOverrides;
pub use practice::CompanionProblem;
pub use values::{check_file_name, check_function_name};
