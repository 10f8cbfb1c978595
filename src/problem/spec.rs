//! All of a problem that decides a result, beside its limits. It serialises, and holds no path.

use super::additions::UserBuildConfig;
use super::case::Case;
use super::group::{Group, tidy};
use super::sources::{ProgramRole, Sources};
use super::tool::Checker;
use crate::compare::TextPattern;
use crate::files::{Blob, NamedBlob};
use crate::language::{CommandLine, Language, Languages};
use crate::model::{Bytes, Limits};
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProblemSpec {
    pub name: String,
    /// Read from another tool's package, which is never written to.
    pub imported: bool,
    pub cases: Vec<Case>,
    /// Absent where the package scores in a way that is not supported.
    pub scoring: Option<Group>,
    pub io: IoSettings,
    /// All must accept. Without any, and without an interactor, outputs are compared.
    pub checkers: Vec<Checker>,
    pub interactor: Option<Checker>,
    /// Above 1, the checker or interactor may ask for the program to be run again on a new input.
    pub most_passes: u32,
    /// Gives the verdict and score of the groups that have arguments for it.
    pub grader: Option<Sources>,
    pub checker_limits: Limits,
    pub languages: Languages,
    pub rules: SubmissionRules,
    pub build: BuildOptions,
    /// Present under `run` and `stress`. They are this machine's, and never leave it.
    #[serde(skip)]
    pub additions: Option<Arc<UserBuildConfig>>,
}

impl ProblemSpec {
    pub fn new(name: String) -> Self {
        Self {
            name,
            imported: false,
            cases: Vec::new(),
            scoring: None,
            io: IoSettings::default(),
            checkers: Vec::new(),
            interactor: None,
            most_passes: 1,
            grader: None,
            checker_limits: Limits::JURY,
            languages: Languages::built_in().clone(),
            rules: SubmissionRules::default(),
            build: BuildOptions::default(),
            additions: None,
        }
    }

    /// The user's additions, unless the result is a mark.
    pub fn practice(&self) -> Option<&UserBuildConfig> {
        self.additions.as_deref().filter(|own| own.is_practice())
    }

    pub fn max_score(&self) -> f64 {
        self.scoring.as_ref().map_or(0.0, |root| tidy(root.most()))
    }

    /// Whether a program in this role is held to the rules for contestants. A package's examples
    /// are not, as its jury does not hold them to those.
    pub fn binds(&self, role: ProgramRole) -> bool {
        role == ProgramRole::Contestant || role == ProgramRole::Example && !self.imported
    }

    /// Every file that it names.
    pub fn blobs(&self) -> impl Iterator<Item = &Blob> {
        let programs = self.checkers.iter().chain(&self.interactor);
        let includes = self.rules.includes.values().flatten();
        let includes = includes.chain(&self.rules.default_includes);
        (self.cases.iter().flat_map(Case::blobs))
            .chain(programs.flat_map(|checker| checker.sources.blobs()))
            .chain(self.grader.iter().flat_map(Sources::blobs))
            .chain(includes.map(|file| &file.blob))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IoSettings {
    pub normalize: bool,
    pub input: Option<String>,
    pub output: Option<String>,
}

impl Default for IoSettings {
    fn default() -> Self {
        Self {
            normalize: true,
            input: None,
            output: None,
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BuildOptions {
    pub encoding: &'static Encoding,
    pub sanitize: bool,
    /// Under the sanitizers, memory that is lost at the end is a failure too.
    pub find_leaks: bool,
}

impl Default for BuildOptions {
    fn default() -> Self {
        Self {
            encoding: encoding_rs::UTF_8,
            sanitize: false,
            find_leaks: false,
        }
    }
}

/// What a problem adds to every solution, or demands of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SubmissionRules {
    pub includes: BTreeMap<Language, Vec<NamedBlob>>,
    /// For the languages that have none of their own.
    pub default_includes: Vec<NamedBlob>,
    /// Text to replace in the package's own programs, and its replacement.
    pub constants: Vec<(String, String)>,
    pub only_languages: Option<Vec<Language>>,
    pub most_code: Option<Bytes>,
    /// The included file that starts the program. Without one, an included `main` does.
    pub entries: BTreeMap<Language, String>,
    /// The name that a lone source gets.
    pub save_as: BTreeMap<Language, String>,
    pub forbidden: Vec<TextPattern>,
    pub make: Option<ProjectBuild>,
}

/// Submissions are projects with a build of their own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProjectBuild {
    pub build: CommandLine,
    /// It is empty where every case has a shell line of its own.
    pub run: CommandLine,
}

impl SubmissionRules {
    pub fn includes_for(&self, language: &Language) -> &[NamedBlob] {
        let own = self.includes.get(language);
        own.unwrap_or(&self.default_includes)
    }

    pub fn allows(&self, language: &Language) -> bool {
        let only = self.only_languages.as_ref();
        only.is_none_or(|allowed| allowed.contains(language))
    }

    pub fn fill_in(&self, text: String) -> String {
        let constants = self.constants.iter();
        constants.fold(text, |text, (name, value)| text.replace(name, value))
    }
}
