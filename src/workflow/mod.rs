//! What each command does, from its settings to its results. Nothing here prints.

pub mod audit;
pub mod bless;
mod case_texts;
mod doubts;
mod error;
pub mod export;
pub mod generate;
pub mod grade;
mod inputs;
pub mod listen;
mod new_case;
pub mod practice;
mod rerun;
pub mod run;
pub mod run_as;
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
