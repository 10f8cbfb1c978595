//! A problem as it was loaded on this machine. It consists of a [`ProblemSpec`], and of the paths,
//! programs and selected cases that only local commands need.

use super::case::Case;
use super::case_paths::CasePathPattern;
use super::example::ExampleSolution;
use super::group::round_score;
use super::jury::{Generator, JuryProgram, Validator};
use super::limits::LimitLayers;
use super::pattern::CasePatterns;
use super::pending::PendingTestData;
use super::program_tests::ProgramTests;
use super::rubric::RubricItem;
use super::sources::ProgramPath;
use super::spec::ProblemSpec;
use super::statement::LatexStatement;
use crate::language::{Language, LanguageConfig};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// A loaded problem. Its [`ProblemSpec`] is shared through an `Arc`, except in a [`ProblemDraft`].
#[derive(Clone, Debug)]
pub struct Problem<S = Arc<ProblemSpec>> {
    pub spec: S,
    pub limits: LimitLayers,
    /// The name that people see on the server's pages.
    pub title: Option<String>,
    /// A file of Markdown, HTML or PDF inside the problem's folder.
    pub statement: Option<PathBuf>,
    /// The items that `grade` and `serve` add to the points of the cases.
    pub rubric: Vec<RubricItem>,
    /// Other names for the problem that students may use in their file names.
    pub aliases: Vec<String>,
    pub root: PathBuf,
    /// The path that the user can type to select this problem in another command.
    pub user_path: PathBuf,
    pub selection: CaseSelection,
    /// The test data that the engine generates before it judges anything.
    pub pending: PendingTestData,
    pub tools: ProblemAuthoring,
    pub warnings: Vec<String>,
}

/// A problem that is still being read.
pub type ProblemDraft = Problem<ProblemSpec>;

/// Which test data files of a problem must already exist for a command to work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequiredTestData {
    /// Both the inputs and the answers.
    Cases,
    /// Only the inputs. The answers may not have been written yet.
    Inputs,
    /// No files. The cases may exist only as `[[generate]]` entries.
    Nothing,
}

/// The indexes of the cases that the command line asks for, in order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CaseSelection(pub Arc<[usize]>);

impl CaseSelection {
    pub fn all(spec: &ProblemSpec) -> Self {
        Self((0..spec.cases.len()).collect())
    }
}

/// The programs and settings that a problem setter uses to create and check the problem. They do
/// not affect any submission's score.
#[derive(Clone, Debug)]
pub struct ProblemAuthoring {
    pub reference: Option<JuryProgram>,
    /// The code that students start from, if the problem has a test suite and a `starter` folder.
    pub starter: Option<ProgramPath>,
    /// `stress` and `audit` use these in turn. The first is the default for `[[generate]]`.
    pub generators: Vec<Generator>,
    /// Whether `generators` comes from the command line.
    pub has_generator_flag: bool,
    pub validators: Vec<Validator>,
    pub program_tests: ProgramTests,
    pub latex_statement: Option<LatexStatement>,
    /// Whether the setter gave points. If not, the scoring is only minejudge's default.
    pub has_points: bool,
    /// The `[[generate]]` entries that the command line selects.
    pub to_generate: Vec<CaseToGenerate>,
    /// The settings for a case that is created at run time, for example by `stress`. The template
    /// has no input or answer file.
    pub case_template: Case,
    /// The `cases` key of the manifest, which limits the search for cases.
    pub case_filter: Option<CasePatterns>,
    pub examples: Vec<ExampleSolution>,
    /// The warnings that only `verify` shows.
    pub verify_warnings: Vec<String>,
    /// Says which parts of the problem `verify` should check, but cannot read.
    pub unread_parts: Vec<String>,
    /// The files and folders that the manifest names as data, whatever their extensions.
    pub data_paths: Vec<PathBuf>,
    /// The manifest's `[languages]` tables, which take precedence over the tables in the user's
    /// `config.toml`.
    pub languages: BTreeMap<Language, LanguageConfig>,
    /// Where to save new cases, if the problem was found from a source file.
    pub new_cases: Option<CasePathPattern>,
}

/// A case that the generator writes.
#[derive(Clone, Debug)]
pub struct CaseToGenerate {
    pub case: Case,
    /// Replaces the problem's generator for this case.
    pub generator: Option<Generator>,
    pub args: Vec<String>,
}

impl Problem {
    /// Returns the canonical paths that the manifest's `readable` and `include` keys open.
    pub fn opened_paths(&self) -> impl Iterator<Item = PathBuf> {
        let rows = self.tools.languages.values();
        let paths = rows.flat_map(|row| row.readable.iter().flatten());
        paths.filter_map(|path| std::fs::canonicalize(path).ok())
    }

    /// Returns the most that the cases and the rubric give together.
    pub fn max_mark(&self) -> f64 {
        round_score(self.spec.max_score() + self.rubric.iter().map(|item| item.points).sum::<f64>())
    }

    pub fn selected_cases(&self) -> impl Iterator<Item = &Case> {
        let indexes = self.selection.0.iter();
        indexes.map(|&index| &self.spec.cases[index])
    }
}

impl ProblemAuthoring {
    /// Returns the problem's generators, and then those that `[[generate]]` entries name.
    pub fn all_generators(&self) -> impl Iterator<Item = &Generator> {
        let of_entries = self.to_generate.iter().flat_map(|entry| &entry.generator);
        self.generators.iter().chain(of_entries)
    }

    pub fn generator_of<'a>(&'a self, entry: &'a CaseToGenerate) -> Option<&'a Generator> {
        entry.generator.as_ref().or(self.generators.first())
    }

    pub fn set_validator(&mut self, name: &str, tool: JuryProgram) {
        self.validators = vec![Validator {
            name: name.to_owned(),
            program: tool,
            valid_exit_codes: &[0, 42],
        }];
    }

    /// Sets the reference solution. A built-in reference also supplies a validator and a generator,
    /// if the problem does not have its own.
    pub fn set_reference(&mut self, reference: JuryProgram) {
        if let JuryProgram::Builtin(builtin) = reference {
            if self.generators.is_empty() {
                self.generators.push(Generator {
                    name: builtin.name().into(),
                    program: reference.clone(),
                    args: Vec::new(),
                });
            }
            if self.validators.is_empty() {
                self.set_validator(builtin.name(), reference.clone());
            }
        }
        self.reference = Some(reference);
    }
}
