//! The user's own settings: `config.toml`, and the compiler flags on the command line. They affect
//! the builds of `run` and `stress` only. `listen` also takes its template from `config.toml`.

mod file;
mod settings;
mod toml_document;

pub use file::UserConfigFile;
pub use settings::{RunPurpose, UserConfig};
pub use toml_document::TomlDocument;
