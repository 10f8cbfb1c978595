//! The students of a class, with what each submitted and the teacher's adjustments.

use super::late::Lateness;
use super::platform::LmsUserId;
use super::roster::RosterRow;
use super::sheet::CsvSheet;
use super::submitted_files::{DownloadWarning, SubmittedFiles};
use crate::files::Digest;
use crate::language::Language;
use crate::model::{MarkComment, printable};
use crate::problem::PathProblemMatch;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The students and their submissions, as read from a download.
#[derive(Debug)]
pub struct ClassDownload {
    /// The students, sorted by label in natural order (`s2` before `s10`).
    pub students: Vec<Student>,
    /// Notices about the download and the sheets. Notices about one student's files come later,
    /// from matching the files to the problems.
    pub notices: Vec<DownloadWarning>,
    /// The roster's original cells, if it has a header.
    pub sheet: Option<CsvSheet>,
}

/// A person on the roster, or a submitter who could not be matched to the roster.
#[derive(Debug, Default)]
pub struct Student {
    /// The name to show. It is printable, in Unicode NFC, and unique even when case is ignored.
    pub label: String,
    pub id: Option<String>,
    pub submitted: SubmittedFiles,
    pub row: Option<RosterRow>,
    /// A warning that the work may belong to somebody else, or may be shared with other students.
    pub owner_warning: Option<String>,
    /// The line numbers of the roster rows that this work may belong to.
    pub candidate_lines: Vec<usize>,
    /// The student's ID in Canvas or Moodle.
    pub platform_id: Option<LmsUserId>,
    pub is_in_team: bool,
    /// True if Canvas filed this work under a name that seems to be a team's, and the roster does
    /// not say who is in that team.
    pub has_unknown_teammates: bool,
    /// True if this submitter matched nobody on the roster, and the teacher gave the submitter's
    /// work to a student.
    pub is_reassigned: bool,
    /// How many of the last files in `submitted` the teacher has added from somebody else's work.
    pub borrowed_files: usize,
    /// The teacher's adjustments, keyed by the index of the problem.
    pub adjustments: BTreeMap<usize, GradeAdjustment>,
    /// Set if the work comes from a server, where each problem has an upload of its own. The key is the
    /// index of the problem.
    pub uploads: Option<BTreeMap<usize, ProblemUpload>>,
}

/// The files that a student has uploaded to a server for one problem.
#[derive(Debug)]
pub struct ProblemUpload {
    pub files: SubmittedFiles,
    pub lateness: Lateness,
    /// The language that the student chose for pasted code.
    pub language: Option<Language>,
    pub code_version: String,
    /// For imported work: what `grade` made of it in its download.
    pub imported: Option<ImportedProgram>,
    /// The name of each imported file, by the path that it had in the download.
    pub names_by_download_path: BTreeMap<String, String>,
}

/// Which program a download held for one student and problem. A server keeps this with the imported
/// files, because the download's folder names, which decided it, are not imported.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ImportedProgram {
    /// The name of the program's main file.
    Entry(String),
    /// Several programs match equally well.
    Several,
    /// The reason why there is no program to judge.
    Unusable(String),
}

/// Returns a short name for a set of files. It depends only on their contents. It starts with a letter,
/// so that no spreadsheet takes it for a number.
pub fn code_version(contents: impl Iterator<Item = Digest>) -> String {
    format!(
        "v{:.12}",
        Digest::of(&BTreeSet::from_iter(contents.map(String::from))).to_string()
    )
}

/// What the `--adjust` sheet sets for one student and problem.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GradeAdjustment {
    pub score: Option<f64>,
    pub changes: Vec<f64>,
    pub comments: Vec<MarkComment>,
    /// The points that were given for each rubric item, by its name.
    pub rubric: BTreeMap<String, f64>,
    pub markers: BTreeSet<String>,
    /// The places of the rows that do not count, because they are about an earlier version of the files.
    pub outdated: Vec<String>,
    /// The file or folder to grade, by its path in the download.
    pub file: Option<String>,
    pub days_late: Option<u32>,
}

impl Student {
    pub fn from_row(row: &RosterRow) -> Self {
        Self {
            label: printable(row.label()),
            id: row.ids.first().map(printable),
            row: Some(row.clone()),
            platform_id: row.platform_id.clone(),
            ..Self::default()
        }
    }

    /// Records the student's upload for the problem with this index.
    pub fn add_upload(&mut self, problem: usize, upload: ProblemUpload) {
        self.submitted.files.extend_from_slice(&upload.files.files);
        self.uploads.get_or_insert_default().insert(problem, upload);
    }

    pub(super) fn upload(&self, problem: usize) -> Option<&ProblemUpload> {
        self.uploads.as_ref()?.get(&problem)
    }

    /// Returns the version of the student's own files for a problem, or `None` if they have
    /// uploaded nothing for it to the server.
    pub fn code_version(&self, problem: usize) -> Option<String> {
        if self.uploads.is_some() {
            return Some(self.upload(problem)?.code_version.clone());
        }
        let own = &self.submitted.files[..self.submitted.files.len() - self.borrowed_files];
        let files = own
            .iter()
            .filter(|file| file.named.match_for(problem) != PathProblemMatch::OtherProblem);
        Some(code_version(files.filter_map(|file| file.blob.digest())))
    }

    /// Returns whether the teacher has chosen the file to grade for `problem`, or has set the score.
    pub fn is_decided(&self, problem: usize) -> bool {
        let adjustment = self.adjustments.get(&problem);
        adjustment.is_some_and(|it| it.file.is_some() || it.score.is_some())
    }

    /// Returns how late the work on `problem` is. The teacher's `days_late` takes precedence.
    /// `is_marked_late` says whether the download marks the work's files as late.
    pub fn lateness(&self, problem: usize, is_marked_late: bool) -> Lateness {
        match self.adjustments.get(&problem).and_then(|a| a.days_late) {
            Some(days) => Lateness::of_days(days),
            None => self.lateness_on_platform(problem, is_marked_late),
        }
    }

    /// Returns how late the work is according to the roster and the download, ignoring the
    /// teacher's adjustments.
    pub fn lateness_on_platform(&self, problem: usize, is_marked_late: bool) -> Lateness {
        if let Some(upload) = self.upload(problem) {
            return upload.lateness;
        }
        let on_roster = self.row.as_ref().map(|row| row.lateness);
        match on_roster.unwrap_or_default() {
            Lateness::OnTime if is_marked_late => Lateness::Late,
            lateness => lateness,
        }
    }
}
