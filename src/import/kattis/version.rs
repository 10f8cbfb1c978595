//! The versions of the Kattis format, and its names for languages.

use crate::language::Language;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KattisVersion {
    Legacy,
    /// The draft versions between legacy and 2025-09. problemtools judges them mostly like the
    /// legacy version.
    Draft,
    /// The 2025-09 format.
    Current,
}

/// Converts a Kattis language code. An unknown code is kept as it is, and is reported later.
pub fn language_of(code: &str) -> Language {
    match code {
        "python3" | "python3numpy" => "python",
        other => other,
    }
    .into()
}
