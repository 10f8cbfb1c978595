//! A problem as it was found on this machine: its specification, and what lies around that.

use super::case::Case;
use super::example::ExampleSolution;
use super::limits::LimitLayers;
use super::pattern::CasePatterns;
use super::place::CasePlace;
use super::spec::ProblemSpec;
use super::tool::{JuryProgram, Validator};
use super::unmade::PendingTestData;
use super::walk;
use crate::language::{Language, LanguageConfig};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Problem<S = Arc<ProblemSpec>> {
    pub spec: S,
    pub limits: LimitLayers,
    /// Other names that students' files use for it.
    pub aliases: Vec<String>,
    pub root: PathBuf,
    /// What the user can type to name this problem again.
    pub address: PathBuf,
    pub selection: CaseSelection,
    /// The engine makes these as it settles the problem.
    pub unmade: PendingTestData,
    pub tools: Tools,
    pub warnings: Vec<String>,
}

/// A problem that is still being read.
pub type ProblemDraft = Problem<ProblemSpec>;

/// How complete a command needs a problem to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequiredFiles {
    Cases,
    /// What is expected of them may not have been written yet.
    Inputs,
    /// The cases may not have been generated yet.
    Recipes,
}

/// The indexes of the cases that the command line asks for, in order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CaseSelection(pub Arc<[usize]>);

impl CaseSelection {
    pub fn all(spec: &ProblemSpec) -> Self {
        Self((0..spec.cases.len()).collect())
    }
}

/// What a setter makes and checks the problem with. No mark depends on it.
#[derive(Clone, Debug)]
pub struct Tools {
    pub reference: Option<JuryProgram>,
    pub generator: Option<JuryProgram>,
    pub validators: Vec<Validator>,
    /// Only those that the command line asks for.
    pub recipes: Vec<GenerateEntry>,
    /// The pattern for a case that is made on the spot. It has no files.
    pub fresh_case: Case,
    /// What `cases` in the manifest narrows the search to.
    pub case_filter: Option<CasePatterns>,
    pub examples: Vec<ExampleSolution>,
    /// Parts that only `verify` would use, and that it has to leave out.
    pub unverifiable: Vec<String>,
    /// The files and folders that the manifest names as data, whatever their extensions.
    pub data: Vec<PathBuf>,
    /// The rows of its own manifest, which outrank the user's.
    pub languages: BTreeMap<Language, LanguageConfig>,
    /// Where saved cases go, if the problem was found from a source.
    pub new_cases: Option<CasePlace>,
}

/// A case that the generator writes.
#[derive(Clone, Debug)]
pub struct GenerateEntry {
    pub case: Case,
    pub args: Vec<String>,
}

impl ProblemDraft {
    pub fn new(root: &Path) -> Self {
        let real = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        let name = root.file_name().or(real.file_name());
        Self {
            spec: ProblemSpec::new(walk::name_of(name.unwrap_or("cases".as_ref()).as_ref())),
            limits: LimitLayers::default(),
            aliases: Vec::new(),
            root: root.to_owned(),
            address: root.to_owned(),
            selection: CaseSelection::default(),
            unmade: PendingTestData::default(),
            tools: Tools {
                reference: None,
                generator: None,
                validators: Vec::new(),
                recipes: Vec::new(),
                fresh_case: Case::new("stress".into(), PathBuf::new(), PathBuf::new()),
                case_filter: None,
                examples: Vec::new(),
                unverifiable: Vec::new(),
                data: Vec::new(),
                languages: BTreeMap::new(),
                new_cases: None,
            },
            warnings: Vec::new(),
        }
    }

    pub fn imported(root: &Path) -> Self {
        let mut problem = Self::new(root);
        problem.spec.imported = true;
        problem.spec.io.normalize = false;
        problem
    }

    /// Warns of a file or folder in it that would change results if it were read.
    pub fn ignore(&mut self, part: impl AsRef<Path>, why: &str) {
        let path = walk::name_of(&self.root.join(part));
        self.warnings.push(format!("{path} is ignored: {why}"));
    }

    /// Its cases, present and to come.
    pub fn all_cases_mut(&mut self) -> impl Iterator<Item = &mut Case> {
        let recipes = self.tools.recipes.iter_mut();
        (self.spec.cases.iter_mut())
            .chain(recipes.map(|recipe| &mut recipe.case))
            .chain([&mut self.tools.fresh_case])
    }

    pub fn finish(self) -> Problem {
        Problem {
            spec: Arc::new(self.spec),
            limits: self.limits,
            aliases: self.aliases,
            root: self.root,
            address: self.address,
            selection: self.selection,
            unmade: self.unmade,
            tools: self.tools,
            warnings: self.warnings,
        }
    }
}

impl Problem {
    pub fn selected_cases(&self) -> impl Iterator<Item = &Case> {
        let indexes = self.selection.0.iter();
        indexes.map(|&index| &self.spec.cases[index])
    }
}

impl Tools {
    pub fn set_validator(&mut self, name: &str, tool: JuryProgram) {
        self.validators = vec![Validator {
            name: name.to_owned(),
            tool,
            accepts: &[0, 42],
        }];
    }

    /// A built-in reference brings its validator and generator, unless the problem has its own.
    pub fn set_reference(&mut self, reference: JuryProgram) {
        if let JuryProgram::Builtin(builtin) = reference {
            self.generator.get_or_insert(reference.clone());
            if self.validators.is_empty() {
                self.set_validator(builtin.name(), reference.clone());
            }
        }
        self.reference = Some(reference);
    }
}
