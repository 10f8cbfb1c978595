//! Sees one list of tasks through the queue.

use super::names::{self, Route};
use super::route::{is_machine_at_fault, is_near_the_limit, substitute, timekeeper};
use super::run::Run;
use crate::engine::{Outcome, Packer, Parcel, Task, TaskId, TaskResult, TaskResults};
use crate::model::{Fault, Observer, ProgressEvent, Seconds};
use crate::sandbox::CancelToken;
use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

/// Tasks in the queue for each job of a worker. Few, so that a second run does not wait behind all of the first.
const TASKS_AHEAD: usize = 2;
/// How often the server is asked for what its news may have missed.
const CHECK_EVERY: Duration = Duration::from_secs(2);
/// Workers get so long to answer the first roll call, before anything is decided by who is there.
const MUSTER: Duration = Duration::from_millis(150);
const WARN_AFTER: Duration = Duration::from_secs(1);

/// One task, or several that are the same.
struct Errand {
    ids: Vec<TaskId>,
    parcel: Parcel,
    route: Route,
    /// The workers whose result did not stand, and the last such result.
    tried: Vec<String>,
    fallback: Option<TaskResult>,
}

impl Errand {
    fn result_name(&self) -> String {
        names::result(&self.parcel.bytes, &self.route.token())
    }
}

pub struct Batch<'a> {
    run: &'a mut Run,
    cancel: &'a CancelToken,
    observer: Observer<'a>,
    waiting: VecDeque<Errand>,
    /// By the names that their results will have.
    sent: HashMap<String, Errand>,
    unfinished: HashMap<TaskId, usize>,
    results: TaskResults,
    has_sent: bool,
}

impl<'a> Batch<'a> {
    pub fn new(
        run: &'a mut Run,
        tasks: Vec<Task>,
        cancel: &'a CancelToken,
        observer: Observer<'a>,
    ) -> Self {
        let mut batch = Self {
            run,
            cancel,
            observer,
            waiting: VecDeque::new(),
            sent: HashMap::new(),
            unfinished: tasks
                .iter()
                .map(|task| (task.id, task.cases.0.len()))
                .collect(),
            results: TaskResults::default(),
            has_sent: false,
        };
        let (mut packer, mut known) = (Packer::default(), HashMap::new());
        for task in tasks {
            let id = task.id;
            let parcel = match packer.pack(task) {
                Ok(parcel) => parcel,
                Err(fault) => {
                    batch.finish(&[id], TaskResult::new(id, fault.into()));
                    continue;
                }
            };
            let at = *known
                .entry(names::result(&parcel.bytes, ""))
                .or_insert(batch.waiting.len());
            if at == batch.waiting.len() {
                let (ids, tried) = (Vec::new(), Vec::new());
                batch.waiting.push_back(Errand {
                    ids,
                    parcel,
                    route: Route::Any,
                    tried,
                    fallback: None,
                });
            }
            batch.waiting[at].ids.push(id);
        }
        batch
    }

    fn finish(&mut self, ids: &[TaskId], result: TaskResult) {
        for &id in ids {
            (self.observer)(ProgressEvent::Steps(
                self.unfinished.remove(&id).unwrap_or(0),
            ));
            self.results.add(TaskResult {
                id,
                ..result.clone()
            });
        }
    }

    fn send(&mut self, errand: Errand) -> Result<(), Fault> {
        let name = errand.result_name();
        match self.run.result(&name, self.cancel)? {
            // An earlier attempt at this run met trouble that may have passed.
            Some(result) if is_machine_at_fault(&result) => self.run.forget(&name, self.cancel)?,
            Some(result) => return self.receive(errand, result),
            None => {}
        }
        let parcel = &errand.parcel;
        let is_new = !self.run.is_uploaded(parcel.problem_digest);
        let of_problem = parcel.problem.spec().blobs().filter(|_| is_new);
        for blob in of_problem.chain(&parcel.files) {
            if let Err(fault) = self.run.upload(blob, self.cancel)? {
                self.finish(&errand.ids, TaskResult::new(TaskId(0), fault.into()));
                return Ok(());
            }
        }
        if is_new {
            self.run.upload_bytes(&parcel.problem_bytes, self.cancel)?;
        }
        self.run.send(&parcel.bytes, &errand.route, self.cancel)?;
        self.has_sent = true;
        self.sent.insert(name, errand);
        Ok(())
    }

    fn receive(&mut self, mut errand: Errand, result: TaskResult) -> Result<(), Fault> {
        let present = self.run.roll.present();
        let judge = result.worker.clone().unwrap_or_default();
        let next = if is_machine_at_fault(&result) {
            errand.tried.extend(result.worker.clone());
            let is_workers_fault = result.worker.is_some();
            substitute(&present, &errand.tried)
                .filter(|_| is_workers_fault)
                .map(|card| card.name.clone())
        } else if is_near_the_limit(&result, &errand.parcel.problem) {
            let language = result
                .language
                .as_ref()
                .map_or("", |language| language.name());
            let usual = || Some(timekeeper(&present, language)?.name.clone());
            let chosen = self.run.settle_on.clone().or_else(usual);
            chosen.filter(|name| *name != judge && !errand.tried.contains(name))
        } else {
            None
        };
        match next {
            Some(worker) => {
                (errand.route, errand.fallback) = (Route::To(worker), Some(result));
                self.waiting.push_front(errand);
            }
            None => self.finish(&errand.ids, result),
        }
        Ok(())
    }

