//! Reloads a problem and judges its submissions again. The new results are kept apart until staff have
//! seen whose marks would change, and have applied them.

use super::changes::ChangeTopic;
use super::error::{HttpError, Result};
use super::problem::{LoadedProblem, load_problem, store_copy};
use super::state::{ServedProblem, Server, ServerState};
use crate::engine::Priority;
use crate::files::Digest;
use crate::model::Verdict;
use crate::mutex::lock;
use crate::server_data::{
    Account, Attempt, CountedAttempt, ProblemId, Ranking, ResultSlot, ResultStage, ScoreboardCell,
};

/// A student whose mark, or whose standing in a contest, the rejudge would change.
pub struct MarkChange {
    pub account: Account,
    pub before: Option<CountedAttempt>,
    pub after: Option<CountedAttempt>,
}

impl MarkChange {
    fn marks(&self) -> [Option<(Verdict, f64)>; 2] {
        [self.before, self.after].map(|counted| counted.map(|it| (it.verdict, it.score)))
    }

    pub fn is_only_penalty_time(&self) -> bool {
        self.marks()[0] == self.marks()[1]
    }
}

#[derive(Default)]
pub struct RejudgePreview {
    /// How many submissions are still to be judged. The other fields are empty until this is 0.
    pub left: u64,
    pub changes: Vec<MarkChange>,
    /// The number of submissions whose verdict or score changes, including those that do not count.
    pub changed_results: usize,
    pub new_judge_errors: usize,
}

impl RejudgePreview {
    pub fn of(state: &ServerState, problem: ProblemId) -> Result<Self> {
        let mut preview = Self {
            left: state.database.left_to_rejudge(problem)?,
            ..Self::default()
        };
        for account in state
            .database
            .accounts()?
            .into_iter()
            .filter(|_| preview.left == 0)
        {
            let rules = state
                .rules
                .counting(account.id, problem, ResultStage::Published);
            let old = state
                .database
                .attempts(account.id, problem, ResultSlot::InForce)?;
            let mut new = state
                .database
                .attempts(account.id, problem, ResultSlot::Rejudge)?;
            for (new, old) in new.iter_mut().zip(&old) {
                new.summary = new.summary.or(old.summary);
                let outcome =
                    |attempt: &Attempt| attempt.summary.map(|summary| rules.outcome(&summary));
                preview.changed_results += usize::from(outcome(new) != outcome(old));
                preview.new_judge_errors +=
                    usize::from(new.is_judge_error() && !old.is_judge_error());
            }
            let standing = |attempts: &[Attempt]| {
                let cell = (rules.ranking == Ranking::Icpc)
                    .then(|| ScoreboardCell::of(attempts, &rules, None));
                (
                    rules.counted(attempts).map(|it| (it.verdict, it.score)),
                    cell.map(|cell| (cell.solved_at, cell.rejected)),
                )
            };
            if standing(&old) != standing(&new) && !account.is_staff() {
                preview.changes.push(MarkChange {
                    account,
                    before: rules.counted(&old),
                    after: rules.counted(&new),
                });
            }
        }
        Ok(preview)
    }

    /// Identifies the list of changes, so that staff apply only a list that they have seen.
    pub fn digest(&self) -> String {
        Digest::of(&Vec::from_iter(
            self.changes.iter().map(|it| (it.account.id, it.marks())),
        ))
        .to_string()
    }
}

fn served(state: &mut ServerState, id: ProblemId) -> Result<&mut ServedProblem> {
    state
        .problems
        .iter_mut()
        .find(|problem| problem.id == id)
        .ok_or_else(HttpError::not_found)
}

fn put_in_force(server: &Server, state: &mut ServerState, id: ProblemId) -> Result<()> {
    state.database.apply_rejudge(id)?;
    let problem = served(state, id)?;
    if let Some(loaded) = problem.rejudge.take() {
        (problem.loaded, problem.is_outdated) = (loaded, false);
    }
    state.queue_unjudged()?;
    server.after_general_change(state);
    Ok(())
}

/// Copies the problem from its source again, and starts to rejudge on that copy. If nothing has been
/// submitted yet, the copy is put in force at once.
pub fn start(server: &Server, id: ProblemId) -> Result<()> {
    let _only_job = lock(&server.long_job);
    let (source, name) = served(&mut server.lock(), id)
        .map(|it| (it.source.clone(), it.loaded.name().to_owned()))?;
    let session = server.session.for_new_caller(Priority::Low, "reload")?;
    let copy = store_copy(
        &session,
        &server.directory,
        &load_problem(&session, source, &name)?,
    )?;
    let loaded = LoadedProblem::load(&session, &server.directory, &name, copy)?;
    let state = &mut *server.lock();
    state.database.set_rejudge(id, Some(&loaded.copy))?;
    served(state, id)?.rejudge = Some(loaded);
    let submissions = state.database.submissions_to(id)?;
    if submissions.is_empty() {
        return put_in_force(server, state, id);
    }
    state.waiting.add_background(submissions);
    server.work_arrived.notify_all();
    server.changes.announce(ChangeTopic::Staff);
    Ok(())
}

/// `seen` is the digest of the preview that staff have looked at.
pub fn apply(server: &Server, id: ProblemId, seen: &str) -> Result<()> {
    let _only_job = lock(&server.long_job);
    let state = &mut *server.lock();
    if served(state, id)?.rejudge.is_none() {
        return Err(HttpError::conflict(
            "This rejudge has already been applied or discarded. Load the page again.",
        ));
    }
    match RejudgePreview::of(state, id)? {
        preview if preview.left == 0 && preview.digest() == seen => put_in_force(server, state, id),
        _ => Err(HttpError::conflict(
            "The list of changes is no longer the one that you saw. Look at it again, and then apply it.",
        )),
    }
}

pub fn discard(server: &Server, id: ProblemId) -> Result<()> {
    let state = &mut *server.lock();
    state.database.set_rejudge(id, None)?;
    served(state, id)?.rejudge = None;
    server.changes.announce(ChangeTopic::Staff);
    Ok(())
}
