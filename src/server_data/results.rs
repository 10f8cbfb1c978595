//! Stores the results of submissions.

use super::database::{Database, Json, SubmissionId, json};
use super::error::Result;
use crate::model::{FaultSource, SubmissionResult, Verdict, Visibility};
use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use serde::{Deserialize, Serialize};
use std::io::{Read, Write};

/// How much of their results students see. Each stage adds the cases of one more `visibility`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResultStage {
    BeforeDue,
    AfterDue,
    /// Every case has a verdict. This is also what staff see, and what the marks come from.
    Published,
}

impl ResultStage {
    pub const ALL: [Self; 3] = [Self::BeforeDue, Self::AfterDue, Self::Published];

    /// Returns whether students see the verdict of a case with this visibility.
    pub fn shows(self, visibility: Visibility) -> bool {
        match self {
            Self::BeforeDue => visibility == Visibility::Visible,
            Self::AfterDue => visibility <= Visibility::AfterDueDate,
            Self::Published => true,
        }
    }
}

/// Which of a submission's two results is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultSlot {
    InForce = 0,
    /// The result of a rejudge that staff have not applied yet.
    Rejudge = 1,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StageOutcome {
    pub verdict: Verdict,
    pub score: Option<f64>,
}

/// The part of a result that lists and scoreboards need.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResultSummary {
    /// One outcome for each `ResultStage`, from only the cases that are shown at that stage.
    pub outcomes: [StageOutcome; 3],
    pub max_score: f64,
    pub fault: Option<FaultSource>,
    /// Whether judging stopped at the first failing case, so that the score is unknown.
    pub is_incomplete: bool,
}

impl ResultSummary {
    pub fn at(&self, stage: ResultStage) -> StageOutcome {
        self.outcomes[stage as usize]
    }
}

impl Database {
    pub fn set_result(
        &self,
        id: SubmissionId,
        slot: ResultSlot,
        summary: &ResultSummary,
        result: &SubmissionResult,
    ) -> Result<()> {
        let mut report = ZlibEncoder::new(Vec::new(), Compression::fast());
        report.write_all(&serde_json::to_vec(result)?)?;
        let values = (
            id,
            slot as u8,
            summary.fault.map(Json),
            Json(summary),
            report.finish()?,
        );
        self.execute(
            "INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?)",
            values,
        )
        .map(drop)
    }

    pub fn summary(&self, id: SubmissionId, slot: ResultSlot) -> Result<Option<ResultSummary>> {
        self.row(
            "SELECT summary FROM results WHERE submission = ? AND slot = ?",
            (id, slot as u8),
            |row| json(row, "summary"),
        )
    }

    /// Returns the result that is in force.
    pub fn result(&self, id: SubmissionId) -> Result<Option<SubmissionResult>> {
        let sql = "SELECT report FROM results WHERE submission = ? AND slot = 0";
        let Some(report) = self.row(sql, [id], |row| row.get::<_, Vec<u8>>(0))? else {
            return Ok(None);
        };
        let mut text = Vec::new();
        ZlibDecoder::new(&report[..]).read_to_end(&mut text)?;
        Ok(Some(serde_json::from_slice(&text)?))
    }

    /// Removes the results that have no score because judging stopped at the first failing case.
    pub fn remove_incomplete_results(&self) -> Result<()> {
        self.execute("DELETE FROM results WHERE summary ->> 'is_incomplete'", [])
            .map(drop)
    }

    /// Removes both results of a submission, so that it is judged again.
    pub fn remove_results(&self, id: SubmissionId) -> Result<()> {
        self.execute("DELETE FROM results WHERE submission = ?", [id])
            .map(drop)
    }

    /// Removes each JE in force that is the fault of the machine or the problem.
    pub fn remove_judge_errors(&self) -> Result<()> {
        self.execute(
            "DELETE FROM results WHERE slot = 0 AND fault != ?",
            [Json(FaultSource::Submission)],
        )
        .map(drop)
    }
}
