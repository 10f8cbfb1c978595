//! Makes new cases for `stress` and `audit`, and shrinks the cases that a program fails. New cases
//! come from the problem's generators. If the problem has no generator, its existing cases are
//! mutated.

mod arguments;
mod batch;
mod case_generator;
mod edits;
mod generators;
mod mutate;
mod parts;
mod shape;
mod shrink;
mod smaller;
mod source;
#[cfg(test)]
mod tests;

pub use case_generator::{CaseGenerator, GeneratedCase};
pub use edits::DistanceFromCases;
pub use generators::{GeneratorRun, seed_of};
pub use source::{GeneratedInput, InputOrigin};
