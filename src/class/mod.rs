//! Turns a teaching assistant's download into students and their files.
//!
//! `owners` tells whose each part of the download is, `collect` lists one student's files, and `enrol`
//! sets the students against the roster. `matching` then asks the resolver for each one's programs.

mod collect;
mod download;
mod enrol;
mod handin;
mod intake;
mod kinds;
mod late;
mod lookup;
mod matching;
mod names;
mod owners;
mod platform;
mod read;
mod roster;
mod sheet;
mod student;
mod submitter;
mod teams;
#[cfg(test)]
mod tests;
mod unjudged;
mod worksheet;
mod wrapper;

pub use handin::Notice;
pub use intake::Intake;
pub use late::Lateness;
pub use matching::{Matching, Work, claim_by_names};
pub use student::Student;
