//! What all the threads of a running server share.

use super::changes::{ChangeFeed, ChangeTopic};
use super::marking::findings::MarkingFindings;
use super::marking::presence::MarkerPresence;
use super::problem::LoadedProblem;
use super::waiting::SubmissionQueue;
use crate::model::Verdict;
use crate::mutex::lock;
use crate::server_data::{
    AccountId, CourseRules, DataDirectory, DataError, Database, ProblemId, Ranking, ResultSlot,
    ResultStage, ScoreboardCell, SubmissionId, Time,
};
use crate::session::Session;
use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::Duration;

const MAX_ALERTS: usize = 20;
/// How often a thread that waits for work checks whether the server is stopping.
const STOP_CHECK_INTERVAL: Duration = Duration::from_millis(200);

pub struct Server {
    pub session: Session,
    pub directory: DataDirectory,
    /// Why the server takes no uploads, if it takes none.
    pub upload_refusal: Option<&'static str>,
    pub changes: ChangeFeed,
    /// Wakes the judging threads.
    pub work_arrived: Condvar,
    /// Held while staff reload a problem or make a report, so that one of those runs at a time.
    pub long_job: Mutex<()>,
    pub findings: Mutex<Option<Arc<MarkingFindings>>>,
    pub state: Mutex<ServerState>,
}

pub struct ServedProblem {
    pub id: ProblemId,
    pub source: PathBuf,
    pub loaded: Arc<LoadedProblem>,
    /// The copy on which a rejudge runs, until staff apply or discard it.
    pub rejudge: Option<Arc<LoadedProblem>>,
    /// Whether the teacher's problem folder differed from the server's copy of it when the server started.
    pub is_outdated: bool,
}

/// A submission that is being judged.
pub struct JudgingProgress {
    pub slot: ResultSlot,
    /// The verdicts so far, indexed like the problem's cases.
    pub verdicts: Vec<Option<Verdict>>,
}

/// A scoreboard cell depends on the problem, the stage, and the moment from which results are frozen.
pub type CellKey = (ProblemId, ResultStage, Option<Time>);

/// The database, and everything in memory that must agree with it.
pub struct ServerState {
    pub database: Database,
    pub rules: CourseRules,
    pub problems: Vec<ServedProblem>,
    pub waiting: SubmissionQueue,
    pub running: HashMap<SubmissionId, JudgingProgress>,
    /// The submissions that wait for a search for their fix. The first is being searched.
    pub fix_requests: VecDeque<SubmissionId>,
    /// The scoreboard cells that have been computed since each account's results last changed.
    pub cells: HashMap<AccountId, HashMap<CellKey, ScoreboardCell>>,
    /// How many programs can run at once, or why none can.
    pub capacity: Result<usize, String>,
    /// The time from upload to verdict of the latest submissions.
    pub latest_waits: VecDeque<Duration>,
    /// The latest errors of the server itself, for staff.
    pub alerts: VecDeque<(Time, String)>,
    /// Grows whenever something changes that `Server::findings` was computed from.
    pub results_revision: u64,
    pub markers: MarkerPresence,
}

impl Server {
    pub fn lock(&self) -> MutexGuard<'_, ServerState> {
        lock(&self.state)
    }

    /// Unlocks the state, and returns when there may be new work or after a short time.
    pub fn wait_for_work(&self, state: MutexGuard<'_, ServerState>) {
        drop(self.work_arrived.wait_timeout(state, STOP_CHECK_INTERVAL));
    }

    /// Shows an error of the server itself to staff, and prints it. The state must not be locked.
    pub fn alert(&self, message: String) {
        let alerts = &mut self.lock().alerts;
        let count = alerts.len();
        alerts.retain(|(_, old)| *old != message);
        if alerts.len() == count {
            self.session.engine.warn(&message);
        }
        alerts.push_front((Time::now(), message));
        alerts.truncate(MAX_ALERTS);
        self.changes.announce(ChangeTopic::Staff);
    }

    /// Forgets what was computed from the rules or from many results, and updates every open page.
    pub fn after_general_change(&self, state: &mut ServerState) {
        state.cells.clear();
        state.results_revision += 1;
        self.work_arrived.notify_all();
        self.changes.announce(ChangeTopic::Everyone);
    }
}

impl ServerState {
    pub fn problem(&self, id: ProblemId) -> Option<&ServedProblem> {
        self.problems.iter().find(|problem| problem.id == id)
    }

    /// Puts every submission that has no result into the waiting line.
    pub fn queue_unjudged(&mut self) -> Result<(), DataError> {
        for (id, account) in self.database.unjudged()? {
            self.waiting.add(id, account);
        }
        Ok(())
    }

    pub fn set_rules(&mut self, rules: CourseRules) -> Result<(), DataError> {
        let leaves_icpc =
            self.rules.settings.ranking == Ranking::Icpc && rules.settings.ranking != Ranking::Icpc;
        self.database.transaction(|| {
            if leaves_icpc {
                self.database.remove_incomplete_results()?;
            }
            rules.write(&self.database)
        })?;
        self.rules = rules;
        if leaves_icpc {
            self.queue_unjudged()
        } else {
            Ok(())
        }
    }
}
