//! `export`: writes problems as a handout for students, as an autograder for Gradescope, or as
//! packages for Kattis and DOMjudge.

mod autograder;
mod copy;
mod destination;
mod hidden_tests;
mod judge_package;
mod runtime;
mod stage;
mod students;

pub use autograder::for_gradescope;
pub use copy::copy_of_problem;
pub use destination::ExportDestination;
pub use judge_package::{PackageOptions, TargetJudge, for_judge};
pub use stage::ExportContents;
pub use students::for_students;
