//! `export`: problems as students may have them, or as Gradescope runs them.

mod autograder;
mod copy;
mod destination;
mod runtime;
mod stage;
mod students;

pub use autograder::for_gradescope;
pub use destination::Destination;
pub use stage::Export;
pub use students::for_students;
