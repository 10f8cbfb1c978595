//! Judges one program on one case, and adds up the results of cases to a score.

mod answer;
mod assertions;
mod call;
mod case;
mod cause;
mod checker;
mod comparison;
mod echo;
mod execute;
mod feedback_dir;
mod grader;
mod hints;
mod interaction;
mod jury;
mod output;
mod passes;
mod protocol;
mod result;
mod run;
mod sanitizer;
mod score;
mod setup;
mod shown_input;
mod suite;
#[cfg(test)]
mod tests;
mod ulimits;

mod verdict;

pub use assertions::compare_written;
pub use case::{CaseJudge, CaseRun, OutputUse};
pub use cause::{mark_constant_output, of_compile_error};
pub use jury::{run_generator, run_validator};
pub use suite::{SuiteJudge, TestListing, of_failed_build};

pub use output::ProgramOutput;
pub use score::{TotalScore, score_of_part};
pub use setup::input_of;
pub use ulimits::{AddressSpaceUse, low_ulimits};
