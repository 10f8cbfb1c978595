//! What the engine says of a task, and how that reads in a report.

use super::task::TaskId;
use crate::judge::{Scored, of_compile_error};
use crate::language::Language;
use crate::model::{CaseResult, Fault, IsolationKind, SourceText, SubmissionResult, Verdict};
use crate::problem::ProblemSpec;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TaskResult {
    pub id: TaskId,
    pub outcome: Outcome,
    /// Absent where the files made no program.
    pub language: Option<Language>,
    pub isolation: IsolationKind,
    pub is_built_in: bool,
    pub notes: Vec<String>,
    pub sources: Vec<SourceText>,
    /// Present where it was judged behind a queue.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worker: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub toolchain: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Outcome {
    /// The cases stand by their index, with `None` where the task did not ask for one.
    Judged(Vec<Option<CaseResult>>, Scored),
    CompileError(String),
    /// No case could be judged.
    Fault(Fault),
}

impl TaskResult {
    pub fn new(id: TaskId, outcome: Outcome) -> Self {
        Self {
            id,
            outcome,
            language: None,
            isolation: IsolationKind::None,
            is_built_in: false,
            notes: Vec::new(),
            sources: Vec::new(),
            worker: None,
            toolchain: None,
        }
    }

    pub fn into_report(self, label: &str, spec: &ProblemSpec) -> SubmissionResult {
        let report = self.outcome.into_report(label, spec);
        SubmissionResult {
            language: self.language.map(String::from),
            sandboxed: self.isolation == IsolationKind::Sandbox,
            isolation: self.isolation,
            is_built_in: self.is_built_in,
            notes: [self.notes, report.notes].concat(),
            sources: self.sources,
            worker: self.worker,
            toolchain: self.toolchain,
            ..report
        }
    }
}

impl Outcome {
    pub fn into_report(self, label: &str, spec: &ProblemSpec) -> SubmissionResult {
        let without_cases = |verdict, message| SubmissionResult {
            message,
            ..SubmissionResult::empty(label, &spec.name, verdict, spec.max_score())
        };
        let (results, scored) = match self {
            Self::Judged(results, scored) => (results, scored),
            Self::CompileError(errors) => {
                return SubmissionResult {
                    cause: of_compile_error(&errors),
                    ..without_cases(Verdict::CompileError, errors)
                };
            }
            Self::Fault(fault) => {
                return SubmissionResult {
                    fault: fault.blame(),
                    ..without_cases(fault.verdict(), fault.to_string())
                };
            }
        };
        let cases = results
            .into_iter()
            .zip(&spec.cases)
            .filter_map(|(result, case)| {
                let visibility = case.visibility;
                Some(CaseResult {
                    visibility,
                    ..result?
                })
            });
        let cases: Vec<CaseResult> = cases.collect();
        let is_open = |case: &CaseResult| !case.hidden && case.visibility.is_visible();
        let faulty = cases.iter().find(|c| c.verdict == Verdict::JudgeError);
        let (fault, message) = match (faulty, scored.fault) {
            (Some(case), _) => (case.fault, is_open(case).then(|| case.message.clone())),
            (None, Some(fault)) => (fault.blame(), Some(fault.to_string())),
            (None, None) => (None, None),
        };
        let has_failure = cases.iter().any(|case| case.verdict.is_failure());
        let note = "some cases fail, but the package's grading accepts the submission";
        let note = (has_failure && scored.verdict == Verdict::Accepted).then(|| note.to_owned());
        SubmissionResult {
            score: scored.score,
            groups: scored.groups,
            fault,
            message: message.unwrap_or_default(),
            notes: Vec::from_iter(note),
            cases,
            ..SubmissionResult::empty(label, &spec.name, scored.verdict, scored.max_score)
        }
    }
}

/// The results of many tasks, in whatever order they came.
#[derive(Default)]
pub struct TaskResults(HashMap<TaskId, TaskResult>);

impl TaskResults {
    pub fn add(&mut self, result: TaskResult) {
        self.0.insert(result.id, result);
    }

    pub fn absorb(&mut self, others: Self) {
        self.0.extend(others.0);
    }

    /// A task has no result only if the work was cancelled before it began.
    pub fn take(&mut self, id: TaskId) -> TaskResult {
        let cancelled = || TaskResult::new(id, Outcome::Fault(Fault::Cancelled));
        self.0.remove(&id).unwrap_or_else(cancelled)
    }
}
