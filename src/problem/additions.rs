//! What one user adds to the builds of `run` and `stress`, and what that must never open.

use super::format::is_problem;
use super::sources::ProgramRole;
use crate::language::{Language, LanguageConfig};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

/// The user's `config.toml`.
#[derive(Clone, Debug, Default)]
pub struct ConfigFile {
    /// The source that `listen` gives each new problem.
    pub template: Option<PathBuf>,
    pub languages: BTreeMap<Language, LanguageConfig>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RunPurpose {
    /// The user's own headers are found, and the loop of editing and judging is kept short.
    #[default]
    Practice,
    /// The result is a mark, and so must be what `grade` would give.
    Marks,
}

#[derive(Clone, Debug, Default)]
pub struct UserConfig {
    pub purpose: RunPurpose,
    /// Absent where it is not to be read.
    pub config: Option<ConfigFile>,
    /// The `flags`, `include` and `readable` of the command line.
    pub typed: LanguageConfig,
    /// The program that the command judges, which alone gets the typed flags.
    pub judged: ProgramRole,
}

/// The user's additions, with what they must not open of one problem.
#[derive(Debug, Default)]
pub struct UserBuildConfig {
    pub personal: UserConfig,
    pub root: PathBuf,
    /// By their real paths.
    pub secrets: HashSet<PathBuf>,
}

impl UserBuildConfig {
    pub fn is_practice(&self) -> bool {
        self.personal.purpose == RunPurpose::Practice
    }

    /// The `flags`, `include` and `readable` for one program. A checker gets no flags, since they
    /// are meant for the user's own code.
    pub fn for_program(&self, language: &Language, role: ProgramRole) -> LanguageConfig {
        let UserConfig { config, typed, .. } = &self.personal;
        let saved = config.as_ref().and_then(|c| c.languages.get(language));
        let mut row = LanguageConfig::default();
        let is_solution = matches!(role, ProgramRole::Contestant | ProgramRole::Reference);
        let layers = saved.map(|saved| (saved, is_solution)).into_iter();
        for (layer, has_flags) in layers.chain([(typed, role == self.personal.judged)]) {
            if let (Some(flags), true) = (&layer.flags, has_flags) {
                (row.flags.get_or_insert_default().0).extend_from_slice(&flags.0);
            }
            // The first folder that has a header wins, so the command line's come first.
            let folders = layer.include.iter().flatten().cloned();
            row.include.get_or_insert_default().splice(0..0, folders);
            (row.readable.get_or_insert_default()).extend(layer.readable.iter().flatten().cloned());
        }
        row
    }

    /// Whether the real path `path` is an answer, the reference or somebody's submission.
    /// A folder named `submissions` that holds `source` and is no problem's is the user's own.
    pub fn is_secret(&self, path: &Path, source: &Path) -> bool {
        path.ancestors().any(|outer| {
            let is_problem_s = || outer.parent().is_some_and(is_problem);
            self.secrets.contains(outer)
                || outer.ends_with("submissions") && (!source.starts_with(outer) || is_problem_s())
        })
    }

    /// The secrets that the user's folders would open, though the problem's folder is hidden.
    pub fn exposed_secrets(&self) -> Vec<&Path> {
        let saved = (self.personal.config.iter()).flat_map(|config| config.languages.values());
        let rows = saved.chain([&self.personal.typed]);
        let opened = rows.flat_map(|row| row.readable.iter().chain(&row.include).flatten());
        let opened: Vec<PathBuf> = opened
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
