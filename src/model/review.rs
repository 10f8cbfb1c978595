//! What `grade` says about a class beyond its results.

use super::{cause::CauseKind, verdict::Verdict};
use serde::Serialize;

/// A mark that differs from the baseline's. A score is absent where it is unknown, or where one of
/// the two reports lacks the result.
#[derive(Clone, Debug, Serialize)]
pub struct ScoreChange {
    pub submission: String,
    pub problem: String,
    pub before: Option<f64>,
    pub after: Option<f64>,
    pub cases: Vec<CaseChange>,
    /// What else differs, in words.
    pub reason: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct CaseChange {
    pub name: String,
    pub before: Option<Verdict>,
    pub after: Option<Verdict>,
}

/// Students whose programs are the same but for comments and white space.
#[derive(Clone, Debug, Serialize)]
pub struct CopyGroup {
    pub problem: String,
    pub students: Vec<String>,
}

/// Students whose programs fail in the same way.
#[derive(Clone, Debug, Serialize)]
pub struct MistakeGroup {
    pub problem: String,
    pub summary: String,
    pub students: Vec<String>,
    /// The student whose result the summary quotes.
    pub example: String,
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<CauseKind>,
    /// The smallest case that shows it. A compile error has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    /// The problem's own submission that does exactly the same on every case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub like: Option<String>,
}

/// A platform's own sheet with the marks filled in, the header first.
#[derive(Clone, Debug)]
pub struct UploadRows {
    pub rows: Vec<Vec<String>>,
    pub has_bom: bool,
}
