//! Stores what markers decide. Each change is a new row with its author and time, so that it can be
//! seen and undone.

use super::database::{AccountId, Database, DecisionId, Json, ProblemId, json, optional_json};
use super::error::Result;
use super::time::Time;
use rusqlite::Row;
use serde::{Deserialize, Serialize};

const SELECT: &str =
    "SELECT decisions.*, name FROM decisions JOIN accounts ON accounts.id = author";

/// Identifies a shared comment among those of one problem.
pub type CommentNumber = u32;

/// What a decision is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DecisionSubject {
    /// The points for the rubric item of this name.
    Rubric(String),
    /// The whole mark, which replaces the computed one.
    Score,
    DaysLate,
    /// The file that is graded as the program.
    File,
    /// The student has this shared comment, on a line of a file or on the whole submission.
    Comment {
        number: CommentNumber,
        place: Option<(String, usize)>,
    },
    /// A marker has looked at the submission. This says what is left if the problem has no rubric.
    Reviewed,
    /// The text and the deduction of a shared comment.
    SharedComment(CommentNumber),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum DecisionValue {
    Number(f64),
    File(String),
    /// The value for a subject that only is or is not there.
    Present,
    Comment {
        text: String,
        deduction: f64,
    },
}

/// One student's work on one problem, in one version.
#[derive(Clone, Debug, PartialEq)]
pub struct MarkedVersion {
    pub account: AccountId,
    pub code_version: String,
}

/// A subject, with the work that it belongs to. A shared comment belongs to no student's work.
#[derive(Clone, Debug, PartialEq)]
pub struct DecisionKey {
    pub work: Option<MarkedVersion>,
    pub subject: DecisionSubject,
}

#[derive(Clone, Debug)]
pub struct MarkingDecision {
    pub id: DecisionId,
    /// The first decision that the same click or key press made.
    pub action: DecisionId,
    pub key: DecisionKey,
    /// `None` if the decision takes an earlier one back.
    pub value: Option<DecisionValue>,
    pub previous: Option<DecisionValue>,
    pub author_name: String,
    pub time: Time,
    /// False once a later decision has the same key.
    pub is_current: bool,
}

impl MarkingDecision {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let code_version = row.get("code_version")?;
        Ok(Self {
            id: row.get("id")?,
            action: row.get("action")?,
            key: DecisionKey {
                work: row
                    .get::<_, Option<_>>("account")?
                    .map(|account| MarkedVersion {
                        account,
                        code_version,
                    }),
                subject: json(row, "subject")?,
            },
            value: optional_json(row, "value")?,
            previous: optional_json(row, "previous")?,

            author_name: row.get("name")?,
            time: row.get("time")?,
            is_current: row.get("is_current")?,
        })
    }
}

impl DecisionSubject {
    /// Returns the subject that a column of the `--adjust` sheet sets. Any other name is a rubric item's.
    pub fn of_column(name: &str) -> Self {
        match name {
            "score" => Self::Score,
            "days_late" => Self::DaysLate,
            "use" => Self::File,
            item => Self::Rubric(item.into()),
        }
    }
}

impl DecisionKey {
    fn columns(&self) -> (Option<AccountId>, &str) {
        (
            self.work.as_ref().map(|work| work.account),
            self.work.as_ref().map_or("", |work| &work.code_version),
        )
    }
}

impl Database {
    /// Returns every decision about one student, or about the shared comments, the oldest first.
    pub fn decisions(
        &self,
        problem: ProblemId,
        account: Option<AccountId>,
    ) -> Result<Vec<MarkingDecision>> {
        self.rows(
            &format!("{SELECT} WHERE problem = ? AND account IS ? ORDER BY decisions.id"),
            (problem, account),
            MarkingDecision::read,
        )
    }

    pub fn current_decision(
        &self,
        problem: ProblemId,
        key: &DecisionKey,
    ) -> Result<Option<MarkingDecision>> {
        let (sql, (account, version)) = (
            format!(
                "{SELECT} WHERE problem = ? AND account IS ? AND code_version = ? AND subject = ? AND is_current"
            ),
            key.columns(),
        );
        self.row(
            &sql,
            (problem, account, version, Json(&key.subject)),
            MarkingDecision::read,
        )
    }

    pub fn decisions_of_action(
        &self,
        problem: ProblemId,
        action: DecisionId,
    ) -> Result<Vec<MarkingDecision>> {
        self.rows(
            &format!("{SELECT} WHERE action = ? AND problem = ?"),
            (action, problem),
            MarkingDecision::read,
        )
    }

    /// Stores the changes as one action, and returns its ID. A change that changes nothing is left out,
    /// so a request can be sent twice. Returns `None` if nothing is left.
    pub fn decide(
        &self,
        problem: ProblemId,
        changes: &[(DecisionKey, Option<DecisionValue>)],
        author: AccountId,
        now: Time,
    ) -> Result<Option<DecisionId>> {
        self.transaction(|| {
            let (action, mut has_changed) = (
                DecisionId(self.count("SELECT max(id) FROM decisions", [])? as i64 + 1),
                false,
            );
            for (key, value) in changes {
                let (old, (account, version)) =
                    (self.current_decision(problem, key)?, key.columns());
                let previous = old.as_ref().and_then(|old| old.value.as_ref());
                if previous != value.as_ref() {
                    self.execute(
                        "UPDATE decisions SET is_current = 0 WHERE id = ?",
                        [old.as_ref().map(|old| old.id)],
                    )?;
                    let values = (
                        action,
                        problem,
                        account,
                        version,
                        Json(&key.subject),
                        value.as_ref().map(Json),
                        previous.map(Json),
                        author,
                        now,
                    );
                    self.execute(
                        "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, 1)",
                        values,
                    )?;
                    has_changed = true;
                }
            }
            Ok(has_changed.then_some(action))
        })
    }
}
