//! Stores submissions, and finds them again.

use super::counting::Attempt;
use super::database::{AccountId, Database, Json, ProblemId, SubmissionId, json, optional_json};
use super::decisions::{DecisionKey, DecisionSubject, MarkedVersion};
use super::directory::DataDirectory;
use super::error::{DataError, Result};
use super::results::{ResultSlot, ResultSummary};
use super::time::Time;
use crate::classroom::{
    DownloadReader, ImportedProgram, Lateness, LmsUserId, ProblemUpload, Submitter,
};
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
    /// The path that an imported file had in the download.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub download_path: Option<String>,
}

/// What a download said about an imported submission.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImportOrigin {
    /// The name, ID and account under which the work was imported. They stay if staff give it to another
    /// student.
    pub label: (String, Option<String>),
    pub account: AccountId,
    pub submitter: Option<Submitter>,
    pub platform_id: Option<LmsUserId>,
    pub is_in_team: bool,
    pub has_unknown_teammates: bool,
    pub lateness: Lateness,
    pub program: ImportedProgram,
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
    pub code_version: String,
    /// Set if the submission was imported from a download.
    pub origin: Option<ImportOrigin>,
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

impl SubmissionFilter {
    /// Selects all of one account's submissions to one problem.
    pub fn of(account: AccountId, problem: ProblemId) -> Self {
        Self {
            account: Some(account),
            problem: Some(problem),
            before: None,
        }
    }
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
            code_version: row.get("code_version")?,
            origin: optional_json(row, "origin")?,
            summary: optional_json(row, "summary")?,
        })
    }

    /// Returns the folder with which the paths of the unpacked files start.
    pub fn folder_name(&self) -> String {
        format!("submission-{}", self.id)
    }

    /// Returns the key of a decision about this version of the student's work.
    pub fn decision_key(&self, subject: DecisionSubject) -> DecisionKey {
        DecisionKey {
            work: Some(MarkedVersion {
                account: self.account,
                code_version: self.code_version.clone(),
            }),
            subject,
        }
    }

    pub fn attempt(&self) -> Attempt {
        Attempt {
            id: self.id,
            time: self.time,
            summary: self.summary,
            imported: self.origin.as_ref().map(|origin| origin.lateness),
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
        let folder = reader.temp_dir.join(self.folder_name());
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
            code_version: self.code_version.clone(),
            imported: self.origin.as_ref().map(|origin| origin.program.clone()),
            names_by_download_path: self
                .files
                .iter()
                .filter_map(|file| Some((file.download_path.clone()?, file.name.clone())))
                .collect(),
        })
    }
}

impl Database {
    /// Stores a submission under a new ID, and returns that ID.
    pub fn add_submission(&self, new: &StoredSubmission) -> Result<SubmissionId> {
        let bytes: u64 = new.files.iter().map(|file| file.size).sum();
        let sql = "INSERT INTO submissions (account, problem, time, language, bytes, files, code_version, origin) VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        self.insert(
            sql,
            (
                new.account,
                new.problem,
                new.time,
                &new.language,
                bytes as i64,
                Json(&new.files),
                &new.code_version,
                new.origin.as_ref().map(Json),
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
        let sql = "SELECT id, time, summary, origin -> 'lateness' AS imported FROM submissions LEFT JOIN results ON submission = id AND slot = ? \
                   WHERE account = ? AND problem = ? ORDER BY id";
        self.rows(sql, (slot as u8, account, problem), |row| {
            Ok(Attempt {
                id: row.get(0)?,
                time: row.get(1)?,
                imported: optional_json(row, "imported")?,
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

    /// Returns the imported submissions to a problem, the oldest first.
    pub fn imported(&self, problem: ProblemId) -> Result<Vec<StoredSubmission>> {
        self.rows(
            &format!("{SELECT} WHERE problem = ? AND origin IS NOT NULL ORDER BY id"),
            [problem],
            StoredSubmission::read,
        )
    }

    /// Gives one account's imported submissions to a problem to another account, with the decisions about them.
    pub fn reassign(&self, problem: ProblemId, from: AccountId, to: AccountId) -> Result<()> {
        self.transaction(|| {
            self.execute("UPDATE submissions SET account = ?3 WHERE problem = ?1 AND account = ?2 AND origin IS NOT NULL", (problem, from, to))?;
            self.execute("UPDATE decisions SET account = ?3 WHERE problem = ?1 AND account = ?2", (problem, from, to))?;
            self.execute("UPDATE accounts SET is_disabled = 1 WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM submissions WHERE account = ?1)", [from]).map(drop)
        })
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
