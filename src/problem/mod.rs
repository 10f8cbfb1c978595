//! Turns folders into [`Problem`]s. Only this module knows the formats that they come in.

mod case;
mod expectation;
mod find;
mod group;
mod kattis;
mod language;
mod native;
mod overrides;
mod pattern;
mod polygon;
mod tool;
mod walk;

pub use case::{Case, CaseSettings};
pub use expectation::{Example, Expectation, Requirement};
pub use find::{Need, Query, find, is_problem};
pub use group::{Aggregate, Group, Member, Passes};
pub use language::{
    CommandLine, LanguageSettings, ROWLESS_LANGUAGES, built_in_languages, has_built_in_extension,
};
pub use overrides::{Overrides, file_name};
pub use pattern::Patterns;
pub use tool::{Checker, Protocol, Source, Tool, Validator};

use crate::model::{Bytes, LimitOverrides, Limits};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ProblemError(String);

impl ProblemError {
    fn at(path: &Path, what: impl Display) -> Self {
        Self(format!("{}: {what}", path.display()))
    }
}

type Result<T, E = ProblemError> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    pub aliases: Vec<String>,
    pub root: PathBuf,
    /// What the user can type to name this problem again.
    pub address: PathBuf,
    /// Read from another tool's package, which is never written to.
    pub imported: bool,
    pub cases: Vec<Case>,
    /// What `cases` in the manifest narrows the search to.
    case_filter: Option<Patterns>,
    /// Absent where the package scores in a way that is not supported.
    pub scoring: Option<Group>,
    pub limits: LimitOverrides,
    pub language_limits: BTreeMap<String, LimitOverrides>,
    /// How to find the time limit where none is given.
    pub time_inference: Option<TimeInference>,
    pub checker_limits: Limits,
    pub io: Io,
    /// All must accept. Without any, and without an interactor, outputs are compared.
    pub checkers: Vec<Checker>,
    pub interactor: Option<Checker>,
    pub reference: Option<Tool>,
    pub generator: Option<Tool>,
    pub validators: Vec<Validator>,
    pub recipes: Vec<Recipe>,
    /// The settings for a case that is made on the spot. It has no files.
    pub fresh_case: Case,
    pub examples: Vec<Example>,
    pub languages: BTreeMap<String, LanguageSettings>,
    pub terms: Terms,
    pub warnings: Vec<String>,
    /// Parts that only `verify` would use, and that it has to leave out.
    pub unverifiable: Vec<String>,
}

impl Problem {
    fn new(root: &Path) -> Self {
        let real = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        let name = root
            .file_name()
            .or(real.file_name())
            .unwrap_or("cases".as_ref());
        Self {
            name: walk::name_of(name.as_ref()),
            aliases: Vec::new(),
            root: root.to_owned(),
            address: root.to_owned(),
            imported: false,
            cases: Vec::new(),
            case_filter: None,
            scoring: None,
            limits: LimitOverrides::default(),
            language_limits: BTreeMap::new(),
            time_inference: None,
            checker_limits: Limits::JURY,
            io: Io::default(),
            checkers: Vec::new(),
            interactor: None,
            reference: None,
            generator: None,
            validators: Vec::new(),
            recipes: Vec::new(),
            fresh_case: Case::new(
                "stress".into(),
                PathBuf::new(),
                PathBuf::new(),
                Default::default(),
            ),
            examples: Vec::new(),
            languages: built_in_languages().clone(),
            terms: Terms::default(),
            warnings: Vec::new(),
            unverifiable: Vec::new(),
        }
    }

    fn imported(root: &Path) -> Self {
        let mut problem = Self::new(root);
        problem.imported = true;
        problem.io.normalize = false;
        problem
    }

    pub fn limits_for(&self, language: &str) -> Limits {
        let own = self.language_limits.get(language).copied();
        own.unwrap_or_default().or(self.limits).with_defaults()
    }

    /// Its cases, present and to come.
    fn all_cases_mut(&mut self) -> impl Iterator<Item = &mut Case> {
        let recipes = self.recipes.iter_mut().map(|recipe| &mut recipe.case);
        self.cases
            .iter_mut()
            .chain(recipes)
            .chain([&mut self.fresh_case])
    }

    pub fn selected_cases(&self) -> impl Iterator<Item = (usize, &Case)> {
        self.cases
            .iter()
            .enumerate()
            .filter(|(_, case)| case.selected)
    }
}

#[derive(Clone, Debug)]
pub struct Io {
    pub normalize: bool,
    pub input: Option<String>,
    pub output: Option<String>,
}

impl Default for Io {
    fn default() -> Self {
        Self {
            normalize: true,
            input: None,
            output: None,
        }
    }
}

/// The limit is the slowest accepted run times `factor`, rounded up to whole `step`s of seconds.
#[derive(Clone, Copy, Debug)]
pub struct TimeInference {
    pub factor: f64,
    pub step: f64,
}

/// A case that the generator writes.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub case: Case,
    pub args: Vec<String>,
}

/// What a package adds to every solution, or demands of it.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    /// Folders of files to add, by language; `default` serves the languages that have none.
    pub includes: BTreeMap<String, PathBuf>,
    /// Text to replace in the package's own programs, and its replacement.
    pub constants: Vec<(String, String)>,
    pub only_languages: Option<Vec<String>>,
    pub most_code: Option<Bytes>,
}

impl Terms {
    pub fn fill_in(&self, text: String) -> String {
        let constants = self.constants.iter();
        constants.fold(text, |text, (name, value)| text.replace(name, value))
    }
}
