//! Decides who may see which problem, submission and question. The pages and the API reach those only
//! through this file.

use super::error::{HttpError, Result};
use super::marking::student::StudentMarks;
use super::state::{ServedProblem, ServerState};
use crate::model::Audience;
use crate::server_data::{
    Account, AccountId, AttemptCountingRules, ProblemId, Question, Ranking, ResultStage,
    StoredSubmission, SubmissionFilter, SubmissionId, Time,
};

/// The person who has sent a request, and when they sent it.
pub struct Viewer {
    pub account: Account,
    pub now: Time,
}

/// How much of a result one viewer sees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ResultAccess {
    Staff,
    Student(ResultStage),
    /// Under ICPC rules, a student sees the overall verdict and the samples.
    Contestant,
}

impl ResultAccess {
    pub fn of_student(state: &ServerState, problem: ProblemId, now: Time) -> Self {
        match state.rules.settings.ranking {
            Ranking::Icpc => Self::Contestant,
            _ => Self::Student(state.rules.stage(problem, now)),
        }
    }

    /// Returns the stage whose overall verdict and score are shown.
    pub fn stage(self) -> ResultStage {
        match self {
            Self::Student(stage) => stage,
            Self::Staff | Self::Contestant => ResultStage::Published,
        }
    }

    pub fn audience(self) -> Audience {
        match self {
            Self::Staff => Audience::Staff,
            Self::Student(ResultStage::BeforeDue) | Self::Contestant => Audience::Student,
            Self::Student(_) => Audience::StudentAfterPublishing,
        }
    }
}

impl Viewer {
    pub fn is_staff(&self) -> bool {
        self.account.is_staff()
    }

    pub fn can_see(&self, state: &ServerState, problem: ProblemId) -> bool {
        let has_opened = || {
            state
                .rules
                .opens(Some(self.account.id), Some(problem))
                .is_none_or(|opens| opens <= self.now)
        };
        state.problem(problem).is_some() && (self.is_staff() || has_opened())
    }

    pub fn problems<'a>(&self, state: &'a ServerState) -> impl Iterator<Item = &'a ServedProblem> {
        state
            .problems
            .iter()
            .filter(|problem| self.can_see(state, problem.id))
    }

    pub fn problem<'a>(&self, state: &'a ServerState, name: &str) -> Result<&'a ServedProblem> {
        self.problems(state)
            .find(|problem| problem.loaded.name() == name)
            .ok_or_else(HttpError::not_found)
    }

    pub fn submission<'a>(
        &self,
        state: &'a ServerState,
        id: SubmissionId,
    ) -> Result<(StoredSubmission, &'a ServedProblem)> {
        let is_allowed = |it: &StoredSubmission| {
            (self.is_staff() || it.account == self.account.id) && self.can_see(state, it.problem)
        };
        let found = state.database.submission(id)?.filter(is_allowed);
        found
            .and_then(|it| Some((state.problem(it.problem)?, it)))
            .map(|(problem, it)| (it, problem))
            .ok_or_else(HttpError::not_found)
    }

    /// Returns the newest `limit` of the submissions that match `filter` and that the viewer may see.
    pub fn submissions<'a>(
        &self,
        state: &'a ServerState,
        mut filter: SubmissionFilter,
        limit: u32,
    ) -> Result<Vec<(StoredSubmission, &'a ServedProblem)>> {
        if !self.is_staff() {
            filter.account = Some(self.account.id);
        }
        let mut found = Vec::new();
        while let missing @ 1.. = limit - found.len() as u32 {
            let batch = state.database.submissions(filter, missing)?;
            let Some(last) = batch.last() else { break };
            filter.before = Some(last.id);
            let allowed = batch
                .into_iter()
                .filter(|it| self.can_see(state, it.problem));
            found.extend(
                allowed.filter_map(|it| state.problem(it.problem).map(|problem| (it, problem))),
            );
        }
        Ok(found)
    }

    pub fn questions(&self, state: &ServerState) -> Result<Vec<Question>> {
        if self.is_staff() {
            return Ok(state.database.all_questions()?);
        }
        let mut questions = state.database.questions_for(self.account.id)?;
        questions.retain(|question| {
            question
                .problem
                .is_none_or(|problem| self.can_see(state, problem))
        });
        for question in questions
            .iter_mut()
            .filter(|question| question.account != Some(self.account.id))
        {
            (question.account, question.submission) = (None, None);
        }
        Ok(questions)
    }

    /// Returns what markers have decided about the work of `owner`. A student sees that only for their own
    /// work, and only once the marks are published.
    pub fn hand_marks(
        &self,
        state: &ServerState,
        problem: &ServedProblem,
        owner: Account,
    ) -> Result<Option<StudentMarks>> {
        match self.is_staff() || owner.id == self.account.id && state.rules.settings.is_published {
            true => StudentMarks::read(state, problem, &problem.marks(state)?, owner),
            false => Ok(None),
        }
    }

    pub fn has_scoreboard(&self, state: &ServerState) -> bool {
        self.is_staff() || state.rules.settings.ranking != Ranking::None
    }

    pub fn result_access(&self, state: &ServerState, problem: ProblemId) -> ResultAccess {
        match self.is_staff() {
            true => ResultAccess::Staff,
            false => ResultAccess::of_student(state, problem, self.now),
        }
    }

    /// Returns the rules that count the attempts of `owner`, using only what the viewer may see.
    pub fn counting(
        &self,
        state: &ServerState,
        owner: AccountId,
        problem: ProblemId,
    ) -> AttemptCountingRules {
        state
            .rules
            .counting(owner, problem, self.result_access(state, problem).stage())
    }
}
