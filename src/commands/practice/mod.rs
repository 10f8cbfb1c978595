//! What `run` does beyond judging, for somebody who is working on the program.

mod pasted;
mod second_run;

pub use pasted::Pasted;
pub use second_run::show_more;
