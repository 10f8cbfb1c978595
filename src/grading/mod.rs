//! `grade`: judges every student's program on every problem, and works out the final marks.

mod alternatives;
mod attention;
mod baseline;
mod class;
mod collect;
mod copies;
mod feedback_zip;
mod first_error;
mod guesses;
mod judging;
mod marking;
mod mistakes;
mod rerun_target;
mod review;
mod same_fix;
mod teams;

pub use baseline::BaselineReport;
pub use class::{ClassInputPaths, ClassSubmissions};
pub use collect::SourceExport;
pub use copies::StarterCode;
pub use feedback_zip::write_feedback_zip;
pub use marking::adjust_score;
pub use review::{GradingOptions, grade};
