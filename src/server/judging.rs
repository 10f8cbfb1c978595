//! Judges the waiting submissions, on this machine or on a queue's workers, and stores their results.

use super::access::ResultAccess;
use super::changes::ChangeTopic;
use super::problem::LoadedProblem;
use super::shown_result::shows_case;
use super::state::{JudgingProgress, Server, ServerState};
use super::submitted_program::{SubmittedProgram, chosen_file, find_program};
use crate::engine::{
    CaseStopPolicy, Priority, Submission, Task, TaskCachePolicy, TaskEvent, TaskResult,
};
use crate::model::{Fault, FaultSource, Verdict};
use crate::queue::TaskSource;
use crate::server_data::{
    AccountId, DataError, Ranking, ResultSlot, ResultStage, ResultSummary, StageOutcome,
    StoredSubmission, SubmissionId, Time,
};
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use tempfile::TempDir;

const MAX_REMEMBERED_WAITS: usize = 50;
const ADVICE: &str = "Submit the source files of one program. This does not count as an attempt.";

/// One submission that is to be judged on one copy of its problem.
struct JudgingJob {
    submission: StoredSubmission,
    problem: Arc<LoadedProblem>,
    /// Set if the job uses the account's turn in the waiting line.
    turn: Option<AccountId>,
    /// The file that a marker has chosen as the program.
    chosen_file: Option<String>,
    coverage: CaseStopPolicy,
    reuse: TaskCachePolicy,
    /// What the submitter may see while the job runs, or `None` if it is a rejudge.
    watcher: Option<ResultAccess>,
}

/// A task, with the folder of its files and a note on which program was chosen.
struct PreparedJob {
    task: Task,
    folder: TempDir,
    choice: Option<String>,
}

/// Returns which of a submission's results is missing. If none is, returns one that is the machine's
/// JE, together with `true`.
fn slot_to_judge(
    state: &ServerState,
    submission: &StoredSubmission,
) -> Result<Option<(ResultSlot, bool)>, DataError> {
    let Some(problem) = state.problem(submission.problem) else {
        return Ok(None);
    };
    let mut slots = Vec::new();
    for slot in [ResultSlot::InForce]
        .into_iter()
        .chain(problem.rejudge.as_ref().map(|_| ResultSlot::Rejudge))
    {
        match state.database.summary(submission.id, slot)? {
            None => return Ok(Some((slot, false))),
            Some(summary) if summary.fault == Some(FaultSource::Machine) => {
                slots.push((slot, true))
            }
            Some(_) => {}
        }
    }
    Ok(slots.first().copied())
}

/// Returns `None` if the submission needs no judging now.
fn start_job(
    state: &mut ServerState,
    id: SubmissionId,
    turn: Option<AccountId>,
) -> Result<Option<JudgingJob>, DataError> {
    let Some(submission) = state
        .database
        .submission(id)?
        .filter(|_| !state.running.contains_key(&id))
    else {
        return Ok(None);
    };
    let Some(((slot, _), served)) =
        slot_to_judge(state, &submission)?.zip(state.problem(submission.problem))
    else {
        return Ok(None);
    };
    let problem = served
        .rejudge
        .as_ref()
        .filter(|_| slot == ResultSlot::Rejudge)
        .unwrap_or(&served.loaded)
        .clone();
    let is_icpc = state.rules.settings.ranking == Ranking::Icpc;
    let access = ResultAccess::of_student(state, served.id, Time::now());
    // Staff rejudge an unchanged problem because they doubt the results, so the cached ones are not used.
    let is_doubted = slot == ResultSlot::Rejudge && problem.copy == served.loaded.copy;
    let verdicts = vec![None; problem.problem.spec.cases.len()];
    state.running.insert(id, JudgingProgress { slot, verdicts });
    Ok(Some(JudgingJob {
        chosen_file: chosen_file(state, &submission)?,
        submission,
        problem,
        turn,
        coverage: if is_icpc {
            CaseStopPolicy::UntilFailure
        } else {
            CaseStopPolicy::EveryCase
        },
        reuse: if is_doubted {
            TaskCachePolicy::Builds
        } else {
            TaskCachePolicy::BuildsAndResults
        },
        watcher: (slot == ResultSlot::InForce).then_some(access),
    }))
}

