//! The versions of the format, and its names for languages.

use crate::language::Language;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Legacy,
    /// The drafts between the two, which problemtools judges mostly as legacy.
    Draft,
    Current,
}

/// The name of a Kattis language here. Others keep theirs, and are reported as unknown.
pub fn language_of(code: &str) -> Language {
    match code {
        "python3" | "python3numpy" => "python",
        other => other,
    }
    .into()
}
