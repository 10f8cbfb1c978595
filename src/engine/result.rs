//! The events and the result of a task, and the conversion of that result into a report's
//! `SubmissionResult`.

use crate::judge::{TotalScore, of_compile_error};
use crate::model::{Audience, CaseResult, Fault, ProgramInfo, SubmissionResult, Verdict};
use crate::problem::ProblemSpec;
use crate::program::CompileErrorVerdict;
use serde::{Deserialize, Serialize};

/// Something that has happened to one task.
#[derive(Debug, Serialize)]
pub enum TaskEvent {
    /// A worker has taken the task from the queue.
    Started,
    /// The case at `index` among the problem's cases has been run, or was found in the cache.
    CaseFinished { index: usize, verdict: Verdict },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TaskResult {
    pub outcome: TaskOutcome,
    pub program: ProgramInfo,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TaskOutcome {
    /// The results are indexed like the problem's cases, with `None` for a case that the task did
    /// not select.
    Judged(Vec<Option<CaseResult>>, TotalScore),
    CompileError(String),
    /// No case could be judged.
    Fault(Fault),
}

impl From<Fault> for TaskOutcome {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<CompileErrorVerdict> for TaskOutcome {
    fn from(CompileErrorVerdict(errors): CompileErrorVerdict) -> Self {
        Self::CompileError(errors)
    }
}

impl TaskOutcome {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Judged(_, scored) => scored.verdict,
            Self::CompileError(_) => Verdict::CompileError,
            Self::Fault(fault) => fault.verdict(),
        }
    }

    /// Returns the results of the task's cases. There are none if it ended before its first case.
    pub fn cases(&self) -> impl Iterator<Item = &CaseResult> {
        let cases = match self {
            Self::Judged(cases, _) => &cases[..],
            _ => &[],
        };
        cases.iter().flatten()
    }
}

/// The result of a task for which no program was found or built.
impl<T: Into<TaskOutcome>> From<T> for TaskResult {
    fn from(outcome: T) -> Self {
        Self {
            outcome: outcome.into(),
            program: ProgramInfo::default(),
        }
    }
}

impl TaskResult {
    /// Converts this result into the `SubmissionResult` that a report holds for the submission
    /// called `label`.
    pub fn into_report(self, label: &str, spec: &ProblemSpec) -> SubmissionResult {
        let verdict = self.outcome.verdict();
        let mut report = SubmissionResult::empty(label, &spec.name, verdict, spec.max_score());
        report.program = self.program;
        match self.outcome {
            TaskOutcome::CompileError(errors) => {
                (report.cause, report.message) =
                    (of_compile_error(&errors, &report.program), errors)
            }
            TaskOutcome::Fault(fault) => {
                (report.fault, report.message) = (fault.fault_source(), fault.to_string())
            }
            TaskOutcome::Judged(results, scored) => {
                for (result, case) in results.into_iter().zip(&spec.cases) {
                    let disclosure = case.disclosure();
                    report.cases.extend(result.map(|result| CaseResult {
                        disclosure,
                        ..result
                    }));
                }
                add_score(&mut report, scored);
                let warning = report.unchecked_forbid_warning();
                report.program.notes.extend(warning);
            }
        }
        report
    }
}

fn add_score(report: &mut SubmissionResult, scored: TotalScore) {
    (report.score, report.max_score) = (scored.score, scored.max_score);
    report.groups = scored.groups;
    if let Some(case) = report.cases.iter().find(|case| case.fault.is_some()) {
        report.fault = case.fault;
        // Students also see the submission's message, so it must not quote a case that is hidden
        // from them.
        if case.disclosure.is_open_to(Audience::Student) {
            report.message = case.message.clone();
        }
    } else if let Some(fault) = scored.fault {
        (report.fault, report.message) = (fault.fault_source(), fault.to_string());
    }
    if scored.verdict == Verdict::Accepted && report.failed_cases().next().is_some() {
        let note = "some cases fail, but the package's grading accepts the submission";
        report.program.notes.push(note.into());
    }
}
