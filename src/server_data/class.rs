//! Turns a server's records into a class that can be graded like a download.

use super::accounts::{Account, match_roster};
use super::database::Database;
use super::directory::DataDirectory;
use super::error::{DataError, Result};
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
use std::path::Path;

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
pub struct ClassRecords {
    pub settings: ServerSettings,
    accounts: Vec<Account>,
    /// The submissions of each of `accounts`.
    graded: Vec<Vec<GradedSubmission>>,
    roster: Option<StoredRoster>,
    notices: Vec<DownloadWarning>,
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

    pub fn has_roster(&self) -> Result<bool> {
        Ok(self.setting::<Option<StoredRoster>>("roster")?.is_some())
    }
}

impl ClassRecords {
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
            accounts: Vec::new(),
            graded: Vec::new(),
            roster: database.setting("roster")?,
            notices: Vec::new(),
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
                // If no attempt counts, the last one is graded, so that the student is not shown as absent.
                let chosen = counting
                    .counted(&attempts)
                    .map(|counted| counted.id)
                    .or(attempts.last().map(|last| last.id));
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
    ) -> Result<(ClassDownload, HashMap<(String, usize), StoredSubmission>)> {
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
