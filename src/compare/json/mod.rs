//! Compares JSON values, for problems that call a function.

mod difference;
#[cfg(test)]
mod tests;
mod value;

pub use difference::compare_values;
pub use value::{JsonError, JsonValue};
