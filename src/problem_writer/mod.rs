//! Writes problems in minejudge's own format. This is the only module that writes `problem.toml`.
//!
//! [`write`] converts a whole problem from any format, for `export`. [`basic_manifest`] writes the
//! manifest of a new problem, for `listen`.

mod languages;
mod manifest;
mod package;
mod submission;
mod suite;
mod writer;

pub use languages::PortableLanguages;
pub use manifest::basic_manifest;
pub use package::write;
