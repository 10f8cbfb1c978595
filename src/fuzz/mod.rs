//! New inputs for `stress` and `audit`: from the generator, or else by mutating the problem's cases.

mod edits;
mod mutate;
mod parts;
mod question;
mod shape;
mod smaller;
mod source;
#[cfg(test)]
mod tests;

pub use edits::Reach;
pub use question::{Examiner, Question, blame};
pub use source::{Input, Origin, seed_of};
