//! What each command does, from its settings to its results. Nothing here prints.

pub mod bless;
mod case_texts;
mod error;
pub mod generate;
pub mod grade;
mod rerun;
pub mod run;
pub mod scaffold;
mod session;
mod settings;
mod solution;
pub mod stress;
pub mod verify;

pub use error::{Error, Result};
pub use session::{Session, Target};
pub use settings::Settings;
pub use solution::Solution;
