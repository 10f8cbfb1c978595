//! The files that one student submitted, and notices about the files that were not used.

use super::names::ProblemsInPath;
use super::submitter::Submitter;
use crate::files::Blob;
use crate::problem::{PathProblemMatch, SourceFile};

/// Everything that was found in one student's submission.
#[derive(Clone, Debug, Default)]
pub struct SubmittedFiles {
    /// Who submitted the files, or `None` if nothing was submitted. All members of a team have the
    /// same submitter.
    pub submitter: Option<Submitter>,
    /// The files that were accepted.
    pub files: Vec<StudentFile>,
    /// Files that could not be accepted, such as a broken zip file.
    pub refused: Vec<SkippedFile>,
    /// Build output, such as compiled files. These files are reported only if no program is found
    /// for a problem.
    pub ignored: Vec<SkippedFile>,
    /// Notices about skipped files that may matter.
    pub notices: Vec<DownloadWarning>,
}

/// One accepted file of a student.
#[derive(Clone, Debug)]
pub struct StudentFile {
    pub blob: Blob,
    /// The file's path in the download.
    pub path: String,
    /// The file's path within the student's submission, without the text that Canvas or Moodle
    /// added to the name.
    pub name: String,
    pub named: ProblemsInPath,
    pub late: bool,
}

impl StudentFile {
    /// Converts the file to a [`SourceFile`]. `problem_match` says whether the file's path names
    /// the problem.
    pub fn to_source(&self, problem_match: PathProblemMatch) -> SourceFile {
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
    pub notice: DownloadWarning,
    pub named: ProblemsInPath,
}

/// A notice for the teaching assistant about the download of submissions, the roster or the
/// `--adjust` sheet.
#[derive(Clone, Debug)]
pub struct DownloadWarning {
    /// The path or name that the notice is about.
    pub subject: String,
    pub reason: String,
    /// True if a mark may be wrong until somebody checks this notice. Other notices are only for
    /// information.
    pub is_urgent: bool,
}

impl DownloadWarning {
    pub(super) fn new(subject: impl Into<String>, reason: impl Into<String>) -> Self {
        Self {
            subject: subject.into(),
            reason: reason.into(),
            is_urgent: false,
        }
    }

    pub fn urgent(subject: impl Into<String>, reason: impl Into<String>) -> Self {
        Self {
            is_urgent: true,
            ..Self::new(subject, reason)
        }
    }
}

impl std::fmt::Display for DownloadWarning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.subject, self.reason)
    }
}
