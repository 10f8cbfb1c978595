//! What `grade` reports about a class, in addition to the individual results.

use super::{cause::CauseKind, fix::EditedLine, verdict::Verdict};
use std::fmt;

#[derive(Clone, Debug, Default)]
pub struct ClassFindings {
    pub needs_you: Vec<AttentionItem>,
    /// Set with `--baseline`.
    pub changes: Option<Vec<ScoreChange>>,
    pub copies: Vec<DuplicateGroup>,
    /// The largest group comes first. Groups that are no mistake, because they have only the starter
    /// code, come last.
    pub mistakes: Vec<MistakeGroup>,
    pub upload: Option<LmsGradeRows>,
}

impl ClassFindings {
    /// Returns the groups of real mistakes, and then the groups that have only the starter code.
    pub fn mistakes_and_starters(&self) -> (&[MistakeGroup], &[MistakeGroup]) {
        let count = self
            .mistakes
            .partition_point(|group| !group.is_starter_code);
        self.mistakes.split_at(count)
    }
}

/// Something that the teacher must look at before the marks are final. Reports list these items
/// under the heading "Needs you".
#[derive(Clone, Debug, Default)]
pub struct AttentionItem {
    /// The student whom it concerns, if it is about one student.
    pub submission: Option<String>,
    pub problem: Option<String>,
    pub message: String,
    /// CSV text, with a header line and one row, that the teacher can put into the `--adjust` file
    /// to resolve this item.
    pub adjustment: Option<String>,
}

impl AttentionItem {
    pub fn new(message: String) -> Self {
        Self {
            message,
            ..Self::default()
        }
    }
}

impl fmt::Display for AttentionItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.submission, &self.problem) {
            (Some(student), Some(problem)) => write!(f, "{student}, {problem}: ")?,
            (Some(name), None) | (None, Some(name)) => write!(f, "{name}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)
    }
}

/// A mark that differs from the mark in the `--baseline` report. `before` or `after` is `None` if
/// that score is unknown, or if the baseline report lacks the result.
#[derive(Clone, Debug)]
pub struct ScoreChange {
    pub submission: String,
    pub problem: String,
    pub before: Option<f64>,
    pub after: Option<f64>,
    pub cases: Vec<CaseChange>,
    /// The reason for the change, if changed case verdicts do not explain it.
    pub reason: String,
}

#[derive(Clone, Debug)]
pub struct CaseChange {
    pub name: String,
    pub before: Option<Verdict>,
    pub after: Option<Verdict>,
}

/// Students whose programs differ only in comments and white space.
#[derive(Clone, Debug)]
pub struct DuplicateGroup {
    pub problem: String,
    pub students: Vec<String>,
}

/// Students whose programs fail in the same way.
#[derive(Clone, Debug)]
pub struct MistakeGroup {
    pub problem: String,
    pub summary: String,
    pub students: Vec<String>,
    /// The student whose result the summary quotes.
    pub example: String,
    pub verdict: Verdict,
    pub cause: Option<CauseKind>,
    /// The smallest case that shows the mistake. A compile error has none.
    pub case: Option<String>,
    /// The name of the problem's example solution that behaves exactly like these programs on every
    /// case, if there is one.
    pub like: Option<String>,
    /// The fix of the `example` student's program, if the programs need the same fix.
    pub fix: Option<EditedLine>,
    /// Whether these students have handed in no code of their own.
    pub is_starter_code: bool,
}

/// The grade sheet from Canvas or Moodle, with the marks filled in for upload. The first row is the
/// header.
#[derive(Clone, Debug)]
pub struct LmsGradeRows {
    pub rows: Vec<Vec<String>>,
    pub has_bom: bool,
}
