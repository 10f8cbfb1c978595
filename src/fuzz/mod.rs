//! Makes new cases for `stress` and `audit`, with the problem's generator or else by mutating its
//! cases, and shrinks the ones that a program fails.

mod case_generator;
mod edits;
mod mutate;
mod parts;
mod shape;
mod shrink;
mod smaller;
mod source;
#[cfg(test)]
mod tests;

pub use case_generator::{CaseGenerator, GeneratedCase};
pub use edits::InputDistance;
pub use source::{InputOrigin, seed_of};
