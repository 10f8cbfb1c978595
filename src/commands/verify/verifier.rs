//! Collects what the checks of `verify` find.

use crate::engine::SettledProblem;
use crate::model::{
    ProblemNote, SubmissionResult, VerifyFault, VerifySummary, Warning, join_list, pluralize,
};
use crate::problem::Problem;
use crate::session::Session;

/// The findings for all problems of one command.
#[derive(Default)]
pub struct VerifyFindings {
    pub summary: VerifySummary,
    pub results: Vec<SubmissionResult>,
    pub warnings: Vec<Warning>,
}

/// The problem that is being checked, and the place for its findings.
pub struct ProblemVerifier<'a> {
    pub session: &'a Session,
    pub problem: &'a Problem,
    pub settled: &'a SettledProblem,
    pub findings: &'a mut VerifyFindings,
    /// The checks that were made, such as "12 inputs".
    checked: Vec<String>,
}

impl<'a> ProblemVerifier<'a> {
    pub fn new(
        session: &'a Session,
        problem: &'a Problem,
        settled: &'a SettledProblem,
        findings: &'a mut VerifyFindings,
    ) -> Self {
        Self {
            session,
            problem,
            settled,
            findings,
            checked: Vec::new(),
        }
    }

    fn note(&self, message: impl Into<String>) -> ProblemNote {
        let (problem, message) = (self.problem.spec.name.clone(), message.into());
        ProblemNote { problem, message }
    }

    pub fn fault(&mut self, message: String) {
        let problem = self.problem.spec.name.clone();
        (self.findings.summary.faults).push(VerifyFault::InProblem { problem, message });
    }

    pub fn warn(&mut self, message: impl Into<String>) {
        let warning = Warning::Verification(self.note(message));
        self.findings.warnings.push(warning);
    }

    /// Records a check that could not be made.
    pub fn skip(&mut self, message: impl Into<String>) {
        let note = self.note(message);
        self.findings.summary.unchecked.push(note);
    }

    /// Records that `count` things of one kind were checked. `noun` names one of them.
    pub fn count_checked(&mut self, count: usize, noun: &str) {
        (self.checked).extend((count > 0).then(|| pluralize(count, noun)));
    }

    pub fn finish(self) {
        let note = (!self.checked.is_empty()).then(|| self.note(join_list(&self.checked)));
        self.findings.summary.checked.extend(note);
    }
}