fn take_job(server: &Server, state: &mut ServerState, priority: Priority) -> Option<JudgingJob> {
    loop {
        let (id, turn) = state.waiting.take(priority)?;
        match start_job(state, id, turn) {
            Ok(Some(job)) => {
                server
                    .changes
                    .announce(job.watcher.map_or(ChangeTopic::Staff, |_| {
                        ChangeTopic::Account(job.submission.account)
                    }));
                return Some(job);
            }
            Ok(None) => {}
            Err(error) => {
                tracing::warn!(%id, %error, "cannot read a submission");
                state.waiting.retry_later(id);
            }
        }
        turn.inspect(|&account| state.waiting.end_turn(account));
    }
}

fn prepare(server: &Server, job: &JudgingJob) -> Result<PreparedJob, Fault> {
    let (settings, loaded) = (&server.session.settings, &job.problem);
    let SubmittedProgram {
        sources,
        folder,
        choice,
    } = find_program(server, &job.submission, loaded, job.chosen_file.as_deref())?;
    let cases = match job.coverage {
        CaseStopPolicy::UntilFailure => loaded.samples_first(),
        CaseStopPolicy::EveryCase => loaded.problem.selection.clone(),
    };
    let task = Task::new(loaded.settled.clone(), cases, Submission::Sources(sources));
    Ok(PreparedJob {
        task: Task {
            coverage: job.coverage,
            reuse: job.reuse,
            diagnosis: settings.diagnosis,
            ..task
        },
        folder,
        choice,
    })
}

/// A panic, which a strange upload might cause, costs only this job.
fn prepare_safely(server: &Server, job: &JudgingJob) -> Result<PreparedJob, Fault> {
    catch_unwind(AssertUnwindSafe(|| prepare(server, job)))
        .unwrap_or_else(|_| Err(Fault::after_panic()))
}

/// Stores the result, unless staff have meanwhile changed the problem, the ranking or the chosen file.
fn store_result(
    state: &ServerState,
    job: &JudgingJob,
    result: TaskResult,
    choice: Option<String>,
) -> Result<(), DataError> {
    let is_own = |loaded: &Arc<LoadedProblem>| Arc::ptr_eq(loaded, &job.problem);
    let slot = match state.problem(job.submission.problem) {
        _ if job.coverage == CaseStopPolicy::UntilFailure
            && state.rules.settings.ranking != Ranking::Icpc =>
        {
            return Ok(());
        }
        _ if chosen_file(state, &job.submission)? != job.chosen_file => return Ok(()),
        Some(served) if is_own(&served.loaded) => ResultSlot::InForce,
        Some(served) if served.rejudge.as_ref().is_some_and(is_own) => ResultSlot::Rejudge,
        _ => return Ok(()),
    };
    let partial = ResultStage::ALL.map(|stage| job.problem.partial_outcome(&result, stage));
    let mut result = result.into_report("", &job.problem.problem.spec);
    result.program.notes.extend(choice);
    if result.fault == Some(FaultSource::Submission) && job.submission.origin.is_none() {
        result.message += &format!("\n{ADVICE}");
    }
    let summary = ResultSummary {
        outcomes: partial.map(|outcome| {
            outcome.unwrap_or(StageOutcome {
                verdict: result.verdict,
                score: result.score,
            })
        }),
        max_score: result.max_score,
        fault: result.fault,
        is_incomplete: result.count(Verdict::Skipped) > 0,
    };
    state
        .database
        .set_result(job.submission.id, slot, &summary, &result)?;
    tracing::info!(id = %job.submission.id, ?slot, verdict = %result.verdict, "result stored");
    Ok(())
}

