//! What all commands that run programs share: their settings, their engine and their errors.

mod case_previews;
mod context;
mod error;
pub mod new_case;
mod reference;
pub mod rerun;
pub mod result_warnings;
pub mod run_as;
mod settings;
mod solution;

pub use case_previews::{case_preview, case_previews};
pub use context::{ProblemSelection, Session, warnings_of};
pub use error::{Error, Result};
pub use settings::CommandSettings;
pub use solution::SolutionChoice;

pub use reference::ReferenceRunner;
