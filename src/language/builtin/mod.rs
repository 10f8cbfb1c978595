//! The descriptions of the built-in languages.

mod c;
mod cpp;
mod go;
mod java;
mod javascript;
mod kotlin;
mod python;
mod rust;

use super::description::{LanguageDescription, RuntimeErrorPatterns};

/// All built-in languages, in the order in which their `exception_patterns` are tried.
pub static DESCRIPTIONS: [LanguageDescription; 9] = [
    python::PYTHON,
    python::PYPY,
    java::JAVA,
    kotlin::KOTLIN,
    javascript::JAVASCRIPT,
    cpp::CPP,
    c::C,
    rust::RUST,
    go::GO,
];

/// Returns the runtime error messages that `kind` selects, from all built-in languages. Any program
/// may print any of these messages, because a user-defined command or language can start any
/// runtime.
pub fn runtime_messages<T: Copy + 'static>(
    kind: fn(&RuntimeErrorPatterns) -> &'static [T],
) -> impl Iterator<Item = T> {
    let lists = DESCRIPTIONS.iter().map(move |each| kind(&each.messages));
    lists.flatten().copied()
}
