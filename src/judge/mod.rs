//! Judges one program on one case, and adds the results of cases up to a score.

mod case;
mod cause;
mod checker;
mod comparison;
mod demands;
mod execute;
mod generator;
mod grader;
mod handover;
mod hints;
mod interaction;
mod output;
mod passes;
mod protocol;
mod result;
mod run;
mod sanitizer;
mod score;
mod setup;
mod shortfall;
#[cfg(test)]
mod tests;
mod validator;
mod verdict;

pub use case::Judge;
pub use cause::{note_same_output, of_compile_error};
pub use demands::compare_written;
pub use generator::{Generator, run_generator};
pub use hints::SANITIZE_HINT;
pub use output::Output;
pub use score::Scored;
pub use setup::input_of;
pub use shortfall::{Reserve, shortfalls};
pub use validator::Validators;
