//! The problem's example solutions, and the results that they are expected to get.

use super::{CasePatterns, ProgramPath};
use crate::model::Verdict::{self, *};

/// The verdicts that other judges call a wrong answer.
pub const WRONG: &[Verdict] = &[WrongAnswer, PresentationError];
/// Kattis has no separate verdicts for the memory and output limits.
pub const CRASHED: &[Verdict] = &[RuntimeError, MemoryLimit, OutputLimit];

#[derive(Clone, Debug)]
pub struct ExampleSolution {
    /// The solution's path relative to the `submissions` folder.
    pub name: String,
    pub program: ProgramPath,
    pub expected: ExpectedResult,
    /// Whether an inferred time limit must be long enough for this solution.
    pub must_fit_time_limit: bool,
}

/// What `verify` expects of an example solution.
#[derive(Clone, Debug, Default)]
pub struct ExpectedResult {
    /// The verdicts that the whole submission may get. An empty list allows any.
    pub verdict: Vec<Verdict>,
    /// Whether the score must be above zero and below the maximum.
    pub partial: bool,
    pub requirements: Vec<CaseResultRequirement>,
}

/// A condition on the results of some of the cases.
#[derive(Clone, Debug, Default)]
pub struct CaseResultRequirement {
    /// The cases or groups that the condition applies to. `None` means all cases.
    pub scope: Option<CasePatterns>,
    /// Every case must get one of these verdicts.
    pub permitted: Option<Vec<Verdict>>,
    /// At least one case must get one of these verdicts.
    pub required: Option<Vec<Verdict>>,
    /// The lowest and the highest score that is allowed.
    pub score: Option<(f64, f64)>,
    /// Text that the checker must print for at least one case.
    pub message: Option<String>,
}

impl ExpectedResult {
    pub fn verdict(verdict: &[Verdict]) -> Self {
        Self {
            verdict: verdict.to_vec(),
            ..Self::default()
        }
    }

    /// Returns whether the solution must exceed the time limit on some case.
    pub fn is_too_slow(&self) -> bool {
        let needs_timeout = |r: &CaseResultRequirement| r.required == Some(vec![TimeLimit]);
        self.verdict == [TimeLimit] || self.requirements.iter().any(needs_timeout)
    }

    pub fn is_accepted(&self) -> bool {
        let all_accepted =
            |r: &CaseResultRequirement| r.scope.is_none() && r.permitted == Some(vec![Accepted]);
        self.verdict == [Accepted] || self.requirements.iter().any(all_accepted)
    }
}
