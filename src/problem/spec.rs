//! Everything about a problem that decides a result, except its limits. The serialized form
//! contains no path, so it is the same on every machine.

use super::case::Case;
use super::group::{Group, round_score};
use super::jury::Checker;
use super::sources::{ProgramRole, ProgramSources};
use super::suite::TestSuite;
use super::user_build::UserBuildConfig;
use crate::compare::UserRegex;
use crate::files::referenced::MAKEFILE_NAMES;
use crate::files::{Blob, NamedBlob};
use crate::language::{CommandLine, Language, LanguageRegistry};
use crate::model::{Bytes, Limits};
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The data that is needed to judge a problem: its cases, scoring, checkers and submission rules.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProblemSpec {
    pub name: String,
    /// Whether the problem was read from another tool's package. minejudge never writes to such a
    /// package.
    pub imported: bool,
    pub cases: Vec<Case>,
    /// The scoring tree, or `None` if the package's way of scoring is not supported.
    pub scoring: Option<Group>,
    pub io: IoSettings,
    /// The checkers, all of which must accept the output. With no checker and no interactor, the
    /// output is compared with the answer.
    pub checkers: Vec<Checker>,
    pub interactor: Option<Checker>,
    /// The maximum number of runs for one case. If it is above 1, the checker or interactor may ask
    /// to run the program again on a new input.
    pub max_passes: u32,
    /// The program that decides the verdict and score of the groups that have `grader` arguments.
    pub grader: Option<ProgramSources>,
    pub checker_limits: Limits,
    pub languages: LanguageRegistry,
    pub rules: SubmissionRules,
    /// The teacher's unit tests. If there are any, every case is one of them.
    pub suite: Option<TestSuite>,
    pub build: BuildOptions,
    /// The user's build settings, which are set for `run` and `stress`. They are not sent to
    /// workers.
    #[serde(skip)]
    pub user_build: Option<Arc<UserBuildConfig>>,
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
            max_passes: 1,
            grader: None,
            checker_limits: Limits::JURY,
            languages: LanguageRegistry::built_in().clone(),
            rules: SubmissionRules::default(),
            suite: None,
            build: BuildOptions::default(),
            user_build: None,
        }
    }

    /// Returns the user's build settings if this run is only for practice. Returns `None` if the
    /// result counts as a grade.
    pub fn practice_config(&self) -> Option<&UserBuildConfig> {
        self.user_build.as_deref().filter(|own| own.is_practice())
    }

    pub fn max_score(&self) -> f64 {
        self.scoring
            .as_ref()
            .map_or(0.0, |root| round_score(root.max_score()))
    }

    /// Returns whether the submission rules apply to a program in this role. The rules do not apply
    /// to the example solutions of an imported package, because the original tools for that format
    /// do not apply them either.
    pub fn rules_apply_to(&self, role: ProgramRole) -> bool {
        role == ProgramRole::Contestant || role == ProgramRole::Example && !self.imported
    }

    /// Returns whether minejudge has a driver that calls a function in this language. A language
    /// that the problem defines has one if its extensions are those of a language that has one.
    pub fn can_call_function_in(&self, language: &Language) -> bool {
        let name = self
            .languages
            .config(language)
            .map(|row| row.description().name);
        matches!(
            name,
            Some("python" | "pypy" | "javascript" | "java" | "cpp")
        )
    }

    /// Returns every file that this [`ProblemSpec`] refers to.
    pub fn blobs(&self) -> impl Iterator<Item = &Blob> {
        let programs = self.checkers.iter().chain(&self.interactor);
        let includes = self.rules.includes.values().flatten();
        let includes = includes.chain(&self.rules.default_includes);
        let tests = self.suite.iter().flat_map(|suite| &suite.files);
        (self.cases.iter().flat_map(Case::blobs))
            .chain(programs.flat_map(|checker| checker.sources.blobs()))
            .chain(self.grader.iter().flat_map(ProgramSources::blobs))
            .chain(includes.chain(tests).map(|file| &file.blob))
    }
}

/// How a program gets its input and gives its output.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IoSettings {
    /// Whether the input's encoding and line ends are normalized before the program reads it.
    pub normalize: bool,
    /// The file that the program reads instead of standard input.
    pub input: Option<String>,
    /// The file that the program writes instead of standard output.
    pub output: Option<String>,
    /// Whether answers are transcripts, which also show the lines of the input.
    pub echo: bool,
}

impl Default for IoSettings {
    fn default() -> Self {
        Self {
            normalize: true,
            input: None,
            output: None,
            echo: false,
        }
    }
}

/// How a problem's submissions are decoded and compiled.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BuildOptions {
    pub encoding: &'static Encoding,
    pub sanitize: bool,
    /// Whether a memory leak found by the sanitizers is a failure.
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

/// The files that a problem adds to every submission, and the restrictions that submissions must
/// follow.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SubmissionRules {
    pub includes: BTreeMap<Language, Vec<NamedBlob>>,
    /// The files that are added to a submission if its language is not a key of `includes`.
    pub default_includes: Vec<NamedBlob>,
    /// Pairs of a text to find and its replacement. They are applied to the package's own programs.
    pub constants: Vec<(String, String)>,
    pub allowed_languages: Option<Vec<Language>>,
    pub max_code_size: Option<Bytes>,
    /// For each language, the included file that starts the program. If a language is not listed,
    /// an included file called `main` starts the program.
    pub entries: BTreeMap<Language, String>,
    /// The file name that a submission gets if it is a single source file.
    pub save_as: BTreeMap<Language, String>,
    /// The name of the function that minejudge's own driver calls with a case's arguments.
    pub call: Option<String>,
    pub forbidden: Vec<UserRegex>,
    pub make: Option<ProjectBuild>,
}

/// The commands for submissions that are projects which `make` or `cmake` builds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProjectBuild {
    pub build: CommandLine,
    /// The command that starts the built program. It may be empty if every case has its own shell
    /// command.
    pub run: CommandLine,
}

impl ProjectBuild {
    /// Returns `make` or `cmake`.
    pub fn tool(&self) -> &str {
        self.build.0.first().map_or("make", String::as_str)
    }

    /// Returns the names that the file which describes the build may have.
    pub fn file_names(&self) -> &'static [&'static str] {
        match self.tool() {
            "cmake" => &["CMakeLists.txt"],
            _ => &MAKEFILE_NAMES,
        }
    }
}

impl SubmissionRules {
    /// The file in the work directory to which the driver for `call` writes how the call ended.
    pub const CALL_RESULT_FILE: &str = ".minejudge-result";

    pub fn includes_for(&self, language: &Language) -> &[NamedBlob] {
        let own = self.includes.get(language);
        own.unwrap_or(&self.default_includes)
    }

    /// Adds a file that is given to every submission in `language`.
    pub fn add_include(&mut self, language: Language, name: &str, blob: &Blob) {
        let (name, blob) = (name.to_owned(), blob.clone());
        let files = self.includes.entry(language).or_default();
        files.push(NamedBlob { name, blob });
    }

    pub fn allows(&self, language: &Language) -> bool {
        let only = self.allowed_languages.as_ref();
        only.is_none_or(|allowed| allowed.contains(language))
    }

    /// Replaces the package's constants in `text`.
    pub fn substitute_constants(&self, text: String) -> String {
        let constants = self.constants.iter();
        constants.fold(text, |text, (name, value)| text.replace(name, value))
    }
}
