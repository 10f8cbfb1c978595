//! Turns a server's records into a class that can be graded like a download.

use super::accounts::{Account, match_roster};
use super::database::Database;
use super::directory::DataDirectory;
use super::error::{DataError, Result};
use super::hand_marks::adjust_sheet;
use super::results::{ResultSlot, ResultStage};
use super::rules::CourseRules;
use super::settings::ServerSettings;
use super::submissions::StoredSubmission;
use crate::classroom::{
    ClassDownload, DownloadReader, DownloadWarning, Lateness, Roster, Student, make_labels_unique,
};
use crate::files::Digest;
use crate::model::{FaultSource, join_list, printable};
use crate::problem::Problem;
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// The roster that the server was last given. The sheets for Canvas and Moodle are made from it.
#[derive(Serialize, Deserialize)]
struct StoredRoster {
    digest: Digest,
    encoding: &'static Encoding,
}

/// The submission that is graded for one student and problem.
struct GradedSubmission {
    /// The index among the problems that are graded.
    problem: usize,
    submission: StoredSubmission,
    lateness: Lateness,
}

/// What grading needs from the database. It holds no reference to the database, so that a server can
/// go on while the files are read.
pub struct StoredGradingData {
    pub settings: ServerSettings,
    /// The markers' decisions, as an `--adjust` sheet.
    pub decisions: Vec<u8>,
    accounts: Vec<Account>,
    /// The submissions of each of `accounts`.
    graded: Vec<Vec<GradedSubmission>>,
    roster: Option<StoredRoster>,
    notices: Vec<DownloadWarning>,
}

/// Returns the digest of the text that "Needs you" shows for a warning from an import.
fn notice_digest((subject, reason): &(String, String)) -> Digest {
    Digest::of(&format!("{subject}: {reason}"))
}

impl Database {
    pub fn store_roster(
        &self,
        directory: &DataDirectory,
        path: &Path,
        encoding: &'static Encoding,
    ) -> Result<()> {
        self.set_setting(
            "roster",
            &StoredRoster {
                digest: directory.store_file(path)?,
                encoding,
            },
        )
    }

    /// Returns the path and the encoding of the stored roster.
    pub fn roster(
        &self,
        directory: &DataDirectory,
    ) -> Result<Option<(PathBuf, &'static Encoding)>> {
        Ok(self
            .setting::<Option<StoredRoster>>("roster")?
            .map(|it| (directory.file(it.digest), it.encoding)))
    }

    /// Returns the warnings from the last import that staff have not dismissed, each with its subject.
    pub fn import_notices(&self) -> Result<Vec<(String, String)>> {
        let (mut notices, dismissed): (Vec<(String, String)>, _) =
            (self.setting("import notices")?, self.dismissed()?);
        notices.retain(|notice| !dismissed.contains(&notice_digest(notice)));
        Ok(notices)
    }

    pub fn dismiss_import_notices(&self, subject: &str) -> Result<()> {
        let notices = self.import_notices()?;
        let own = notices.iter().filter(|notice| notice.0 == subject);
        self.set_dismissed(&[self.dismissed()?, own.map(notice_digest).collect()].concat())
    }

    pub fn set_import_notices(&self, notices: &[(String, String)]) -> Result<()> {
        self.set_setting("import notices", &notices)
    }

    /// Returns the digests of the texts of the "Needs you" items that staff have dismissed.
    pub fn dismissed(&self) -> Result<Vec<Digest>> {
        self.setting("dismissed")
    }

    pub fn set_dismissed(&self, dismissed: &[Digest]) -> Result<()> {
        self.set_setting("dismissed", &dismissed)
    }
}

/// The graded submissions, by the student's label and the index of the problem.
pub type SubmissionsByStudent = HashMap<(String, usize), StoredSubmission>;

