//! Turns a teaching assistant's download into students and their files.
//!
//! `owners` tells whose each part of the download is, `collect` lists one student's files, and `enrol`
//! sets the students against the roster. `matching` then asks the resolver for each one's programs.

mod collect;
mod download;
mod enrol;
mod handin;
mod intake;
mod matching;
mod names;
mod owners;
mod platform;
mod read;
mod roster;
mod sheet;
mod student;
mod submitter;
#[cfg(test)]
mod tests;
mod wrapper;

pub use handin::Notice;
pub use intake::Intake;
pub use matching::{Matching, Work, claim_by_names};
pub use student::Student;
