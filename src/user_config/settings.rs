//! Combines `config.toml` with the command line, and applies both to a problem.

use super::file::UserConfigFile;
use crate::language::LanguageConfig;
use crate::problem::{JuryProgram, ProblemDraft, ProgramRole, UserBuildConfig};
use std::sync::Arc;

/// Whether the result of a run is only for the user's practice, or counts as a grade.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RunPurpose {
    /// The user's own headers can be included, and compilation is optimized for quickly editing and
    /// rerunning the program.
    #[default]
    Practice,
    /// The result counts as a grade, so it must equal the result of the `grade` command.
    Marks,
}

/// The user's build settings for one command.
#[derive(Clone, Debug, Default)]
pub struct UserConfig {
    pub purpose: RunPurpose,
    /// The content of `config.toml`, or `None` if the command does not read that file.
    pub config: Option<UserConfigFile>,
    /// The `flags`, `include` and `readable` given on the command line.
    pub command_line: LanguageConfig,
    /// The role of the program being judged. Only that program gets the compiler flags from the
    /// command line.
    pub judged_role: ProgramRole,
}

impl UserConfig {
    /// Adds the settings to a problem. `config.toml` overrides the built-in languages, and the
    /// problem's own language tables override `config.toml`.
    pub fn apply(&self, problem: &mut ProblemDraft) {
        let from_file = self.config.clone().unwrap_or_default().languages;
        for (language, mut row) in from_file.clone() {
            // These three depend on a program's role, so `UserBuildConfig` adds them later.
            (row.flags, row.include, row.readable) = (None, None, None);
            let languages = &mut problem.spec.languages;
            languages.extend(language.clone(), row);
            if let Some(own) = problem.tools.languages.get(&language) {
                languages.extend(language, own.clone());
            }
        }
        let root = problem.root.canonicalize().unwrap_or_default();
        let cases = problem.spec.cases.iter();
        let answers = cases.flat_map(|case| case.expectation.blobs().map(|blob| blob.path()));
        let reference = problem.tools.reference.iter().filter_map(JuryProgram::path);
        let submissions = root.join("submissions");
        let secrets = answers.chain(reference).chain([submissions.as_path()]);
        problem.spec.user_build = Some(Arc::new(UserBuildConfig {
            practice: self.purpose == RunPurpose::Practice,
            from_file,
            from_command_line: self.command_line.clone(),
            judged_role: self.judged_role,
            secrets: secrets.filter_map(|p| p.canonicalize().ok()).collect(),
            root,
        }));
    }
}
