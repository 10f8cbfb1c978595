//! One student's graded submission, together with what markers have decided about it.

use crate::classroom::{GradeAdjustment, Lateness};
use crate::files::Digest;
use crate::grading::adjust_score;
use crate::model::{SubmissionResult, Verdict};
use crate::report::Score;
use crate::server::error::Result;
use crate::server::problem::LoadedProblem;
use crate::server::state::{ServedProblem, ServerState};
use crate::server_data::{
    Account, AttemptCountingRules, DecisionSubject, MarkingDecision, ProblemMarks, ResultSlot,
    ResultStage, StoredSubmission,
};
use std::sync::Arc;

pub struct StudentMarks {
    pub account: Account,
    /// The name that the marking pages show, which is made up while names are hidden.
    pub shown_name: String,
    pub submission: StoredSubmission,
    /// The decisions that stand, on this version of the files or an earlier one.
    pub decisions: Vec<MarkingDecision>,
    /// The sum of the decisions on this version.
    pub adjustment: GradeAdjustment,
    problem: Arc<LoadedProblem>,
    rules: AttemptCountingRules,
}

impl ServedProblem {
    pub fn marks<'a>(&'a self, state: &'a ServerState) -> Result<ProblemMarks<'a>> {
        Ok(ProblemMarks::read(
            &state.database,
            self.id,
            &self.loaded.problem,
        )?)
    }
}

impl StudentMarks {
    /// Returns `None` if the student has submitted nothing, or if the account is staff's.
    pub fn read(
        state: &ServerState,
        problem: &ServedProblem,
        marks: &ProblemMarks,
        account: Account,
    ) -> Result<Option<Self>> {
        let rules = state
            .rules
            .counting(account.id, problem.id, ResultStage::Published);
        let attempts = state
            .database
            .attempts(account.id, problem.id, ResultSlot::InForce)?;
        let graded = rules.graded(&attempts).filter(|_| !account.is_staff());
        let Some(submission) = graded
            .map(|attempt| state.database.submission(attempt.id))
            .transpose()?
            .flatten()
        else {
            return Ok(None);
        };
        let decisions = marks.standing_decisions(account.id)?;
        Ok(Some(Self {
            shown_name: match state.rules.settings.hides_names {
                true => format!(
                    "Student {:.5}",
                    Digest::of(&(account.id, &account.roster_key, &problem.source)).to_string()
                ),
                false => account.label(),
            },
            adjustment: marks.adjustment(&decisions, &submission.code_version),
            problem: problem.loaded.clone(),
            account,
            submission,
            decisions,
            rules,
        }))
    }

    /// Returns the decisions that were made on another attempt with different files, and so do not count.
    pub fn outdated(&self) -> impl Iterator<Item = &MarkingDecision> {
        self.decisions.iter().filter(|it| {
            !it.is_on(&self.submission.code_version) && it.key.subject != DecisionSubject::Reviewed
        })
    }

    pub fn is_marked(&self) -> bool {
        let is_review = |it: &MarkingDecision| {
            it.key == self.submission.decision_key(DecisionSubject::Reviewed)
        };
        match self.problem.problem.rubric.len() {
            _ if self.adjustment.score.is_some() => true,
            0 => self.decisions.iter().any(is_review),
            count => self.adjustment.rubric.len() == count,
        }
    }

    /// Turns the score of the cases into the final mark, as `grade` does.
    pub fn apply_to(&self, result: &mut SubmissionResult) {
        let on_platform = self.rules.lateness(&self.submission.attempt());
        let lateness = self
            .adjustment
            .days_late
            .map_or(on_platform, Lateness::of_days);
        result.code_version = Some(self.submission.code_version.clone());
        adjust_score(
            result,
            (lateness, on_platform),
            &self.adjustment,
            &self.problem.problem.rubric,
            self.rules.penalty,
        );
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.submission
            .summary
            .map(|summary| self.rules.outcome(&summary).verdict)
    }

    pub fn mark(&self) -> Score {
        let max_score = self
            .submission
            .summary
            .map_or(self.problem.problem.spec.max_score(), |summary| {
                summary.max_score
            });
        let mut result = SubmissionResult::empty(
            "",
            "",
            self.verdict().unwrap_or(Verdict::Skipped),
            max_score,
        );
        result.score = self
            .submission
            .summary
            .and_then(|summary| self.rules.outcome(&summary).score);
        self.apply_to(&mut result);
        Score::of(&result)
    }

    pub fn url(&self) -> String {
        format!("{}/{}", self.problem.marking_url(), self.account.id)
    }
}
