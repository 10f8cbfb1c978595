//! Programming languages: what minejudge knows about each, and how their sources are parsed.
//!
//! To add a built-in language, describe it in a new file under `builtin`, and add it to the list in
//! `builtin/mod.rs`.

mod builtin;
mod description;
mod flags;
mod memory_limit;
pub mod notebook;
mod parser;
mod registry;
mod tokens;

pub use builtin::runtime_messages;
pub use description::{ImportStyle, LanguageDescription, StudentMainHandling, SyntaxFamily};
pub use flags::{FORCED_INCLUDE, absolute_path};
pub use parser::{parse, walk};
pub use registry::{
    CommandLine, Language, LanguageConfig, LanguageRegistry, can_edit, describe_file, is_header,
};
pub use tokens::{Token, TokenKind, TokenizedSource};
