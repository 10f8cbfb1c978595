//! What each command does, from its settings to its results. Nothing here prints.
//!
//! `grade`, `export` and `listen` are large enough to have the modules `grading`, `export` and
//! `companion`.

pub mod audit;
pub mod bless;
pub mod file_changes;
pub mod generate;
pub mod new;
pub mod practice;
pub mod run;
pub mod stress;
pub mod verify;
