//! `export`: writes problems as a handout for students, or as an autograder for Gradescope.

mod autograder;
mod copy;
mod destination;
mod hidden_tests;
mod runtime;
mod stage;
mod students;

pub use autograder::for_gradescope;
pub use copy::copy_of_problem;
pub use destination::ExportDestination;
pub use stage::ExportContents;
pub use students::for_students;
