//! Stores students' questions, staff's answers and announcements.

use super::database::{AccountId, Database, ProblemId, QuestionId, SubmissionId};
use super::error::Result;
use super::time::Time;
use rusqlite::Row;

#[derive(Clone, Debug, Default)]
pub struct Question {
    pub id: QuestionId,
    /// Who has asked. An announcement has nobody, and only an answer.
    pub account: Option<AccountId>,
    pub problem: Option<ProblemId>,
    pub submission: Option<SubmissionId>,
    pub time: Time,
    pub text: String,
    pub answer: Option<String>,
    pub answer_time: Option<Time>,
    /// Whether every student sees the question and its answer.
    pub is_public: bool,
}

impl Question {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            account: row.get("account")?,
            problem: row.get("problem")?,
            submission: row.get("submission")?,
            time: row.get("time")?,
            text: row.get("text")?,
            answer: row.get("answer")?,
            answer_time: row.get("answer_time")?,
            is_public: row.get("is_public")?,
        })
    }
}

impl Database {
    pub fn add_question(&self, new: &Question) -> Result<()> {
        let values = (
            new.account,
            new.problem,
            new.submission,
            new.time,
            &new.text,
            &new.answer,
            new.answer_time,
            new.is_public,
        );
        self.execute(
            "INSERT INTO questions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            values,
        )
        .map(drop)
    }

    pub fn question(&self, id: QuestionId) -> Result<Option<Question>> {
        self.row("SELECT * FROM questions WHERE id = ?", [id], Question::read)
    }

    pub fn answer_question(
        &self,
        id: QuestionId,
        answer: &str,
        is_public: bool,
        now: Time,
    ) -> Result<()> {
        let sql = "UPDATE questions SET answer = ?, answer_time = ?, is_public = ? OR account IS NULL WHERE id = ?";
        self.execute(sql, (answer, now, is_public, id)).map(drop)
    }

    /// Returns every question. The unanswered ones come first, the oldest at the top.
    pub fn all_questions(&self) -> Result<Vec<Question>> {
        self.rows(
            "SELECT * FROM questions ORDER BY answer_time DESC NULLS FIRST, id",
            [],
            Question::read,
        )
    }

    /// Returns the account's own questions and the public ones, in the same order.
    pub fn questions_for(&self, account: AccountId) -> Result<Vec<Question>> {
        let sql = "SELECT * FROM questions WHERE account = ? UNION SELECT * FROM questions WHERE is_public ORDER BY answer_time DESC NULLS FIRST, id";
        self.rows(sql, [account], Question::read)
    }

    pub fn unanswered_count(&self) -> Result<u64> {
        self.count("SELECT count(*) FROM questions WHERE answer IS NULL", [])
    }

    pub fn mark_answers_read(&self, account: AccountId, until: Time) -> Result<()> {
        self.execute(
            "UPDATE accounts SET answers_read_at = ? WHERE id = ?",
            (until, account),
        )
        .map(drop)
    }
}
