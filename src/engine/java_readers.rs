//! Finds out whether a Java program crashes because it creates several readers of standard input.
//!
//! Each reader fills a buffer of its own. At a keyboard that buffer gets one line, but from a file
//! it also gets the lines that the later readers need. The program is built again with one shared
//! reader, and the cause counts only if that build behaves differently.

use super::prepared::{BuildComparison, PreparedProgram};
use crate::model::{CaseResult, FailureCause};
use crate::problem::Case;
use crate::program::DiagnosticChanges;
use regex::bytes::Regex;
use std::sync::LazyLock;

/// Matches the creation of a `Scanner` or a `BufferedReader` on `System.in`.
static NEW_READER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) new \s+ (?<class> (?:java\.\w+\.)? (?<name> Scanner | BufferedReader) ) \s* \( \s*
        (?: System\.in | new \s+ [\w.]*InputStreamReader \s* \( \s* System\.in \s* \) ) \s* \)";
    Regex::new(pattern).expect("the pattern is valid")
});

/// An expression that creates the reader only once. Any class can reach the system's properties, so
/// the reader is kept there and no class needs a new field.
const SHARED_READER: &str =
    r#"${class}.class.cast(System.getProperties().computeIfAbsent("${name}", reader__ -> ${0}))"#;

/// Whether the stack trace is that of a reader which has found no input: a `Scanner` throws an
/// exception, and a `BufferedReader` returns `null`.
pub fn may_lack_input(result: &CaseResult) -> bool {
    let stderr = result.detail.as_ref().and_then(|it| it.stderr.as_ref());
    stderr.is_some_and(|trace| {
        ["java.util.Scanner", "null", "NullPointer"]
            .iter()
            .any(|word| trace.contains(word))
    })
}

impl PreparedProgram {
    /// Adds the reason to `exception`, the cause of a crash on `case`, if it is a second reader.
    pub(super) fn find_second_reader(
        &self,
        case: &Case,
        exception: &FailureCause,
    ) -> Option<FailureCause> {
        let mut sources = self.program().sources.iter();
        let found = sources.find_map(|source| NEW_READER.captures(source.text.as_bytes()))?;
        let name = String::from_utf8_lossy(&found["name"]);
        let edit = |_: &str, source: &[u8]| {
            let shared = || {
                NEW_READER
                    .replace_all(source, SHARED_READER.as_bytes())
                    .into()
            };
            NEW_READER.is_match(source).then(shared)
        };
        let changes = DiagnosticChanges {
            flags: &[],
            edit: Some(&edit),
        };
        let text = format!(
            "{} The program creates more than one `{name}` on `System.in`, and the first `{name}` takes the input that the others need. Create one, and use it everywhere.",
            exception.text
        );
        let comparison = BuildComparison {
            first: self.clone(),
            second: self.rebuilt_with(changes)?,
            cause: FailureCause {
                text,
                ..exception.clone()
            },
        };
        comparison.confirmed_on(case)
    }
}
