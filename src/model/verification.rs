//! What `verify` found: its faults, what it did and did not check, and its timings.

use super::Seconds;
use std::fmt;

/// What `verify` concluded.
#[derive(Clone, Debug, Default)]
pub struct VerifySummary {
    pub problems: usize,
    pub faults: Vec<VerifyFault>,
    /// For each problem in which anything was checked, a list of what was.
    pub checked: Vec<ProblemNote>,
    /// The checks that could not be made, each with its reason.
    pub unchecked: Vec<ProblemNote>,
    /// Set under `--timing`.
    pub timing: Option<Vec<ProblemTiming>>,
    /// Whether a check that could not be made fails the verification.
    pub is_strict: bool,
    pub was_interrupted: bool,
    /// A program or the machine failed during a check.
    pub has_judge_error: bool,
}

/// A sentence about one problem.
#[derive(Clone, Debug)]
pub struct ProblemNote {
    pub problem: String,
    pub message: String,
}

impl fmt::Display for ProblemNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.problem, self.message)
    }
}

/// Something that `verify` found wrong with a problem.
#[derive(Clone, Debug, thiserror::Error)]
pub enum VerifyFault {
    /// An input is invalid, or one of the problem's own programs is broken.
    #[error("{problem}: {message}")]
    InProblem { problem: String, message: String },
    /// A solution did not get the result that the problem expects. The mismatch is also recorded in
    /// that solution's `SubmissionResult`.
    #[error("{problem}: {solution} {message}")]
    UnexpectedResult {
        problem: String,
        solution: String,
        message: String,
    },
}

/// How far a problem's solutions are from its time limit.
#[derive(Clone, Debug)]
pub struct ProblemTiming {
    pub problem: String,
    /// The limit for the languages that have none of their own.
    pub limit: Seconds,
    pub slowest_accepted: Option<SolutionTime>,
    pub fastest_too_slow: Option<SolutionTime>,
    /// `None` if no accepted solution was timed.
    pub suggested: Option<Seconds>,
}

/// The time that a solution takes on its slowest case.
#[derive(Clone, Debug)]
pub struct SolutionTime {
    pub solution: String,
    pub case: String,
    pub time: Seconds,
    /// The time limit for the solution's language.
    pub limit: Seconds,
    /// Whether the solution was stopped or failed, so that it may need more than `time`.
    pub is_lower_bound: bool,
}

impl SolutionTime {
    /// Returns the time as a multiple of the limit.
    pub fn share_of_limit(&self) -> f64 {
        self.time.0.div_duration_f64(self.limit.0)
    }
}

impl VerifySummary {
    pub fn has_checked_nothing(&self) -> bool {
        self.checked.is_empty() && !self.unchecked.is_empty()
    }

    pub fn fails_strictly(&self) -> bool {
        self.is_strict && !self.unchecked.is_empty()
    }

    pub fn is_verified(&self) -> bool {
        self.faults.is_empty()
            && !self.was_interrupted
            && !self.has_checked_nothing()
            && !self.fails_strictly()
    }
}
