//! The report of `audit`.

use super::{FailureCause, Verdict};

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
    pub mutated: bool,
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
