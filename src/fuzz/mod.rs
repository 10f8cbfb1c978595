//! New inputs for `stress` and `audit`: from the generator, or else by mutating the problem's cases.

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
pub use edits::Reach;
pub use source::{InputOrigin, seed_of};
