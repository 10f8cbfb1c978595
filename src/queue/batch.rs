//! Sends one list of tasks to the queue, and collects their results.

use super::names::{self, TaskRoute};
use super::rerouting::{is_machine_at_fault, is_near_the_limit, replacement_worker, timing_worker};
use super::run::{QueueRun, SUSPENDED_AFTER};
use super::source::TaskSource;
use crate::engine::{Engine, Priority, SerializedTask, Task, TaskResult, TaskSerializer};
use crate::model::{Fault, ProgressEvent, Seconds};
use crate::sandbox::CancelToken;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::time::{Duration, Instant};

/// The number of unfinished tasks that are sent for each task that the workers can judge at once.
/// It is small, so that a second command does not have to wait for all tasks of the first.
const TASKS_AHEAD: usize = 2;
/// How often the server is checked for results whose announcement was lost.
const CHECK_EVERY: Duration = Duration::from_secs(2);
/// Workers get this long to answer the first discovery request, before any task is routed.
const DISCOVERY_TIME: Duration = Duration::from_millis(150);
const WARN_AFTER: Duration = Duration::from_secs(1);

/// A serialized task. Identical tasks in the batch share one `RemoteTask`, and are judged once.
struct RemoteTask {
    /// The positions of the tasks in the batch.
    indexes: Vec<usize>,
    task: SerializedTask,
    route: TaskRoute,
    /// The workers that have already judged this task, but whose result was not taken as final.
    /// `fallback` is the last such result.
    tried: Vec<String>,
    fallback: Option<TaskResult>,
}

impl RemoteTask {
    fn result_name(&self) -> String {
        names::result(&self.task.bytes, &self.route.token())
    }
}

pub struct TaskBatch<'a> {
    run: &'a mut QueueRun,
    cancel: &'a CancelToken,
    engine: &'a Engine,
    waiting: VecDeque<RemoteTask>,
    /// The tasks that have been sent, by the names that their results will have.
    sent: HashMap<String, RemoteTask>,
    /// Maps the position of each unfinished task to its number of cases.
    unfinished: HashMap<usize, usize>,
    results: BTreeMap<usize, TaskResult>,
    has_sent: bool,
    serializer: TaskSerializer,
    /// The names of the results that have been received.
    received: Vec<String>,
}

impl<'a> TaskBatch<'a> {
    pub fn new(run: &'a mut QueueRun, tasks: Vec<Task>, engine: &'a Engine) -> Self {
        let mut batch = Self {
            run,
            cancel: &engine.cancel,
            engine,
            waiting: VecDeque::new(),
            sent: HashMap::new(),
            unfinished: HashMap::new(),
            results: BTreeMap::new(),
            has_sent: false,
            serializer: TaskSerializer::default(),
            received: Vec::new(),
        };
        let mut known = HashMap::new();
        for (index, task) in tasks.into_iter().enumerate() {
            let Some(remote) = batch.serialize(index, task) else {
                continue;
            };
            let at = *known
                .entry(remote.result_name())
                .or_insert(batch.waiting.len());
            match batch.waiting.get_mut(at) {
                Some(same) => same.indexes.push(index),
                None => batch.waiting.push_back(remote),
            }
        }
        batch
    }

    /// Returns `None` if the task cannot be sent. The reason is then its result.
    fn serialize(&mut self, index: usize, task: Task) -> Option<RemoteTask> {
        self.unfinished.insert(index, task.case_count());
        let task = self.serializer.serialize(task);
        Some(RemoteTask {
            indexes: vec![index],
            task: task
                .map_err(|fault| self.finish(&[index], fault.into()))
                .ok()?,
            route: TaskRoute::Any,
            tried: Vec::new(),
            fallback: None,
        })
    }

    fn finish(&mut self, indexes: &[usize], result: TaskResult) {
        for &index in indexes {
            let cases = self.unfinished.remove(&index).unwrap_or(0);
            (self.engine.observer)(ProgressEvent::Steps(cases));
            self.results.insert(index, result.clone());
        }
    }