impl StoredGradingData {
    /// Finds the submission that counts for each student on each of `problems`.
    pub fn read(database: &Database, problems: &[Problem]) -> Result<Self> {
        let (rules, stored) = (CourseRules::read(database)?, database.problems()?);
        let id_of = |problem: &Problem| {
            let (name, known) = (&problem.spec.name, || {
                join_list(stored.iter().map(|it| &it.name))
            });
            let unknown = || {
                DataError::Usage(format!(
                    "the server has no problem {name}; it has {}",
                    known()
                ))
            };
            stored
                .iter()
                .find(|it| it.name == *name)
                .map(|it| it.id)
                .ok_or_else(unknown)
        };
        let ids: Vec<_> = problems.iter().map(id_of).collect::<Result<_>>()?;
        let mut records = Self {
            settings: rules.settings.clone(),
            decisions: Vec::new(),
            accounts: Vec::new(),
            graded: Vec::new(),
            roster: database.setting("roster")?,
            notices: database
                .import_notices()?
                .into_iter()
                .map(|(subject, reason)| DownloadWarning::urgent(subject, reason))
                .collect(),
        };
        for account in database
            .accounts()?
            .into_iter()
            .filter(|account| !account.is_staff())
        {
            let mut graded = Vec::new();
            for (problem, &id) in ids.iter().enumerate() {
                let counting = rules.counting(account.id, id, ResultStage::Published);
                let attempts = database.attempts(account.id, id, ResultSlot::InForce)?;
                let chosen = counting.graded(&attempts).map(|attempt| attempt.id);
                for attempt in &attempts {
                    if Some(attempt.id) == chosen {
                        let lateness = counting.lateness(attempt);
                        graded.extend(database.submission(attempt.id)?.map(|submission| {
                            GradedSubmission {
                                problem,
                                submission,
                                lateness,
                            }
                        }));
                    } else if attempt.summary.is_none_or(|it| {
                        it.fault
                            .is_some_and(|fault| fault != FaultSource::Submission)
                    }) && (counting.counts_best || Some(attempt.id) > chosen)
                    {
                        let subject =
                            format!("{}, {}", account.label(), problems[problem].spec.name);
                        let reason = format!(
                            "submission {} might count, but the server has not been able to judge it yet",
                            attempt.id
                        );
                        records
                            .notices
                            .push(DownloadWarning::urgent(subject, reason));
                    }
                }
            }
            if !account.is_disabled || !graded.is_empty() {
                records.accounts.push(account);
                records.graded.push(graded);
            }
        }
        records.decisions = adjust_sheet(
            database,
            ids.iter().copied().zip(problems),
            &records.accounts,
        )?;
        Ok(records)
    }

    /// Returns the roster that the user has named, or else the stored one.
    fn roster(&self, directory: &DataDirectory, reader: &DownloadReader) -> Result<Option<Roster>> {
        let read = match self.roster.as_ref().filter(|_| reader.roster.is_none()) {
            Some(&StoredRoster { digest, encoding }) => DownloadReader {
                roster: Some(&directory.file(digest)),
                encoding,
                ..*reader
            }
            .read_roster(),
            None => reader.read_roster(),
        };
        read.map_err(|error| DataError::Usage(error.to_string()))
    }

    /// Returns the students with their files. Also returns each graded submission, by the student's
    /// label and the problem's index.
    pub fn into_class(
        self,
        directory: &DataDirectory,
        reader: &DownloadReader,
    ) -> Result<(ClassDownload, SubmissionsByStudent)> {
        let (rows, sheet) = self
            .roster(directory, reader)?
            .map(|it| (it.rows, it.sheet))
            .unwrap_or_default();
        let owners = match_roster(&rows, &self.accounts);
        let row_of = HashMap::<_, _>::from_iter(
            owners
                .iter()
                .zip(&rows)
                .filter_map(|(account, row)| Some(((*account)?.id, row))),
        );
        let mut students = Vec::new();
        for (account, graded) in self.accounts.iter().zip(&self.graded) {
            let mut student = row_of
                .get(&account.id)
                .map(|row| Student::from_row(row))
                .unwrap_or_default();
            (student.label, student.id) = (
                printable(&account.name),
                account.student_id.clone().or(student.id),
            );
            student.uploads = Some(Default::default());
            if reader.roster.is_some() && student.row.is_none() && !graded.is_empty() {
                student.owner_warning = Some("handed in, but is not on the roster".into());
            }
            for GradedSubmission {
                problem,
                submission,
                lateness,
            } in graded
            {
                if let Some(origin) = &submission.origin {
                    (student.submitted.submitter, student.platform_id) = (
                        origin.submitter.clone(),
                        origin.platform_id.clone().or(student.platform_id),
                    );
                    (student.is_in_team, student.has_unknown_teammates) =
                        (origin.is_in_team, origin.has_unknown_teammates);
                }
                student.add_upload(
                    *problem,
                    submission.unpack(directory, reader, *problem, *lateness)?,
                );
            }
            students.push(student);
        }
        let without_account = owners
            .iter()
            .zip(&rows)
            .filter(|(account, _)| account.is_none() && reader.roster.is_some());
        students.extend(without_account.map(|(_, row)| Student {
            uploads: Some(Default::default()),
            ..Student::from_row(row)
        }));
        make_labels_unique(&mut students);
        let mut submissions = HashMap::new();
        for (student, graded) in students.iter().zip(self.graded) {
            submissions.extend(
                graded
                    .into_iter()
                    .map(|it| ((student.label.clone(), it.problem), it.submission)),
            );
        }
        students.sort_by(|a, b| alphanumeric_sort::compare_str(&a.label, &b.label));
        Ok((
            ClassDownload {
                students,
                notices: self.notices,
                sheet,
            },
            submissions,
        ))
    }
}