fn finish(server: &Server, job: JudgingJob, result: TaskResult, choice: Option<String>) {
    // A result that the shutdown has cut short is not stored, so the next start judges it.
    if server.session.engine.cancel.is_cancelled() {
        return;
    }
    let (
        mut state,
        StoredSubmission {
            id, account, time, ..
        },
    ) = (server.lock(), &job.submission);
    let next = store_result(&state, &job, result, choice)
        .and_then(|()| slot_to_judge(&state, &job.submission));
    state.running.remove(id);
    state.cells.remove(account);
    state.results_revision += 1;
    if let Some(account) = job.turn {
        state.waiting.end_turn(account);
        state.latest_waits.push_front(Time::now().since(*time));
        state.latest_waits.truncate(MAX_REMEMBERED_WAITS);
    }
    match next {
        Ok(None) => state.waiting.forget_retries(*id),
        Ok(Some((ResultSlot::InForce, false))) => state.waiting.add(*id, *account),
        Ok(Some((ResultSlot::Rejudge, false))) => state.waiting.add_background([*id]),
        Ok(Some((_, true))) | Err(_) => state.waiting.retry_later(*id),
    }
    // While the scoreboard is frozen, even the moment of a verdict is kept from the others.
    let is_frozen = state
        .rules
        .settings
        .freezes_at()
        .is_some_and(|start| start <= *time);
    drop(state);
    server.work_arrived.notify_all();
    server.changes.announce(
        job.watcher
            .map_or(ChangeTopic::Staff, |_| ChangeTopic::Account(*account)),
    );
    if job.watcher.is_some() && !is_frozen {
        server.changes.announce(ChangeTopic::Scoreboard);
    }
    if let Err(error) = next {
        server.alert(format!(
            "a result could not be stored, so its submission will be judged again: {error}"
        ));
    }
}

fn record_case(server: &Server, job: &JudgingJob, index: usize, verdict: Verdict) {
    let Some(access) = job.watcher else { return };
    if let Some(progress) = server.lock().running.get_mut(&job.submission.id) {
        progress.verdicts[index] = Some(verdict);
    }
    let case = &job.problem.problem.spec.cases[index];
    let is_shown = shows_case(access, case.visibility, || job.problem.is_sample(case));
    server.changes.announce(if is_shown {
        ChangeTopic::Account(job.submission.account)
    } else {
        ChangeTopic::Staff
    });
}

/// Judges one submission of this priority after another, until the server stops.
pub fn judge_here(server: &Server, priority: Priority) {
    let engine = &server.session.engine;
    while !engine.cancel.is_cancelled() {
        let mut state = server.lock();
        let Some(job) = take_job(server, &mut state, priority) else {
            server.wait_for_work(state);
            continue;
        };
        drop(state);
        match prepare_safely(server, &job) {
            Err(fault) => finish(server, job, fault.into(), None),
            Ok(PreparedJob {
                task,
                folder: _folder,
                choice,
            }) => {
                let handle = engine.for_new_caller(priority).submit(task);
                while let Some(event) = handle.next_event() {
                    if let TaskEvent::CaseFinished { index, verdict } = event {
                        record_case(server, &job, index, verdict);
                    }
                }
                finish(server, job, handle.wait(), choice);
            }
        }
    }
}

/// Hands the waiting submissions to a queue's workers.
pub struct RemoteJobs<'a> {
    server: &'a Server,
    sent: HashMap<usize, (JudgingJob, TempDir, Option<String>)>,
}

impl<'a> RemoteJobs<'a> {
    pub fn new(server: &'a Server) -> Self {
        Self {
            server,
            sent: HashMap::new(),
        }
    }
}

impl TaskSource for RemoteJobs<'_> {
    fn next_task(&mut self, lowest: Priority) -> Option<(usize, Task)> {
        loop {
            let mut allowed = [Priority::Normal, Priority::Low]
                .into_iter()
                .filter(|&priority| priority >= lowest);
            let job = allowed
                .find_map(|priority| take_job(self.server, &mut self.server.lock(), priority))?;
            match prepare_safely(self.server, &job) {
                Err(fault) => finish(self.server, job, fault.into(), None),
                Ok(PreparedJob {
                    task,
                    folder,
                    choice,
                }) => {
                    let number = job.submission.id.0 as usize;
                    self.sent.insert(number, (job, folder, choice));
                    return Some((number, task));
                }
            }
        }
    }

    fn finish(&mut self, number: usize, result: TaskResult) {
        if let Some((job, _folder, choice)) = self.sent.remove(&number) {
            finish(self.server, job, result, choice);
        }
    }

    fn set_capacity(&mut self, capacity: Result<usize, String>) {
        if std::mem::replace(&mut self.server.lock().capacity, capacity.clone()) != capacity {
            self.server.changes.announce(ChangeTopic::Staff);
        }
    }
}
