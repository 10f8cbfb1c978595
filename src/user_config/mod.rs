//! The user's own `config.toml` and compiler flags, which only `run` and `stress` use.

mod file;

pub use crate::problem::{ConfigFile, RunPurpose, UserConfig};
pub use file::add;
