//! The report of `audit`.

use super::{EditedLine, FailureCause, Verdict};

#[derive(Debug, Default)]
pub struct AuditReport {
    pub seed: u64,
    pub problems: Vec<AuditedProblem>,
    pub findings: Vec<AuditFinding>,
    /// The fewest new cases such that every submission in `findings` fails at least one.
    pub proposed: Vec<ProposedCase>,
    pub warnings: Vec<String>,
    /// Some submission could not be judged, and a warning says why.
    pub has_judge_error: bool,
}

#[derive(Debug)]
pub struct AuditedProblem {
    pub problem: String,
    /// The number of submissions that pass every existing case. Only these submissions were
    /// audited.
    pub accepted: usize,
    pub inputs: usize,
    /// Whether the inputs are mutations of the cases, and not a generator's.
    pub mutated: bool,
    /// Set under `--mutants`.
    pub mutants: Option<MutantAuditTotals>,
}

/// What became of the mutants of a problem's solution. A mutant is a copy with one small edit.
#[derive(Debug, Default)]
pub struct MutantAuditTotals {
    /// The name of the solution that was edited.
    pub program: String,
    /// The number of mutants that fail one of the problem's cases.
    pub killed: usize,
    /// The name and the edit of each mutant that passes every case, and every new input that was tried.
    pub survivors: Vec<(String, EditedLine)>,
    /// The number of mutants that pass every case but fail a new input.
    pub exposed: usize,
    /// The number of edits that were left out because of `--max-mutants`.
    pub untried: usize,
}

impl MutantAuditTotals {
    /// Returns the number of mutants that compile.
    pub fn total(&self) -> usize {
        self.killed + self.exposed + self.survivors.len()
    }
}

#[derive(Clone, Debug)]
pub struct AuditCase {
    pub input: String,
    pub expected: String,
    pub validated: bool,
    /// The input has a kind of value that no existing case has: larger, negative, longer or empty.
    pub beyond_cases: bool,
}

/// An accepted submission, and a small input on which it fails.
#[derive(Debug)]
pub struct AuditFinding {
    pub problem: String,
    pub submission: String,
    pub verdict: Verdict,
    pub case: AuditCase,
    pub message: String,
    pub cause: Option<FailureCause>,
    /// The edit, if the submission is a mutant.
    pub mutant: Option<EditedLine>,
}

#[derive(Debug)]
pub struct ProposedCase {
    pub problem: String,
    pub case: AuditCase,
    /// The submissions that fail this case.
    pub exposes: Vec<String>,
    /// The path of its input file, if `--save` wrote it.
    pub saved: Option<String>,
}