    fn send(&mut self, remote: RemoteTask) -> Result<(), Fault> {
        let name = remote.result_name();
        match self.run.result(&name, self.cancel)? {
            // An earlier attempt at this run stored a machine fault. The fault may have been
            // temporary, so the task is judged again.
            Some(result) if is_machine_at_fault(&result) => self.run.forget(&name, self.cancel)?,
            Some(result) => return self.receive(remote, result),
            None => {}
        }
        let task = &remote.task;
        let is_new = !self.run.is_uploaded(task.problem_digest);
        let of_problem = task.problem.spec().blobs().filter(|_| is_new);
        for blob in of_problem.chain(&task.files) {
            if let Err(fault) = self.run.upload(blob, self.cancel)? {
                self.finish(&remote.indexes, fault.into());
                return Ok(());
            }
        }
        if is_new {
            self.run.upload_bytes(&task.problem_bytes, self.cancel)?;
        }
        self.run.send(&task.bytes, &remote.route, self.cancel)?;
        self.has_sent = true;
        self.sent.insert(name, remote);
        Ok(())
    }

    fn receive(&mut self, mut remote: RemoteTask, result: TaskResult) -> Result<(), Fault> {
        self.received.push(remote.result_name());
        let present = self.run.workers.present();
        let judge = result.program.worker.clone().unwrap_or_default();
        let next = if is_machine_at_fault(&result) {
            remote.tried.extend(result.program.worker.clone());
            let is_workers_fault = result.program.worker.is_some();
            replacement_worker(&present, &remote.tried)
                .filter(|_| is_workers_fault)
                .map(|info| info.name.clone())
        } else if is_near_the_limit(&result, &remote.task.problem) {
            let language = result.program.language.as_deref().unwrap_or_default();
            let usual = || Some(timing_worker(&present, language)?.name.clone());
            let chosen = self.run.settle_on.clone().or_else(usual);
            chosen.filter(|name| *name != judge && !remote.tried.contains(name))
        } else {
            None
        };
        match next {
            Some(worker) => {
                tracing::info!(
                    from = judge,
                    to = worker,
                    "sending a task to another worker"
                );
                (remote.route, remote.fallback) = (TaskRoute::To(worker), Some(result));
                self.waiting.push_front(remote);
            }
            None => self.finish(&remote.indexes, result),
        }
        Ok(())
    }

    fn collect(&mut self, name: &str) -> Result<(), Fault> {
        if self.sent.contains_key(name)
            && let Some(result) = self.run.result(name, self.cancel)?
            && let Some(remote) = self.sent.remove(name)
        {
            self.receive(remote, result)?;
        }
        Ok(())
    }

    /// Collects the results whose announcement was lost. Sends a task again if the task was lost,
    /// or if the worker that it was addressed to has left.
    fn check(&mut self) -> Result<(), Fault> {
        // The queue is checked before the results. A worker stores a result before it acknowledges
        // the task, so this order never mistakes a finished task for a lost one.
        let are_lost = !self.sent.is_empty() && self.run.has_no_tasks(self.cancel)?;
        for name in Vec::from_iter(self.sent.keys().cloned()) {
            self.collect(&name)?;
        }
        let present = Vec::from_iter(
            self.run
                .workers
                .present()
                .iter()
                .map(|info| info.name.clone()),
        );
        let is_stranded = |remote: &RemoteTask| matches!(&remote.route, TaskRoute::To(worker) if !present.contains(worker));
        for (_, mut remote) in Vec::from_iter(
            self.sent
                .extract_if(|_, remote| are_lost || is_stranded(remote)),
        ) {
            match (remote.route.clone(), remote.fallback.take_if(|_| !are_lost)) {
                (TaskRoute::To(worker), Some(_))
                    if self.run.settle_on.as_ref() == Some(&worker) =>
                {
                    let what = format!(
                        "a time near the limit is to be settled on {worker}, which is not there"
                    );
                    self.finish(&remote.indexes, Fault::Machine(what).into());
                }
                (TaskRoute::To(worker), Some(result)) => {
                    remote.tried.push(worker);
                    self.receive(remote, result)?;
                }
                _ => self.waiting.push_front(remote),
            }
        }
        Ok(())
    }

    /// Returns why the run cannot go on at the moment, if it cannot.
    fn blocked_reason(&self) -> Option<String> {
        let url = &self.run.connection.url;
        if !self.run.connection.is_connected() {
            return Some(format!("the server at {url} does not answer"));
        }
        let lacking = format!(
            "no worker of this version is connected to {url}; start one with `minejudge worker --queue URL`"
        );
        self.run.workers.present().is_empty().then_some(lacking)
    }

