//! Programming languages: their file extensions, and the commands that compile and run them.

mod flags;
mod registry;

pub use flags::{FORCED_INCLUDE, placed};
pub use registry::{CommandLine, Language, LanguageConfig, Languages, is_header};
