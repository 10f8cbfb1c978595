//! Records which copy of each problem is in force, and which waits in a rejudge.

use super::database::{Database, Json, ProblemId, SubmissionId, json, optional_json};
use super::error::Result;
use crate::files::Digest;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

/// A copy of a problem in the data directory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProblemCopy {
    /// The name of the copy's folder.
    pub digest: Digest,
    /// Where the problem is inside that folder.
    pub path: PathBuf,
}

#[derive(Clone, Debug)]
pub struct StoredProblem {
    pub id: ProblemId,
    pub name: String,
    pub is_served: bool,
    /// The path from which staff reload the problem.
    pub source: PathBuf,
    pub copy: ProblemCopy,
    /// The copy on which a rejudge runs, until it is applied or discarded.
    pub rejudge_copy: Option<ProblemCopy>,
}

impl Database {
    pub fn problems(&self) -> Result<Vec<StoredProblem>> {
        self.rows("SELECT * FROM problems ORDER BY position", [], |row| {
            Ok(StoredProblem {
                id: row.get("id")?,
                name: row.get("name")?,
                is_served: row.get::<_, Option<i64>>("position")?.is_some(),
                source: OsString::from_vec(row.get("source")?).into(),
                copy: json(row, "copy")?,
                rejudge_copy: optional_json(row, "rejudge_copy")?,
            })
        })
    }

    /// Serves exactly these problems, each given by its name, its source and a copy. A problem that is
    /// stored already keeps its old copy.
    pub fn serve_problems(&self, problems: &[(&str, &Path, ProblemCopy)]) -> Result<()> {
        self.transaction(|| {
            self.execute("UPDATE problems SET position = NULL", [])?;
            for ((name, source, copy), position) in problems.iter().zip(0..) {
                let sql = "INSERT INTO problems (name, position, source, copy) VALUES (?, ?, ?, ?) \
                           ON CONFLICT (name) DO UPDATE SET position = excluded.position, source = excluded.source";
                self.execute(sql, (name, position, source.as_os_str().as_bytes(), Json(copy)))?;
            }
            Ok(())
        })
    }

    pub fn submissions_to(&self, problem: ProblemId) -> Result<Vec<SubmissionId>> {
        self.rows(
            "SELECT id FROM submissions WHERE problem = ? ORDER BY id",
            [problem],
            |row| row.get(0),
        )
    }

    /// Starts a rejudge on `copy`, or discards the rejudge if there is no copy.
    pub fn set_rejudge(&self, problem: ProblemId, copy: Option<&ProblemCopy>) -> Result<()> {
        self.transaction(|| {
            self.execute("DELETE FROM results WHERE slot = 1 AND submission IN (SELECT id FROM submissions WHERE problem = ?)", [problem])?;
            let sql = "UPDATE problems SET rejudge_copy = ?, rejudge_until = (SELECT coalesce(max(id), 0) FROM submissions) WHERE id = ?";
            self.execute(sql, (copy.map(Json), problem)).map(drop)
        })
    }

    /// Returns how many submissions from before the rejudge began still lack its result.
    pub fn left_to_rejudge(&self, problem: ProblemId) -> Result<u64> {
        let sql = "SELECT count(*) FROM submissions WHERE problem = ?1 AND id <= (SELECT rejudge_until FROM problems WHERE id = ?1) \
                   AND NOT EXISTS (SELECT 1 FROM results WHERE submission = id AND slot = 1)";
        self.count(sql, [problem])
    }

    /// Puts the rejudge's copy and results in force. A submission that it has not reached loses its result.
    pub fn apply_rejudge(&self, problem: ProblemId) -> Result<()> {
        self.transaction(|| {
            let of_problem = "submission IN (SELECT id FROM submissions WHERE problem = ?)";
            self.execute(
                &format!("DELETE FROM results WHERE slot = 0 AND {of_problem}"),
                [problem],
            )?;
            self.execute(
                &format!("UPDATE results SET slot = 0 WHERE {of_problem}"),
                [problem],
            )?;
            self.execute(
                "UPDATE problems SET copy = rejudge_copy, rejudge_copy = NULL WHERE id = ?",
                [problem],
            )
            .map(drop)
        })
    }
}
