//! The report of one command, from which every output format is rendered.

use super::{
    CasePreview, ClassFindings, ProblemNote, SubmissionResult, VerifyFault, VerifySummary,
};
use std::sync::LazyLock;

#[derive(Clone, Debug)]
pub struct Report {
    pub kind: ReportKind,
    /// Ordered by submission, then by problem.
    pub results: Vec<SubmissionResult>,
    /// These are for whoever ran the command, and may name any student.
    pub warnings: Vec<Warning>,
    /// These are for the teacher's page alone, since they include the hidden cases.
    pub case_previews: Vec<CasePreview>,
}

/// Says which command made a report, and holds the data that is specific to that command.
#[derive(Clone, Debug)]
pub enum ReportKind {
    Run,
    Grade(Box<ClassFindings>),
    Verify(VerifySummary),
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Warning {
    /// A warning about the problem, the machine or the results. It was printed when it arose.
    #[error("{0}")]
    General(String),
    /// A note about the class's downloaded submissions that changes no mark, such as a note that a
    /// file was not graded.
    #[error("{0}")]
    Download(String),
    /// A weakness that `verify` found in a problem. It does not make the verification fail.
    #[error("{0}")]
    Verification(ProblemNote),
    /// A check that `verify` could not make. The summary lists it too.
    #[error("{0}")]
    Unchecked(ProblemNote),
}

impl Report {
    pub fn new(kind: ReportKind, results: Vec<SubmissionResult>) -> Self {
        Self {
            kind,
            results,
            warnings: Vec::new(),
            case_previews: Vec::new(),
        }
    }

    /// Returns what `grade` says about the class. It is empty for the other commands.
    pub fn review(&self) -> &ClassFindings {
        static EMPTY: LazyLock<ClassFindings> = LazyLock::new(ClassFindings::default);
        match &self.kind {
            ReportKind::Grade(review) => review,
            _ => &EMPTY,
        }
    }

    pub fn is_grade(&self) -> bool {
        matches!(self.kind, ReportKind::Grade(_))
    }

    pub fn verification(&self) -> Option<&VerifySummary> {
        match &self.kind {
            ReportKind::Verify(summary) => Some(summary),
            _ => None,
        }
    }

    /// Returns the faults that `verify` found. There are none for the other commands.
    pub fn faults(&self) -> &[VerifyFault] {
        self.verification().map_or(&[], |summary| &summary.faults)
    }
}
