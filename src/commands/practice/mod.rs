//! What `run` does beyond judging, for somebody who is working on the program.

mod pasted;
mod second_run;

pub use pasted::PastedInput;
pub use second_run::add_missing_output;