    fn work(&mut self) -> Result<(), Fault> {
        let (begun, timeout) = (Instant::now(), self.run.connection.timeout);
        let (mut last_check, mut blocked_for, mut has_warned, mut is_fresh) =
            (begun, Duration::ZERO, false, true);
        while !self.unfinished.is_empty() {
            self.engine.check_cancelled()?;
            let turn = Instant::now();
            if let Some(name) = self.run.listen(&*self.engine.observer) {
                self.collect(&name)?;
            }
            if let Some(blocked_reason) = self.blocked_reason() {
                // The time for which this process was suspended is not counted as waiting.
                blocked_for += turn.elapsed().min(SUSPENDED_AFTER);
                if blocked_for > timeout {
                    return Err(Fault::Machine(blocked_reason));
                }
                if blocked_for > WARN_AFTER && !std::mem::replace(&mut has_warned, true) {
                    let timeout = Seconds(timeout);
                    self.engine
                        .warn(&format!("{blocked_reason}; waiting for up to {timeout}"));
                }
                continue;
            }
            (blocked_for, has_warned) = (Duration::ZERO, false);
            if begun.elapsed() < DISCOVERY_TIME {
                continue;
            }
            if std::mem::take(&mut is_fresh) {
                self.run.withdraw(self.cancel)?;
            }
            if last_check.elapsed() > CHECK_EVERY {
                self.check()?;
                last_check = Instant::now();
            }
            let jobs: usize = self.run.workers.present().iter().map(|w| w.jobs).sum();
            while self.sent.len() < jobs * TASKS_AHEAD
                && !self.cancel.is_cancelled()
                && let Some(remote) = self.waiting.pop_front()
            {
                self.send(remote)?;
            }
        }
        Ok(())
    }

    /// Sends the tasks of `source` while the workers have room for them, and hands back the results.
    /// While there is no worker, the tasks stay in `source`.
    fn work_for(&mut self, source: &mut dyn TaskSource) -> Result<(), Fault> {
        let (mut last_check, mut is_fresh) = (Instant::now(), true);
        loop {
            self.engine.check_cancelled()?;
            if let Some(name) = self.run.listen(&*self.engine.observer) {
                self.collect(&name)?;
            }
            // A stored result would take up space, and a rejudge would take it for its own.
            for name in std::mem::take(&mut self.received) {
                self.run.forget(&name, self.cancel)?;
            }
            self.hand_back(source);
            let jobs = self.run.workers.present().iter().map(|w| w.jobs).sum();
            if let Some(reason) = self.blocked_reason() {
                source.set_capacity(Err(reason));
                continue;
            }
            source.set_capacity(Ok(jobs));
            if std::mem::take(&mut is_fresh) {
                self.run.withdraw(self.cancel)?;
            }
            if last_check.elapsed() > CHECK_EVERY {
                self.check()?;
                self.run.recheck_uploads();
                last_check = Instant::now();
            }
            while self.sent.len() < jobs * TASKS_AHEAD {
                // A task that has been sent cannot be overtaken, so a rejudge goes only to a free worker.
                let lowest = if self.sent.len() < jobs {
                    Priority::Low
                } else {
                    Priority::Normal
                };
                let remote = self.waiting.pop_front().or_else(|| {
                    let (number, task) = source.next_task(lowest)?;
                    self.serialize(number, task)
                });
                let Some(remote) = remote else { break };
                self.send(remote)?;
            }
        }
    }

    fn hand_back(&mut self, source: &mut dyn TaskSource) {
        for (number, result) in std::mem::take(&mut self.results) {
            source.finish(number, result);
        }
    }

    /// Judges the tasks of `source` until the queue fails or the engine is cancelled. Each unfinished
    /// task then gets that fault.
    pub fn judge_from(mut self, source: &mut dyn TaskSource) {
        if let Err(fault) = self.work_for(source) {
            self.finish(
                &Vec::from_iter(self.unfinished.keys().copied()),
                fault.into(),
            );
            self.hand_back(source);
        }
    }

    pub fn judge(mut self) -> Vec<TaskResult> {
        let outcome = self.run.failure.clone().map_or_else(|| self.work(), Err);
        if let Err(fault) = outcome {
            let left = Vec::from_iter(self.unfinished.keys().copied());
            self.finish(&left, fault.clone().into());
            if self.has_sent {
                let what = "the run is unfinished, so its files and results stay on the server for a day; the same command goes on with it";
                self.engine.warn(what);
            }
            self.run.failure = Some(fault);
        }
        self.results.into_values().collect()
    }
}
