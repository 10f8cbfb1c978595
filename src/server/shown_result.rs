//! Reduces a submission's result, or its progress, to what one viewer may see.

use super::access::{ResultAccess, Viewer};
use super::error::Result;
use super::problem::LoadedProblem;
use super::state::{ServedProblem, ServerState};
use crate::classroom::{GradeAdjustment, Lateness};
use crate::grading::adjust_score;
use crate::model::{CaseResult, FaultSource, SubmissionResult, Verdict, Visibility};
use crate::report::{ResultView, Score};
use crate::server_data::{ResultSlot, StoredSubmission};

const MACHINE_AT_FAULT: &str = "The judge could not run your program, through no fault of yours. It tries again by itself, and the staff can see the reason. This does not count as an attempt.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JudgingStatus {
    Queued,
    Running,
    Done,
}

impl JudgingStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Queued => "queued",
            Self::Running => "running",
            Self::Done => "done",
        }
    }
}

/// Returns whether the viewer sees that a case exists, and its verdict.
pub fn shows_case(
    access: ResultAccess,
    visibility: Visibility,
    is_sample: impl FnOnce() -> bool,
) -> bool {
    match access {
        ResultAccess::Staff => true,
        ResultAccess::Student(stage) => stage.shows(visibility),
        ResultAccess::Contestant => is_sample(),
    }
}

/// What a list shows of one submission.
pub struct ShownSummary {
    pub status: JudgingStatus,
    /// `None` until the submission has been judged.
    pub verdict: Option<Verdict>,
    /// The score after any late penalty.
    pub score: Score,
    pub is_late: bool,
}

impl ShownSummary {
    pub fn of(
        viewer: &Viewer,
        state: &ServerState,
        submission: &StoredSubmission,
        problem: &ServedProblem,
    ) -> Self {
        let (rules, attempt) = (
            viewer.counting(state, submission.account, problem.id),
            submission.attempt(),
        );
        let is_running = state
            .running
            .get(&submission.id)
            .is_some_and(|it| it.slot == ResultSlot::InForce);
        let points = rules.worth(&attempt).map(|worth| worth.score);
        Self {
            status: match (submission.summary, is_running) {
                (Some(_), _) => JudgingStatus::Done,
                (None, true) => JudgingStatus::Running,
                (None, false) => JudgingStatus::Queued,
            },
            verdict: submission
                .summary
                .map(|summary| rules.outcome(&summary).verdict),
            score: Score::new(
                points,
                problem
                    .loaded
                    .max_score(rules.stage)
                    .max(points.unwrap_or(0.0)),
            ),
            is_late: rules.lateness(&attempt) != Lateness::OnTime,
        }
    }
}

/// Returns the name and the verdict so far of each case that the viewer may watch.
pub fn shown_progress(
    viewer: &Viewer,
    state: &ServerState,
    submission: &StoredSubmission,
    problem: &ServedProblem,
) -> Vec<(String, Option<Verdict>)> {
    let (access, loaded) = (viewer.result_access(state, problem.id), &problem.loaded);
    let progress = state
        .running
        .get(&submission.id)
        .filter(|it| it.slot == ResultSlot::InForce);
    let cases = loaded.problem.spec.cases.iter().enumerate();
    let shown =
        cases.filter(|(_, case)| shows_case(access, case.visibility, || loaded.is_sample(case)));
    shown
        .map(|(index, case)| {
            (
                case.name.clone(),
                progress.and_then(|it| *it.verdicts.get(index)?),
            )
        })
        .collect()
}

/// A result from which the cases that the viewer may not know of have been removed.
pub struct ShownResult {
    result: SubmissionResult,
    access: ResultAccess,
    /// The number of cases whose verdicts are shown at a later stage.
    pub withheld: usize,
}

impl ShownResult {
    /// Returns `None` if the submission has not been judged.
    pub fn of(
        viewer: &Viewer,
        state: &ServerState,
        submission: &StoredSubmission,
        problem: &ServedProblem,
    ) -> Result<Option<Self>> {
        let Some((mut result, summary)) = state
            .database
            .result(submission.id)?
            .zip(submission.summary)
        else {
            return Ok(None);
        };
        let rules = viewer.counting(state, submission.account, problem.id);
        let outcome = rules.outcome(&summary);
        (result.verdict, result.score) = (outcome.verdict, outcome.score);
        let mut marks = None;
        if let Some(owner) = state.database.account(submission.account)? {
            (result.submission, result.student_id) = (owner.name.clone(), owner.student_id.clone());
            marks = viewer
                .hand_marks(state, problem, owner)?
                .filter(|marks| marks.submission.id == submission.id);
        }
        let mut shown = Self {
            result,
            access: viewer.result_access(state, problem.id),
            withheld: 0,
        };
        if shown.access != ResultAccess::Staff {
            shown.remove_secrets(&problem.loaded);
        }
        let lateness = rules.lateness(&submission.attempt());
        match marks {
            Some(marks) => marks.apply_to(&mut shown.result),
            None => adjust_score(
                &mut shown.result,
                (lateness, lateness),
                &GradeAdjustment::default(),
                &[],
                rules.penalty,
            ),
        }
        Ok(Some(shown))
    }

    fn remove_secrets(&mut self, loaded: &LoadedProblem) {
        let (result, access) = (&mut self.result, self.access);
        let is_sample = |result: &CaseResult| {
            loaded
                .problem
                .spec
                .cases
                .iter()
                .any(|case| case.name == result.name && loaded.is_sample(case))
        };
        let count = result.cases.len();
        result
            .cases
            .retain(|case| shows_case(access, case.disclosure.visibility, || is_sample(case)));
        if result.cases.len() < count {
            // A group's score, a JE's message, or the note on passing by chance may come from a removed case.
            (result.groups, result.message) = Default::default();
            if result.program.passes_by_chance.is_some() {
                result.program.notes.clear();
            }
        }
        if let ResultAccess::Student(stage) = access {
            self.withheld = count - result.cases.len();
            result.max_score = loaded.max_score(stage).max(result.score.unwrap_or(0.0));
        }
        for case in result
            .cases
            .iter_mut()
            .filter(|case| !case.disclosure.is_open_to(access.audience()))
        {
            case.run = None;
        }
        // The messages of these faults may name the server's files.
        if result.fault == Some(FaultSource::Machine) {
            (result.cases, result.groups, result.message) =
                (Vec::new(), Vec::new(), MACHINE_AT_FAULT.into());
        } else if result.fault == Some(FaultSource::Problem) {
            result
                .cases
                .retain(|case| case.fault != Some(FaultSource::Machine));
            // A student's view puts its own words in place of any such message.
            result.message = Verdict::JudgeError.meaning().into();
        }
    }

    pub fn view(&self) -> ResultView<'_> {
        let mut view = ResultView::new(&self.result, self.access.audience());
        if self.access == ResultAccess::Contestant {
            view.summary = format!("{}: {}", view.verdict, view.verdict.meaning());
        } else if view.verdict == Verdict::Skipped {
            view.summary = "Your program has been judged.".into();
        }
        view
    }

    /// Returns the whole result, if the viewer is staff.
    pub fn for_staff(&self) -> Option<&SubmissionResult> {
        (self.access == ResultAccess::Staff).then_some(&self.result)
    }
}
