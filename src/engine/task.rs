//! The unit of work: one submission on one problem.

use super::settled::SettledProblem;
use crate::language::Language;
use crate::model::Fault;
use crate::problem::{CaseSelection, ExampleSolution, JuryProgram, ProgramRole, ProgramSources};
use crate::reference::Builtin;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;

/// In a serialized task `P` is the problem's digest, so that many tasks share one copy of the
/// problem.
#[derive(Clone, Serialize, Deserialize)]
pub struct Task<P = SettledProblem> {
    pub problem: P,
    pub cases: CaseSelection,
    pub submission: Submission,
    pub coverage: CaseStopPolicy,
    pub reuse: TaskCachePolicy,

    pub diagnosis: DiagnosisLevel,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Submission {
    Sources(ProgramSources),
    Builtin(Builtin),
    /// The user's own shell command, which gets the limits of `language`.
    Command {
        line: OsString,
        language: Language,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CaseStopPolicy {
    EveryCase,
    UntilFailure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TaskCachePolicy {
    /// Nothing comes from the cache, and the build takes no shortcut. This carries `--plain` to a
    /// worker on another machine.
    Plain,
    /// Builds come from the cache, but every case is run.
    Builds,
    /// Results also come from the cache if it has them, and new results are added to it.
    BuildsAndResults,
}

/// How much is done to find out why a program fails. No verdict depends on this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DiagnosisLevel {
    #[default]
    FromTheRun,
    /// C and C++ are also built with the sanitizers, and run again on their smallest failures. They
    /// are checked for uninitialised variables too.
    WithSanitizers,
}

impl Submission {
    pub fn of_example(example: &ExampleSolution) -> Result<Self, Fault> {
        example
            .program
            .list(ProgramRole::Example)
            .map(Self::Sources)
    }

    pub fn sources(&self) -> Option<&ProgramSources> {
        match self {
            Self::Sources(sources) => Some(sources),
            Self::Builtin(_) | Self::Command { .. } => None,
        }
    }

    /// Returns the submission for a problem's reference solution.
    pub fn of_reference(tool: &JuryProgram) -> Result<Self, Fault> {
        Ok(match tool {
            JuryProgram::Builtin(builtin) => Self::Builtin(*builtin),
            JuryProgram::Program(program) => Self::Sources(program.list(ProgramRole::Reference)?),
        })
    }
}

impl<P> Task<P> {
    pub fn new(problem: P, cases: CaseSelection, submission: Submission) -> Self {
        Self {
            problem,
            cases,
            submission,
            coverage: CaseStopPolicy::EveryCase,
            reuse: TaskCachePolicy::Builds,
            diagnosis: DiagnosisLevel::FromTheRun,
        }
    }

    pub fn case_count(&self) -> usize {
        self.cases.0.len()
    }

    /// Returns this task, changed so that it reads results from the cache and adds new results to
    /// the cache.
    pub fn cached(self) -> Self {
        let reuse = TaskCachePolicy::BuildsAndResults;
        Self { reuse, ..self }
    }

    pub(super) fn with_problem<Q>(self, problem: Q) -> Task<Q> {
        Task {
            problem,
            cases: self.cases,
            submission: self.submission,
            coverage: self.coverage,
            reuse: self.reuse,
            diagnosis: self.diagnosis,
        }
    }
}
