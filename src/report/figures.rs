//! Scores, times and other small facts about a result, worded once for every format.

use crate::model::{
    Bytes, CaseResult, FailureDetail, IsolationKind, Seconds, SubmissionResult, Verdict,
};
use std::{fmt, time::Duration};

/// At most two decimals, and none that are not needed.
pub fn number(value: f64) -> String {
    // Adding zero turns the -0 of an empty sum into 0.
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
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

    /// Unknown as soon as one part is.
    pub fn total<'a>(results: impl IntoIterator<Item = &'a SubmissionResult>) -> Self {
        let add = |sum: Self, result: &SubmissionResult| Self {
            points: sum.points.zip(result.score).map(|(a, b)| a + b),
            max: sum.max + result.max_score,
        };
        results.into_iter().fold(Self::new(Some(0.0), 0.0), add)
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

/// The worst CPU time and memory of some cases. Both are empty when no program was measured.
#[derive(Default)]
pub struct Usage {
    pub time: String,
    pub memory: String,
}

impl Usage {
    pub fn of(case: &CaseResult) -> Self {
        Self::worst(std::slice::from_ref(case))
    }

    pub fn worst(cases: &[CaseResult]) -> Self {
        if !cases.iter().any(was_measured) {
            return Self::default();
        }
        let millis = cases.iter().map(|case| case.cpu_ms).fold(0.0, f64::max);
        let time = Duration::try_from_secs_f64(millis / 1000.0).unwrap_or_default();
        let memory: Option<Bytes> = cases.iter().map(CaseResult::memory).max();
        Self {
            time: Seconds(time).to_string(),
            memory: memory.unwrap_or_default().to_string(),
        }
    }
}

pub fn was_measured(case: &CaseResult) -> bool {
    case.wall_ms > 0.0 || case.cpu_ms > 0.0 || case.memory_kib > 0
}

/// What a checker awarded, unless the verdict already tells it.
pub fn award(case: &CaseResult) -> Option<String> {
    match (case.points, case.credit) {
        (Some(points), _) => Some(format!("points: {}", number(points))),
        (_, Some(share)) if share > 0.0 && share < 1.0 => {
            Some(format!("credit: {}%", number(share * 100.0)))
        }
        _ => None,
    }
}

pub fn ran_unisolated(result: &SubmissionResult) -> bool {
    let had_program = result.language.is_some() || !result.cases.is_empty();
    had_program && !result.sandboxed
}

/// What a heading says beside the names: "cpp, late, not isolated".
pub fn traits(result: &SubmissionResult) -> String {
    let traits = [
        result.language.as_deref(),
        result.late.then_some("late"),
        ran_unisolated(result).then_some(match result.isolation {
            IsolationKind::User => "as another user, not isolated",
            _ => "not isolated",
        }),
    ];
    traits.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// The raw texts that come with a failure, each with its title.
pub fn excerpts(detail: &FailureDetail) -> Vec<(&'static str, &str)> {
    let all = [
        ("Looked for", &detail.looked_for),
        ("Found", &detail.found),
        ("Command", &detail.command),
        ("Files", &detail.files),
        ("Input", &detail.input),
        ("Output", &detail.output),
        ("Standard error", &detail.stderr),
        ("Dialogue", &detail.dialogue),
    ];
    all.into_iter()
        .filter_map(|(title, text)| Some((title, text.as_deref()?)))
        .collect()
}

/// One character for a cell of a grid. No two verdicts share one.
pub fn symbol(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => ".",
        Verdict::Skipped => "-",
        Verdict::Missing => "_",
        failure => &failure.code()[..1],
    }
}
