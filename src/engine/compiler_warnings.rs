//! Builds a C or C++ program once more, to read GCC's warnings about it. This needs GCC 12 or later.

use super::prepared::PreparedProgram;
use crate::model::{SourceLocation, SourceText};
use crate::program::{DiagnosticChanges, SourceEditor};
use regex::Regex;
use std::sync::LazyLock;

/// GCC follows a variable through loops and branches only when it optimises, and `-Og` is the
/// quickest level that does so.
const FLAGS: [&str; 8] = [
    "-Og",
    "-Wuninitialized",
    "-Wmaybe-uninitialized",
    "-Wreturn-type",
    "-Wno-error",
    "-fno-diagnostics-show-caret",
    "-fdiagnostics-column-unit=byte",
    "-ftrivial-auto-var-init=pattern",
];

static WARNING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:\./)?(.+):(\d+):(\d+): warning: (.*)").expect("the pattern is valid")
});

pub struct CompilerWarning<'a> {
    pub location: SourceLocation,
    /// The position in the line, in bytes and counted from 1.
    pub column: usize,
    pub message: &'a str,
    pub is_in_main: bool,
}

/// Returns the warnings in a compiler's output that are about one of the program's own `sources`.
pub fn own_warnings<'a>(printed: &'a str, sources: &[SourceText]) -> Vec<CompilerWarning<'a>> {
    let mut is_in_main = false;
    let warning = |line: &'a str| {
        if let Some((_, function)) = line.split_once(": In ") {
            is_in_main = function
                .split(['‘', '’', '\'', ' ', '('])
                .any(|word| word == "main");
        }
        let (_, [file, line, column, message]) = WARNING.captures(line)?.extract();
        let file = sources
            .iter()
            .find(|source| source.name == file)?
            .name
            .clone();
        let line = line.parse().ok()?;
        Some(CompilerWarning {
            location: SourceLocation { file, line },
            column: column.parse().ok()?,
            message,
            is_in_main,
        })
    };
    printed.lines().filter_map(warning).collect()
}

impl PreparedProgram {
    /// Returns the build that asks for warnings, with its warnings. Its local variables start with
    /// bytes other than zero. Returns `None` if there is no such build, or no warning.
    pub(super) fn with_warnings(&self) -> Option<(&Self, Vec<CompilerWarning<'_>>)> {
        let build = || self.variant_of_warning_build(&[], None);
        let built = self
            .warning_check_builds
            .with_warnings
            .get_or_init(build)
            .as_ref()?;
        let program = built.program();
        Some((
            built,
            own_warnings(program.warnings.as_ref()?, &program.sources),
        ))
    }

    /// Builds the program as `with_warnings` does, but with more `flags` or with an `edit`.
    pub(super) fn variant_of_warning_build(
        &self,
        flags: &[&str],
        edit: Option<SourceEditor>,
    ) -> Option<Self> {
        let config = self.spec().languages.config(self.language())?;
        if !config.is_c_or_cpp() {
            return None;
        }
        let flags = &[&FLAGS[..], flags].concat();
        self.rebuilt_with(DiagnosticChanges { flags, edit })
    }
}
