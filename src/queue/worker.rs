//! The side that takes tasks and judges them.

use super::bucket::Bucket;
use super::link::{Failure, Link};
use super::names::{self, Route};
use super::options::QueueOptions;
use super::roll::Card;
use super::shelf::Shelf;
use crate::engine::{Engine, Outcome, SettledProblem, Task, TaskId, TaskResult, require_portable};
use crate::language::Languages;
use crate::model::{Fault, Observer, ProgressEvent};
use crate::mutex::lock;
use crate::sandbox::CancelToken;
use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::{AckKind, Message};
use futures_util::StreamExt;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tokio::task::JoinHandle;

/// The server gives a task to another worker when it has heard nothing of it for so long.
const ACK_WAIT: Duration = Duration::from_secs(10);
const HEARTBEAT: Duration = Duration::from_secs(2);
/// A task that has outlived so many workers may be what kills them.
const MAX_DELIVERIES: i64 = 3;
/// Also how soon an idle worker sees Ctrl-C, or a task that is for it alone.
const LONGEST_PULL: Duration = Duration::from_millis(500);
const MAX_SHELVES: usize = 4;
/// A worker that has been idle this long drops the files that it holds.
const SHELF_LIFE: Duration = Duration::from_secs(60);
const FORGET_WORKER_AFTER: Duration = Duration::from_secs(10 * 60);

/// A task that this worker has taken.
struct Claim {
    message: Message,
    shelf: Arc<Shelf>,
    result_name: String,
    problem: Option<SettledProblem>,
    heartbeat: JoinHandle<()>,
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.heartbeat.abort();
    }
}

struct Worker<'a> {
    link: &'a Link,
    engine: &'a Engine,
    name: &'a str,
    cancel: &'a CancelToken,
    observer: Observer<'a>,
    claims: Mutex<HashMap<TaskId, Claim>>,
}

/// The state of the one thread at a time that looks for a task.
#[derive(Default)]
struct Intake {
    /// For this worker alone, and for any.
    consumers: Option<[PullConsumer; 2]>,
    /// The latest last.
    shelves: Vec<Arc<Shelf>>,
    count: usize,
    has_warned: bool,
}

