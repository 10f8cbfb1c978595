//! Stores submissions, and finds them again.

use super::counting::Attempt;
use super::database::{AccountId, Database, Json, ProblemId, SubmissionId, json, optional_json};
use super::directory::DataDirectory;
use super::error::{DataError, Result};
use super::results::{ResultSlot, ResultSummary};
use super::time::Time;
use crate::classroom::{DownloadReader, Lateness, ProblemUpload};
use crate::files::{Digest, create_in};
use crate::model::{Bytes, FaultSource};
use rusqlite::Row;
use serde::{Deserialize, Serialize};
use std::{fs::File, io};

const SELECT: &str = "SELECT submissions.*, summary FROM submissions LEFT JOIN results ON submission = id AND slot = 0";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredFile {
    pub name: String,
    pub digest: Digest,
    pub size: u64,
}

#[derive(Clone, Debug)]
pub struct StoredSubmission {
    pub id: SubmissionId,
    pub account: AccountId,
    pub problem: ProblemId,
    pub time: Time,
    /// The language that was chosen for pasted code.
    pub language: Option<String>,
    pub files: Vec<StoredFile>,
    /// `None` until the submission has been judged.
    pub summary: Option<ResultSummary>,
}

/// Selects submissions. A field that is `None` selects all.
#[derive(Clone, Copy, Default)]
pub struct SubmissionFilter {
    pub account: Option<AccountId>,
    pub problem: Option<ProblemId>,
    /// Selects only the submissions that are older than this one.
    pub before: Option<SubmissionId>,
}

impl StoredSubmission {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            account: row.get("account")?,
            problem: row.get("problem")?,
            time: row.get("time")?,
            language: row.get("language")?,
            files: json(row, "files")?,
            summary: optional_json(row, "summary")?,
        })
    }

    pub fn attempt(&self) -> Attempt {
        Attempt {
            id: self.id,
            time: self.time,
            summary: self.summary,
        }
    }

    /// Writes the files into the reader's temporary folder, and reads them as `grade` reads a student's
    /// folder. `problem` is the index among the reader's problems.
    pub fn unpack(
        &self,
        directory: &DataDirectory,
        reader: &DownloadReader,
        problem: usize,
        lateness: Lateness,
    ) -> Result<ProblemUpload> {
        let folder = reader.temp_dir.join(format!("submission-{}", self.id));
        std::fs::create_dir(&folder)?;
        for file in &self.files {
            io::copy(
                &mut File::open(directory.file(file.digest))?,
                &mut create_in(&folder, &file.name)?,
            )?;
        }
        Ok(ProblemUpload {
            files: reader
                .read_upload(&folder, problem)
                .map_err(|error| DataError::File(io::Error::other(error.to_string())))?,
            lateness,
            language: self.language.as_deref().map(Into::into),
        })
    }
}

impl Database {
    /// Stores a submission under a new ID, and returns that ID.
    pub fn add_submission(&self, new: &StoredSubmission) -> Result<SubmissionId> {
        let bytes: u64 = new.files.iter().map(|file| file.size).sum();
        let sql = "INSERT INTO submissions (account, problem, time, language, bytes, files) VALUES (?, ?, ?, ?, ?, ?)";
        self.insert(
            sql,
            (
                new.account,
                new.problem,
                new.time,
                &new.language,
                bytes as i64,
                Json(&new.files),
            ),
        )
        .map(SubmissionId)
    }

    pub fn submission(&self, id: SubmissionId) -> Result<Option<StoredSubmission>> {
        self.row(
            &format!("{SELECT} WHERE id = ?"),
            [id],
            StoredSubmission::read,
        )
    }

    /// Returns at most `limit` submissions, the newest first.
    pub fn submissions(
        &self,
        filter: SubmissionFilter,
        limit: u32,
    ) -> Result<Vec<StoredSubmission>> {
        // SQLite uses an index only for a condition that is written out.
        let account = if filter.account.is_some() {
            "account = ?1"
        } else {
            "?1 IS NULL"
        };
        let problem = if filter.problem.is_some() {
            "problem = ?2"
        } else {
            "?2 IS NULL"
        };
        let sql =
            format!("{SELECT} WHERE {account} AND {problem} AND id < ?3 ORDER BY id DESC LIMIT ?4");
        let before = filter.before.unwrap_or(SubmissionId(i64::MAX));
        self.rows(
            &sql,
            (filter.account, filter.problem, before, limit),
            StoredSubmission::read,
        )
    }

    /// Returns one account's attempts on one problem, the oldest first, with the results in `slot`.
    pub fn attempts(
        &self,
        account: AccountId,
        problem: ProblemId,
        slot: ResultSlot,
    ) -> Result<Vec<Attempt>> {
        let sql = "SELECT id, time, summary FROM submissions LEFT JOIN results ON submission = id AND slot = ? \
                   WHERE account = ? AND problem = ? ORDER BY id";
        self.rows(sql, (slot as u8, account, problem), |row| {
            Ok(Attempt {
                id: row.get(0)?,
                time: row.get(1)?,
                summary: optional_json(row, "summary")?,
            })
        })
    }

    /// Returns the submissions that have no result, the oldest first.
    pub fn unjudged(&self) -> Result<Vec<(SubmissionId, AccountId)>> {
        let sql = "SELECT id, account FROM submissions WHERE NOT EXISTS (SELECT 1 FROM results WHERE submission = id AND slot = 0) ORDER BY id";
        self.rows(sql, [], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// Returns the submissions whose result in force is a JE from this source, the oldest first.
    pub fn judge_errors(&self, source: FaultSource) -> Result<Vec<(SubmissionId, ProblemId)>> {
        let sql = "SELECT id, problem FROM results JOIN submissions ON id = submission WHERE fault = ? AND slot = 0 ORDER BY submission";
        self.rows(sql, [Json(source)], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    pub fn stored_bytes(&self, account: AccountId) -> Result<Bytes> {
        self.count(
            "SELECT sum(bytes) FROM submissions WHERE account = ?",
            [account],
        )
        .map(Bytes)
    }

    pub fn submission_count(&self, account: AccountId) -> Result<u64> {
        self.count(
            "SELECT count(*) FROM submissions WHERE account = ?",
            [account],
        )
    }
}
