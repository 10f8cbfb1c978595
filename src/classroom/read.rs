//! Reads a download, its roster and its `--adjust` sheet into a class.

use super::adjust::AdjustmentSheet;
use super::class_reader::DownloadReader;
use super::collect::collect;
use super::download::DownloadEntry;
use super::names::ProblemNames;
use super::roster::Roster;
use super::roster_index::RosterIndex;
use super::roster_match::{drop_resolved, match_roster};
use super::sheet::CsvError;
use super::student::ClassDownload;
use super::submitted_files::SubmittedFiles;
use super::submitter::{SubmittedEntry, Submitter};
use super::teams::TeamMemberIndex;
use super::{adjust, adjust_sheet, owners, roster};
use crate::files::archive::ArchiveError;
use crate::problem::heading_key;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Why a class could not be read.
#[derive(Debug, thiserror::Error)]
pub enum DownloadReadError {
    #[error("cannot read the submissions in {}: {cause}", path.display())]
    Download { path: PathBuf, cause: ArchiveError },
    #[error("no submissions in {}: {hint}", path.display())]
    Empty { path: PathBuf, hint: String },
    #[error("roster {}: {cause}", path.display())]
    Roster { path: PathBuf, cause: CsvError },
    #[error("{sheet}: {cause}")]
    Adjust { sheet: String, cause: CsvError },
}

impl DownloadReader<'_> {
    /// Reads the class from `submissions`, which is a folder or a zip file.
    pub fn read(&self, submissions: &Path) -> Result<ClassDownload, DownloadReadError> {
        let (roster, sheet) = self.read_roster()?.map(|it| (it.rows, it.sheet)).unzip();
        let (names, path) = (ProblemNames::new(self.problems), submissions.to_owned());
        let mut notices = Vec::new();
        let index = RosterIndex::new(roster.as_deref().unwrap_or_default());
        let is_listed = |submitter: &Submitter| {
            !index
                .find(submitter, &TeamMemberIndex::default())
                .rows
                .is_empty()
        };
        let submitters = match owners::find(self, &names, submissions, &is_listed, &mut notices) {
            Ok(submitters) => submitters,
            Err(cause) => return Err(DownloadReadError::Download { path, cause }),
        };
        if submitters.is_empty() {
            let hint = match notices.first() {
                Some(notice) => format!("`{}`: {}", notice.subject, notice.reason),
                None => "expected a folder, a zip file or a source file for each student".into(),
            };
            return Err(DownloadReadError::Empty { path, hint });
        }
        let mut submissions = Vec::new();
        for (number, (submitter, owned_entries)) in submitters.into_iter().enumerate() {
            let unpacked = self.temp_dir.join(number.to_string());
            let mut submitted = collect(self, &names, &owned_entries, &unpacked);
            submitted.submitter = Some(submitter.clone());
            submissions.push((submitter, submitted));
        }
        let students = match_roster(submissions, roster.as_deref(), &mut notices);
        self.adjusted(
            ClassDownload {
                students,
                notices,
                sheet: sheet.flatten(),
            },
            None,
        )
    }

    pub fn read_roster(&self) -> Result<Option<Roster>, DownloadReadError> {
        let read = |path: &Path| {
            roster::read(path, self.encoding).map_err(|cause| DownloadReadError::Roster {
                path: path.into(),
                cause,
            })
        };
        self.roster.map(read).transpose()
    }

    /// Applies the `--adjust` sheets to a class. `from_server` is a sheet of the decisions that staff have
    /// made on a server's pages.
    pub fn adjusted(
        &self,
        mut class: ClassDownload,
        from_server: Option<&Path>,
    ) -> Result<ClassDownload, DownloadReadError> {
        let mut items = Vec::from_iter(
            self.problems
                .iter()
                .flat_map(|problem| &problem.rubric)
                .map(|item| &*item.name),
        );
        let mut keys = HashSet::new();
        items.retain(|name| keys.insert(heading_key(name)));
        let stored = from_server.map(|path| (path, "the server's decisions".to_owned()));
        let mut sheets = Vec::new();
        for (path, name) in stored.into_iter().chain(
            self.adjust
                .iter()
                .map(|path| (&**path, format!("--adjust {}", path.display()))),
        ) {
            let rows = adjust_sheet::read(path, &items, self.encoding, &mut class.notices);
            sheets.push(AdjustmentSheet {
                rows: rows.map_err(|cause| DownloadReadError::Adjust {
                    sheet: name.clone(),
                    cause,
                })?,
                name,
            });
        }
        let applied = adjust::apply(&sheets, &mut class.students, self.problems);
        applied.map_err(|(at, cause)| DownloadReadError::Adjust {
            sheet: sheets[at].name.clone(),
            cause,
        })?;
        drop_resolved(&mut class.students);
        Ok(class)
    }

    /// Lists the files in `folder`, which one student has uploaded for the problem with this index. Their
    /// paths start with the folder's name.
    pub fn read_upload(
        &self,
        folder: &Path,
        problem: usize,
    ) -> Result<SubmittedFiles, ArchiveError> {
        let reader = DownloadReader {
            problems: &self.problems[problem..=problem],
            ..*self
        };
        let mut root = DownloadEntry::root(&reader, folder)?;
        root.path.clone_from(&root.name);
        let entry = SubmittedEntry {
            own_path: PathBuf::new(),
            ..SubmittedEntry::new(&root)
        };
        let unpacked = self.temp_dir.join(format!("{}-unpacked", root.name));
        Ok(collect(
            &reader,
            &ProblemNames::new(reader.problems),
            &[entry],
            &unpacked,
        ))
    }
}