impl Worker<'_> {
    async fn consumer(&self, route: Route) -> Result<PullConsumer, Failure> {
        let config = pull::Config {
            durable_name: Some(route.consumer()),
            filter_subject: route.subject("*"),
            ack_wait: ACK_WAIT,
            max_ack_pending: -1,
            max_waiting: 10_000,
            inactive_threshold: if route == Route::Any {
                Duration::ZERO
            } else {
                FORGET_WORKER_AFTER
            },
            ..Default::default()
        };
        Ok(self
            .link
            .tasks()
            .await?
            .get_or_create_consumer(&route.consumer(), config)
            .await?)
    }

    async fn pull(&self, intake: &mut Intake) -> Result<Option<Message>, Failure> {
        let consumers = match intake.consumers.take() {
            Some(consumers) => consumers,
            None => [
                self.consumer(Route::To(self.name.into())).await?,
                self.consumer(Route::Any).await?,
            ],
        };
        let [own, shared] = &consumers;
        let mut message = own.fetch().max_messages(1).messages().await?.next().await;
        if message.is_none() {
            let batch = shared.batch().max_messages(1).expires(LONGEST_PULL);
            message = batch.messages().await?.next().await;
        }
        let message = message.transpose()?;
        intake.consumers = Some(consumers);
        Ok(message)
    }

    fn shelf(&self, intake: &mut Intake, run: &str) -> Result<Option<Arc<Shelf>>, Fault> {
        let known = intake.shelves.iter().position(|shelf| shelf.run == run);
        let shelf = match known {
            Some(at) => Some(intake.shelves.remove(at)),
            None => Shelf::open(self.link, run, self.engine, self.cancel)?.map(Arc::new),
        };
        intake.shelves.extend(shelf.clone());
        intake
            .shelves
            .drain(..intake.shelves.len().saturating_sub(MAX_SHELVES));
        Ok(shelf)
    }

    /// Nothing where the message needs no judging.
    fn claim(&self, intake: &mut Intake, message: Message) -> Result<Option<Task>, Fault> {
        let (link, subject) = (self.link, message.subject.to_string());
        let (route, run) = names::read_subject(&subject).unwrap_or_default();
        let result_name = names::result(&message.payload, route);
        let shelf = self.shelf(intake, run)?;
        let is_done = |shelf: &Arc<Shelf>| {
            link.runtime
                .block_on(shelf.bucket.has(&result_name))
                .unwrap_or(false)
        };
        let Some(shelf) = shelf.filter(|shelf| !is_done(shelf)) else {
            let _ = link.runtime.block_on(message.ack());
            return Ok(None);
        };
        let beating = message.clone();
        let heartbeat = link.runtime.spawn(async move {
            loop {
                tokio::time::sleep(HEARTBEAT).await;
                let _ = beating.ack_with(AckKind::Progress).await;
            }
        });
        let mut claim = Claim {
            message,
            shelf,
            result_name,
            problem: None,
            heartbeat,
        };
        if claim
            .message
            .info()
            .is_ok_and(|info| info.delivered > MAX_DELIVERIES)
        {
            let what = format!(
                "{MAX_DELIVERIES} workers in turn stopped answering while they judged this"
            );
            self.settle(
                claim,
                &TaskResult::new(TaskId(0), Fault::Machine(what).into()),
            );
            return Ok(None);
        }
        let task = claim
            .shelf
            .receive(link, &claim.message.payload, self.cancel);
        let task =
            task.map_err(|error| Fault::Machine(format!("cannot get the task's files: {error}")));
        intake.count += 1;
        let id = TaskId(intake.count);
        match task.and_then(|task| require_portable(&task).map(|()| task)) {
            Ok(task) => {
                claim.problem = Some(task.problem.clone());
                lock(&self.claims).insert(id, claim);
                Ok(Some(Task { id, ..task }))
            }
            Err(fault) => {
                lock(&self.claims).insert(id, claim);
                self.deliver(TaskResult::new(id, fault.into()));
                Ok(None)
            }
        }
    }

    fn next_task(&self, intake: &mut Intake) -> Option<Task> {
        let begun = Instant::now();
        while !self.cancel.is_cancelled() {
            let pulled = self.link.runtime.block_on(self.pull(intake));
            let pulled = pulled.map_err(|error| Fault::Machine(error.to_string()));
            match pulled
                .and_then(|message| message.map_or(Ok(None), |message| self.claim(intake, message)))
            {
                Ok(Some(task)) => return Some(task),
                Ok(None) => intake.has_warned = false,
                Err(fault) => {
                    if !std::mem::replace(&mut intake.has_warned, true)
                        && !self.cancel.is_cancelled()
                    {
                        let what = format!(
                            "the queue at {} does not work ({fault}); trying until it does",
                            self.link.url
                        );
                        (self.observer)(ProgressEvent::Warning(&what));
                    }
                    std::thread::sleep(LONGEST_PULL);
                }
            }
            if begun.elapsed() > SHELF_LIFE {
                intake.shelves.retain(|shelf| Arc::strong_count(shelf) > 1);
            }
        }
        None
    }

    /// Stores the result, and only then lets the server forget the task.
    fn settle(&self, claim: Claim, result: &TaskResult) {
        let (link, Shelf { run, bucket, .. }) = (self.link, &*claim.shelf);
        let stored = link.persist(self.cancel, async || {
            if let Err(error) = bucket
                .put(&claim.result_name, &serde_json::to_vec(result)?[..])
                .await
                && Bucket::open(link, run).await?.is_some()
            {
                return Err(error);
            }
            link.client
                .publish(names::news(run), claim.result_name.clone().into())
                .await?;
            claim.message.ack().await
        });
        if let Err(fault @ Fault::Machine(_)) = stored {
            (self.observer)(ProgressEvent::Warning(&format!(
                "a result is lost, and will be judged again: {fault}"
            )));
        }
    }

    fn deliver(&self, mut result: TaskResult) {
        let Some(claim) = lock(&self.claims).remove(&result.id) else {
            return;
        };
        if self.cancel.is_cancelled() {
            // Another worker then gets it at once.
            let _ = self
                .link
                .runtime
                .block_on(claim.message.ack_with(AckKind::Nak(None)));
            return;
        }
        let row = claim.problem.as_ref().zip(result.language.as_ref());
        let row = row.and_then(|(problem, language)| problem.spec().languages.row(language));
        result.toolchain = row
            .and_then(|row| self.engine.describe(row, self.cancel).ok())
            .filter(|name| !name.is_empty());
        result.worker = Some(self.name.to_owned());
        if let Outcome::Fault(fault @ (Fault::Machine(_) | Fault::Toolchain(_))) =
            &mut result.outcome
        {
            *fault = fault
                .clone()
                .reworded(|what| format!("on the worker {}: {what}", self.name));
        }
        self.settle(claim, &result);
    }
}

fn card(engine: &Engine, name: &str, cancel: &CancelToken) -> Card {
    let rows = Languages::built_in()
        .rows()
        .filter(|(_, row)| engine.describe(row, cancel).is_ok());
    Card {
        name: name.to_owned(),
        version: names::VERSION.clone(),
        jobs: engine.jobs(),
        languages: rows
            .map(|(language, _)| language.name().to_owned())
            .collect(),
    }
}

/// Judges tasks until `cancel` is raised.
pub fn serve(
    engine: &Engine,
    options: &QueueOptions,
    name: &str,
    cancel: &CancelToken,
    observer: Observer,
) -> Result<(), Fault> {
    engine.require_isolation(cancel)?;
    let link = &Link::open(options)?;
    let card = card(engine, name, cancel);
    let (client, reply) = (
        link.client.clone(),
        serde_json::to_vec(&card).unwrap_or_default(),
    );
    let mut calls = link.persist(cancel, async || {
        Ok(link.client.subscribe(names::ROLL_CALL).await?)
    })?;
    link.runtime.spawn(async move {
        while let Some(call) = calls.next().await {
            if let Some(inbox) = call.reply {
                let _ = client.publish(inbox, reply.clone().into()).await;
            }
        }
    });
    let (url, languages) = (&link.url, Vec::from_iter(card.languages).join(", "));
    observer(ProgressEvent::Notice(&format!(
        "{name} takes tasks from {url}, {} at a time, in {languages}",
        card.jobs
    )));

    let worker = Worker {
        link,
        engine,
        name,
        cancel,
        observer,
        claims: Mutex::default(),
    };
    let mut intake = Intake::default();
    let tasks = std::iter::from_fn(|| worker.next_task(&mut intake));
    engine.judge(tasks, cancel, &|_| {}, |result| worker.deliver(result));
    let _ = link
        .runtime
        .block_on(async { tokio::time::timeout(LONGEST_PULL, link.client.flush()).await });
    Ok(())
}
