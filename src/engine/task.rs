//! The unit of work: one submission on one problem.

use super::settled::SettledProblem;
use crate::language::Language;
use crate::model::Fault;
use crate::problem::{CaseSelection, JuryProgram, ProgramRole, Sources};
use crate::reference::Builtin;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;

/// Chosen by whoever makes the task, and given back with its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TaskId(pub usize);

/// In bytes, the problem is a digest, so that many tasks share one copy of it.
#[derive(Serialize, Deserialize)]
pub struct Task<P = SettledProblem> {
    pub id: TaskId,
    pub problem: P,
    pub cases: CaseSelection,
    pub submission: Submission,
    pub coverage: Coverage,
    pub reuse: Reuse,
    #[serde(default)]
    pub diagnosis: Diagnosis,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Submission {
    Sources(Sources),
    Builtin(Builtin),
    /// The user's own command line, under the limits of `language`.
    Command {
        line: OsString,
        language: Language,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Coverage {
    EveryCase,
    UntilFailure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reuse {
    /// Every case is run.
    Builds,
    /// Results come from the cache where it has them, and new ones are added to it.
    BuildsAndResults,
}

/// How far to go in finding out why a program fails. No verdict depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Diagnosis {
    #[default]
    FromTheRun,
    /// C and C++ are also built with the sanitizers, and run again on their smallest failures.
    WithSanitizers,
}

impl Submission {
    /// One of the problem's own solutions.
    pub fn of_tool(tool: &JuryProgram) -> Result<Self, Fault> {
        Ok(match tool {
            JuryProgram::Builtin(builtin) => Self::Builtin(*builtin),
            JuryProgram::Program(program) => Self::Sources(program.list(ProgramRole::Reference)?),
        })
    }
}

impl<P> Task<P> {
    pub fn new(id: TaskId, problem: P, cases: CaseSelection, submission: Submission) -> Self {
        Self {
            id,
            problem,
            cases,
            submission,
            coverage: Coverage::EveryCase,
            reuse: Reuse::Builds,
            diagnosis: Diagnosis::FromTheRun,
        }
    }

    pub(super) fn on<Q>(self, problem: Q) -> Task<Q> {
        Task {
            id: self.id,
            problem,
            cases: self.cases,
            submission: self.submission,
            coverage: self.coverage,
            reuse: self.reuse,
            diagnosis: self.diagnosis,
        }
    }
}
