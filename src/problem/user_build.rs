//! The user's own compiler flags and include folders for `run` and `stress`, and the secret files
//! that must never become readable through those folders.

use super::format::is_problem;
use super::sources::ProgramRole;
use crate::language::{Language, LanguageConfig};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

/// The user's build settings, together with one problem's secret files, which the settings must not
/// make readable.
#[derive(Debug, Default)]
pub struct UserBuildConfig {
    /// True if the run is only for practice. False if the result counts as a grade, and so must
    /// equal the result of the `grade` command.
    pub practice: bool,
    /// The language tables of `config.toml`.
    pub from_file: BTreeMap<Language, LanguageConfig>,
    /// The `flags`, `include` and `readable` given on the command line.
    pub from_command_line: LanguageConfig,
    /// The role of the program being judged. Only that program gets the compiler flags from the
    /// command line.
    pub judged_role: ProgramRole,
    /// The canonical path of the problem's folder.
    pub root: PathBuf,
    /// The canonical paths of the answers, the reference solution and the `submissions` folder.
    pub secrets: HashSet<PathBuf>,
}

impl UserBuildConfig {
    pub fn is_practice(&self) -> bool {
        self.practice
    }

    /// Returns the `flags`, `include` and `readable` settings for one program. A checker gets no
    /// flags, because the flags are meant for the user's own code.
    pub fn for_program(&self, language: &Language, role: ProgramRole) -> LanguageConfig {
        let is_solution = matches!(role, ProgramRole::Contestant | ProgramRole::Reference);
        let from_file = self.from_file.get(language).map(|row| (row, is_solution));
        let from_command_line = (&self.from_command_line, role == self.judged_role);
        let mut row = LanguageConfig::default();
        for (layer, has_flags) in from_file.into_iter().chain([from_command_line]) {
            if let (Some(flags), true) = (&layer.flags, has_flags) {
                (row.flags.get_or_insert_default().0).extend_from_slice(&flags.0);
            }
            // The compiler uses the first folder that has a header, so the folders from the command
            // line go first.
            let folders = layer.include.iter().flatten().cloned();
            row.include.get_or_insert_default().splice(0..0, folders);
            (row.readable.get_or_insert_default()).extend(layer.readable.iter().flatten().cloned());
        }
        row
    }

    /// Returns whether the canonical `path` is an answer, the reference solution or a submission.
    /// A `submissions` folder is not secret if it holds `source` and belongs to no problem.
    pub fn is_secret(&self, path: &Path, source: &Path) -> bool {
        path.ancestors().any(|outer| {
            let in_problem = || outer.parent().is_some_and(is_problem);
            self.secrets.contains(outer)
                || outer.ends_with("submissions") && (!source.starts_with(outer) || in_problem())
        })
    }

    /// Returns the secret files that the user's `include` and `readable` folders would make
    /// readable, even though the sandbox hides the problem's folder.
    pub fn exposed_secrets(&self) -> Vec<&Path> {
        let rows = self.from_file.values().chain([&self.from_command_line]);
        let opened: Vec<PathBuf> = rows
            .flat_map(|row| row.readable.iter().chain(&row.include).flatten())
            .filter_map(|path| Path::new(path).canonicalize().ok())
            .collect();
        let is_exposed = |secret: &Path| {
            let mut around = opened.iter().filter(|folder| secret.starts_with(folder));
            around.any(|folder| folder.starts_with(&self.root) || !secret.starts_with(&self.root))
        };
        let secrets = self.secrets.iter().map(PathBuf::as_path);
        secrets.filter(|secret| is_exposed(secret)).collect()
    }
}
