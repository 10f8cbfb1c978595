//! A problem as it was loaded on this machine: its specification, and the paths, programs and
//! selected cases that only local commands need.

use super::case::Case;
use super::case_paths::CasePathPattern;
use super::example::ExampleSolution;
use super::jury::{JuryProgram, Validator};
use super::limits::LimitLayers;
use super::pattern::CasePatterns;
use super::pending::PendingTestData;
use super::spec::ProblemSpec;
use crate::language::{Language, LanguageConfig};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// A loaded problem. Its specification is shared, except in a [`ProblemDraft`].
#[derive(Clone, Debug)]
pub struct Problem<S = Arc<ProblemSpec>> {
    pub spec: S,
    pub limits: LimitLayers,
    /// Other names that students' files use for it.
    pub aliases: Vec<String>,
    pub root: PathBuf,
    /// The path that the user can type to name this problem again.
    pub user_path: PathBuf,
    pub selection: CaseSelection,
    /// The test data that the engine generates before it judges anything.
    pub pending: PendingTestData,
    pub tools: JuryTools,
    pub warnings: Vec<String>,
}

/// A problem that is still being read.
pub type ProblemDraft = Problem<ProblemSpec>;

/// Which of a problem's files must already exist for a command to work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequiredFiles {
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

/// What a problem setter uses to create and check the problem. No mark depends on it.
#[derive(Clone, Debug)]
pub struct JuryTools {
    pub reference: Option<JuryProgram>,
    pub generator: Option<JuryProgram>,
    pub validators: Vec<Validator>,
    /// The `[[generate]]` entries that the command line selects.
    pub to_generate: Vec<GenerateEntry>,
    /// The settings for a case that is created at run time, as by `stress`. It has no files.
    pub case_template: Case,
    /// The `cases` key of the manifest, which limits the search for cases.
    pub case_filter: Option<CasePatterns>,
    pub examples: Vec<ExampleSolution>,
    /// A message for each part that only `verify` would use, and that it must skip.
    pub verify_warnings: Vec<String>,
    /// The files and folders that the manifest names as data, whatever their extensions.
    pub data_paths: Vec<PathBuf>,
    /// The manifest's language tables, which take precedence over the user's.
    pub languages: BTreeMap<Language, LanguageConfig>,
    /// Where to save new cases, if the problem was found from a source file.
    pub new_cases: Option<CasePathPattern>,
}

/// A case that the generator writes.
#[derive(Clone, Debug)]
pub struct GenerateEntry {
    pub case: Case,
    pub args: Vec<String>,
}

impl Problem {
    pub fn selected_cases(&self) -> impl Iterator<Item = &Case> {
        let indexes = self.selection.0.iter();
        indexes.map(|&index| &self.spec.cases[index])
    }
}

impl JuryTools {
    pub fn set_validator(&mut self, name: &str, tool: JuryProgram) {
        self.validators = vec![Validator {
            name: name.to_owned(),
            program: tool,
            valid_exit_codes: &[0, 42],
        }];
    }

    /// Sets the reference solution. A built-in one also supplies the validator and the generator,
    /// unless the problem has its own.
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