    fn collect(&mut self, name: &str) -> Result<(), Fault> {
        if self.sent.contains_key(name)
            && let Some(result) = self.run.result(name, self.cancel)?
            && let Some(errand) = self.sent.remove(name)
        {
            self.receive(errand, result)?;
        }
        Ok(())
    }

    /// Finds the results whose news was lost, and the tasks that have lost their worker or were lost themselves.
    fn check(&mut self) -> Result<(), Fault> {
        // A result is stored before its task is acknowledged, so this order can miss none.
        let are_lost = !self.sent.is_empty() && self.run.has_no_tasks(self.cancel)?;
        for name in Vec::from_iter(self.sent.keys().cloned()) {
            self.collect(&name)?;
        }
        let present = Vec::from_iter(self.run.roll.present().iter().map(|card| card.name.clone()));
        let is_stranded = |errand: &Errand| matches!(&errand.route, Route::To(worker) if !present.contains(worker));
        for (_, mut errand) in Vec::from_iter(
            self.sent
                .extract_if(|_, errand| are_lost || is_stranded(errand)),
        ) {
            match (errand.route.clone(), errand.fallback.take_if(|_| !are_lost)) {
                (Route::To(worker), Some(_)) if self.run.settle_on.as_ref() == Some(&worker) => {
                    let what = format!(
                        "a time near the limit is to be settled on {worker}, which is not there"
                    );
                    self.finish(
                        &errand.ids,
                        TaskResult::new(TaskId(0), Fault::Machine(what).into()),
                    );
                }
                (Route::To(worker), Some(result)) => {
                    errand.tried.push(worker);
                    self.receive(errand, result)?;
                }
                _ => self.waiting.push_front(errand),
            }
        }
        Ok(())
    }

    /// What the run is waiting for, if it cannot go on.
    fn lack(&self) -> Option<String> {
        let url = &self.run.link.url;
        if !self.run.link.is_connected() {
            return Some(format!("the server at {url} does not answer"));
        }
        let lacking = format!(
            "no worker of this version is connected to {url}; start one with `minejudge worker --queue URL`"
        );
        self.run.roll.present().is_empty().then_some(lacking)
    }

    fn work(&mut self) -> Result<(), Fault> {
        let (begun, patience) = (Instant::now(), self.run.link.patience);
        let (mut last_check, mut last_well, mut has_warned, mut is_fresh) =
            (begun, begun, false, true);
        while !self.unfinished.is_empty() {
            if self.cancel.is_cancelled() {
                return Err(Fault::Cancelled);
            }
            if let Some(name) = self.run.listen(self.observer) {
                self.collect(&name)?;
            }
            if let Some(lack) = self.lack() {
                if last_well.elapsed() > patience {
                    return Err(Fault::Machine(lack));
                }
                if last_well.elapsed() > WARN_AFTER && !std::mem::replace(&mut has_warned, true) {
                    (self.observer)(ProgressEvent::Warning(&format!(
                        "{lack}; waiting for up to {}",
                        Seconds(patience)
                    )));
                }
                continue;
            }
            (last_well, has_warned) = (Instant::now(), false);
            if begun.elapsed() < MUSTER {
                continue;
            }
            if std::mem::take(&mut is_fresh) {
                self.run.withdraw(self.cancel)?;
            }
            if last_check.elapsed() > CHECK_EVERY {
                self.check()?;
                last_check = Instant::now();
            }
            let room = self
                .run
                .roll
                .present()
                .iter()
                .map(|card| card.jobs)
                .sum::<usize>()
                * TASKS_AHEAD;
            while self.sent.len() < room
                && !self.cancel.is_cancelled()
                && let Some(errand) = self.waiting.pop_front()
            {
                self.send(errand)?;
            }
            last_well = Instant::now();
        }
        Ok(())
    }

    pub fn judge(mut self) -> TaskResults {
        let outcome = self.run.failure.clone().map_or_else(|| self.work(), Err);
        if let Err(fault) = outcome {
            let left = Vec::from_iter(self.unfinished.keys().copied());
            self.finish(
                &left,
                TaskResult::new(TaskId(0), Outcome::Fault(fault.clone())),
            );
            if self.has_sent {
                let what = "the run is unfinished, so its files and results stay on the server for a day; the same command goes on with it";
                (self.observer)(ProgressEvent::Warning(what));
            }
            self.run.failure = Some(fault);
        }
        self.results
    }
}
