//! What the engine says of a task, and how that reads in a report.

use super::task::TaskId;
use crate::judge::{Scored, overall_verdict, score};
use crate::model::{CaseResult, Fault, SourceText, SubmissionResult, Verdict};
use crate::problem::{Language, Spec};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

#[derive(Debug, Serialize, Deserialize)]
pub struct TaskResult {
    pub id: TaskId,
    pub outcome: Outcome,
    /// Absent where the files made no program.
    pub language: Option<Language>,
    pub sandboxed: bool,
    pub is_built_in: bool,
    pub notes: Vec<String>,
    pub sources: Vec<SourceText>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Outcome {
    /// By the index of the case; `None` where the task did not ask for it.
    Judged(Vec<Option<CaseResult>>),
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
            sandboxed: false,
            is_built_in: false,
            notes: Vec::new(),
            sources: Vec::new(),
        }
    }

    pub fn into_report(self, label: &str, spec: &Spec) -> SubmissionResult {
        SubmissionResult {
            language: self.language.map(String::from),
            sandboxed: self.sandboxed,
            is_built_in: self.is_built_in,
            notes: self.notes,
            sources: self.sources,
            ..self.outcome.into_report(label, spec)
        }
    }
}

impl Outcome {
    pub fn into_report(self, label: &str, spec: &Spec) -> SubmissionResult {
        let without_cases = |verdict, message| SubmissionResult {
            message,
            ..SubmissionResult::empty(label, &spec.name, verdict, spec.max_score())
        };
        let results = match self {
            Self::Judged(results) => results,
            Self::CompileError(errors) => return without_cases(Verdict::CompileError, errors),
            Self::Fault(fault) => {
                return SubmissionResult {
                    fault: fault.blame(),
                    ..without_cases(fault.verdict(), fault.to_string())
                };
            }
        };
        let Scored {
            score,
            max_score,
            groups,
        } = score(spec.scoring.as_ref(), &results);
        let cases: Vec<CaseResult> = results.into_iter().flatten().collect();
        let verdict = overall_verdict(cases.iter().map(|case| case.verdict));
        let faulty = cases.iter().find(|c| c.verdict == Verdict::JudgeError);
        let message = faulty
            .filter(|case| !case.hidden)
            .map(|c| c.message.clone());
        SubmissionResult {
            score,
            groups,
            fault: faulty.and_then(|case| case.fault),
            message: message.unwrap_or_default(),
            cases,
            ..SubmissionResult::empty(label, &spec.name, verdict, max_score)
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

    /// A task has no result only if the work was cancelled before it began.
    pub fn take(&mut self, id: TaskId) -> TaskResult {
        let cancelled = || TaskResult::new(id, Outcome::Fault(Fault::Cancelled));
        self.0.remove(&id).unwrap_or_else(cancelled)
    }
}
