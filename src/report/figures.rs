//! Formats scores, times and other small facts about a result, in the same way for every format.

use crate::model::{
    CaseResult, CheckerScore, IsolationKind, MarkComment, Seconds, SubmissionResult, Verdict,
};
use std::fmt;

/// Formats a number with at most two decimals, and without trailing zeros.
pub fn number(value: f64) -> String {
    // The sum of no numbers is -0, and adding zero turns -0 into 0.
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}

/// Returns a comment's text with the points that go with it, as in `Name this constant (-2)`.
pub fn with_change(comment: &MarkComment) -> String {
    match comment.change.filter(|&change| change != 0.0) {
        Some(change) => format!(
            "{} ({}{})",
            comment.text,
            if change > 0.0 { "+" } else { "" },
            number(change)
        ),
        None => comment.text.clone(),
    }
}

/// Points out of a maximum. Unknown points are shown as `?`, never as 0.
#[derive(Clone, Copy)]
pub struct Score {
    pub points: Option<f64>,
    pub max: f64,
}

impl Score {
    pub fn new(points: Option<f64>, max: f64) -> Self {
        Self { points, max }
    }

    pub fn of(result: &SubmissionResult) -> Self {
        Self::new(result.score, result.max_score)
    }

    /// Adds scores up. The total is unknown if any of the scores is unknown.
    pub fn total(parts: impl IntoIterator<Item = Self>) -> Self {
        let add = |sum: Self, part: Self| Self {
            points: sum.points.zip(part.points).map(|(a, b)| a + b),
            max: sum.max + part.max,
        };
        parts.into_iter().fold(Self::new(Some(0.0), 0.0), add)
    }

    pub fn earned(&self) -> String {
        self.points.map_or("?".to_owned(), number)
    }

    pub fn is_full(&self) -> bool {
        self.points.is_some_and(|points| points >= self.max - 1e-9)
    }

    pub fn in_words(&self) -> String {
        match self.points {
            Some(_) => format!("score {self}"),
            None => "score unknown".to_owned(),
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.earned(), number(self.max))
    }
}

/// The highest CPU time and memory of some cases, as text. Both are empty if no program was run.
pub struct TimeAndMemoryText {
    pub time: String,
    pub memory: String,
}

impl TimeAndMemoryText {
    pub fn of(case: &CaseResult) -> Self {
        Self::worst(std::slice::from_ref(case))
    }

    pub fn worst(cases: &[CaseResult]) -> Self {
        let measured = cases.iter().filter(|case| case.run.is_some());
        let time = measured.clone().map(|case| Seconds(case.cpu())).max();
        let memory = measured.map(CaseResult::memory).max();
        Self {
            time: time.map(|time| time.to_string()).unwrap_or_default(),
            memory: memory.map(|size| size.to_string()).unwrap_or_default(),
        }
    }
}

/// Describes the partial score that a checker awarded, unless the verdict already implies it.
pub fn award(case: &CaseResult) -> Option<String> {
    match case.award? {
        CheckerScore::Points(points) => Some(format!("points: {}", number(points))),
        CheckerScore::Credit(share) => {
            (share > 0.0 && share < 1.0).then(|| format!("credit: {}%", number(share * 100.0)))
        }
    }
}

pub fn ran_unisolated(result: &SubmissionResult) -> bool {
    let had_program = result.program.language.is_some() || !result.cases.is_empty();
    had_program && !result.is_sandboxed()
}

/// Returns the remarks that a heading shows after the submission and problem names, such as "cpp,
/// late, not isolated".
pub fn traits(result: &SubmissionResult) -> String {
    let traits = [
        result.program.language.as_deref(),
        result.late.then_some("late"),
        ran_unisolated(result).then_some(match result.program.isolation {
            IsolationKind::User => "as another user, not isolated",
            _ => "not isolated",
        }),
    ];
    traits.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// Returns the character that represents a verdict in a grid. Each verdict has a different
/// character.
pub fn symbol(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => ".",
        Verdict::Skipped => "-",
        Verdict::Missing => "_",
        failure => &failure.code()[..1],
    }
}
