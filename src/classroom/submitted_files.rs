//! The files that one student submitted, and notices about those that were not used.

use super::names::NamedProblems;
use super::submitter::Submitter;
use crate::files::Blob;
use crate::problem::{ProblemMatch, SourceFile};

/// Everything that was found in one student's submission.
#[derive(Clone, Debug, Default)]
pub struct SubmittedFiles {
    /// Who submitted it, or `None` if nothing was submitted. The members of a team share this.
    pub submitter: Option<Submitter>,
    /// The files that were accepted.
    pub files: Vec<StudentFile>,
    /// Files that could not be accepted, such as a broken zip file.
    pub refused: Vec<SkippedFile>,
    /// Build output. It is reported only for a problem that has no program.
    pub ignored: Vec<SkippedFile>,
    /// Notices about skipped files that may matter.
    pub notices: Vec<ClassNotice>,
}

/// One accepted file of a student.
#[derive(Clone, Debug)]
pub struct StudentFile {
    pub blob: Blob,
    /// Its path in the download.
    pub path: String,
    /// Its path among the student's files, without what a platform added.
    pub name: String,
    pub named: NamedProblems,
    pub late: bool,
}

impl StudentFile {
    /// Returns the file as a source, given whether its path names the problem.
    pub fn to_source(&self, problem_match: ProblemMatch) -> SourceFile {
        SourceFile {
            name: self.name.clone(),
            blob: self.blob.clone(),
            problem_match,
        }
    }
}

/// A file or folder that was not accepted, and might have contained a program.
#[derive(Clone, Debug)]
pub struct SkippedFile {
    pub notice: ClassNotice,
    pub named: NamedProblems,
}

/// A message to the teaching assistant about the download or a sheet.
#[derive(Clone, Debug)]
pub struct ClassNotice {
    /// The path or name that the notice is about.
    pub subject: String,
    pub reason: String,
    /// True if a mark may be wrong until somebody checks this. Other notices are harmless.
    pub is_urgent: bool,
}

impl ClassNotice {
    pub(super) fn new(subject: impl Into<String>, reason: impl Into<String>) -> Self {
        Self {
            subject: subject.into(),
            reason: reason.into(),
            is_urgent: false,
        }
    }

    pub(super) fn urgent(subject: impl Into<String>, reason: impl Into<String>) -> Self {
        Self {
            is_urgent: true,
            ..Self::new(subject, reason)
        }
    }
}

impl std::fmt::Display for ClassNotice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.subject, self.reason)
    }
}
