//! `minejudge worker`: takes tasks from the queue, judges them, and stores their results.

use super::blob_cache::BlobCache;
use super::bucket::RunBucket;
use super::connection::{NatsConnection, NatsError};
use super::names::{self, TaskRoute};
use super::options::QueueOptions;
use super::registry::WorkerInfo;
use crate::engine::{Engine, Task, TaskOutcome, TaskResult, require_portable};
use crate::language::LanguageRegistry;
use crate::model::{Fault, ProgressEvent};
use crate::mutex::lock;
use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::{AckKind, Message};
use futures_util::StreamExt;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tokio::task::JoinHandle;

/// If a worker sends no heartbeat for a task for this long, the server gives the task to another
/// worker.
const ACK_WAIT: Duration = Duration::from_secs(10);
const HEARTBEAT: Duration = Duration::from_secs(2);
/// A task that has been delivered this many times without a result is suspected of crashing the
/// workers.
const MAX_DELIVERIES: i64 = 3;
/// The longest wait for a task in one request. Within this time, an idle worker also notices
/// Ctrl-C, or a task that is addressed only to it.
const MAX_PULL_TIME: Duration = Duration::from_millis(500);
/// The longest wait for the server to answer the requests for a task. A server that has lost its
/// consumers may never answer, and the consumers are then created again.
const PULL_TIMEOUT: Duration = Duration::from_secs(5);
/// A worker keeps the files of this many runs.
const MAX_BLOB_CACHES: usize = 4;
/// A worker that has been idle for this long deletes the files that it has downloaded.
const BLOB_CACHE_IDLE_TIME: Duration = Duration::from_secs(60);
const FORGET_WORKER_AFTER: Duration = Duration::from_secs(10 * 60);

/// A task's message, which this worker has taken and not yet acknowledged.
struct ClaimedTask {
    message: Message,
    files: Arc<BlobCache>,
    result_name: String,
    heartbeat: JoinHandle<()>,
    /// The task itself, or why it cannot be judged.
    task: Result<Task, Fault>,
}

impl Drop for ClaimedTask {
    fn drop(&mut self) {
        self.heartbeat.abort();
    }
}

fn has_killed_workers(message: &Message) -> bool {
    message.info().is_ok_and(|i| i.delivered > MAX_DELIVERIES)
}

struct Worker<'a> {
    connection: &'a NatsConnection,
    engine: &'a Engine,
    name: &'a str,
}

/// The state that is needed to fetch tasks. Only one thread fetches at a time.
#[derive(Default)]
struct TaskFetchState {
    /// One consumer for the tasks that are addressed only to this worker, and one for the tasks
    /// that any worker may take.
    consumers: Option<[PullConsumer; 2]>,
    /// The downloaded files of recent runs. The most recently used cache is last.
    blob_caches: Vec<Arc<BlobCache>>,
    has_warned: bool,
}

impl Worker<'_> {
    async fn consumer(&self, route: TaskRoute) -> Result<PullConsumer, NatsError> {
        let config = pull::Config {
            durable_name: Some(route.consumer()),
            filter_subject: route.subject("*"),
            ack_wait: ACK_WAIT,
            max_ack_pending: -1,
            max_waiting: 10_000,
            inactive_threshold: match route {
                TaskRoute::Any => Duration::ZERO,
                TaskRoute::To(_) => FORGET_WORKER_AFTER,
            },
            ..Default::default()
        };
        let (tasks, name) = (self.connection.tasks().await?, route.consumer());
        Ok(tasks.get_or_create_consumer(&name, config).await?)
    }

    async fn pull(&self, state: &mut TaskFetchState) -> Result<Option<Message>, NatsError> {
        let consumers = match state.consumers.take() {
            Some(consumers) => consumers,
            None => [
                self.consumer(TaskRoute::To(self.name.into())).await?,
                self.consumer(TaskRoute::Any).await?,
            ],
        };
        let [own, shared] = &consumers;
        let request = async {
            let mut message = own.fetch().max_messages(1).messages().await?.next().await;
            if message.is_none() {
                let batch = shared.batch().max_messages(1).expires(MAX_PULL_TIME);
                message = batch.messages().await?.next().await;
            }
            message.transpose()
        };
        let answer = tokio::time::timeout(PULL_TIMEOUT, request).await;
        let message = answer.map_err(|_| "the server did not answer a request for a task")??;
        state.consumers = Some(consumers);
        Ok(message)
    }

    /// Returns `None` if the run is over.
    fn blob_cache(
        &self,
        state: &mut TaskFetchState,
        run: &str,
    ) -> Result<Option<Arc<BlobCache>>, Fault> {
        let caches = &mut state.blob_caches;
        let cache = match caches.iter().position(|cache| cache.run == run) {
            Some(index) => Some(caches.remove(index)),
            None => BlobCache::open(self.connection, run, self.engine)?.map(Arc::new),
        };
        caches.extend(cache.clone());
        caches.drain(..caches.len().saturating_sub(MAX_BLOB_CACHES));
        Ok(cache)
    }

    /// Downloads the task's files, and checks that a worker may run it.
    fn read_task(&self, message: &Message, files: &BlobCache) -> Result<Task, Fault> {
        if has_killed_workers(message) {
            let reason = format!(
                "{MAX_DELIVERIES} workers in turn stopped answering while they judged this"
            );
            return Err(Fault::Machine(reason));
        }
        let task = files.receive(self.connection, &message.payload, &self.engine.cancel);
        let task = task.map_err(|e| Fault::Machine(format!("cannot get the task's files: {e}")))?;
        require_portable(&task).map(|()| task)
    }

    /// Returns `None` if no task came, or if the task's run is over or already has its result.
    fn claim(&self, state: &mut TaskFetchState) -> Result<Option<ClaimedTask>, Fault> {
        let runtime = &self.connection.runtime;
        let pulled = runtime.block_on(self.pull(state));
        let Some(message) = pulled.map_err(|error| Fault::Machine(error.to_string()))? else {
            return Ok(None);
        };
        let (route, run) = names::read_subject(&message.subject).unwrap_or_default();
        tracing::info!(run, route, "received a task");
        let result_name = names::result(&message.payload, route);
        let is_done = |files: &BlobCache| {
            runtime
                .block_on(files.bucket.has(&result_name))
                .unwrap_or(false)
        };
        let Some(files) = self.blob_cache(state, run)?.filter(|files| !is_done(files)) else {
            let _ = runtime.block_on(message.ack());
            return Ok(None);
        };
        let in_progress = message.clone();
        let heartbeat = runtime.spawn(async move {
            loop {
                tokio::time::sleep(HEARTBEAT).await;
                let _ = in_progress.ack_with(AckKind::Progress).await;
            }
        });
        Ok(Some(ClaimedTask {
            task: self.read_task(&message, &files),
            message,
            files,
            result_name,
            heartbeat,
        }))
    }

    /// Waits for a task. Returns `None` once the worker is cancelled.
    fn next_task(&self, state: &Mutex<TaskFetchState>) -> Option<ClaimedTask> {
        let (mut state, begun) = (lock(state), Instant::now());
        while !self.engine.cancel.is_cancelled() {
            match self.claim(&mut state) {
                Ok(Some(claimed)) => return Some(claimed),
                Ok(None) | Err(Fault::Cancelled) => state.has_warned = false,
                Err(fault) => {
                    if !std::mem::replace(&mut state.has_warned, true) {
                        let url = &self.connection.url;
                        self.engine.warn(&format!(
                            "the queue at {url} does not work ({fault}); trying until it does"
                        ));
                    }
                    std::thread::sleep(MAX_PULL_TIME);
                }
            }
            if begun.elapsed() > BLOB_CACHE_IDLE_TIME {
                state.blob_caches.retain(|c| Arc::strong_count(c) > 1);
            }
        }
        None
    }

    fn judge(&self, claimed: &ClaimedTask) -> TaskResult {
        let mut result = claimed.task.clone().map_or_else(TaskResult::from, |task| {
            let problem = task.problem.clone();
            let mut result = self.engine.submit(task).wait();
            let language = result.program.language.as_deref();
            let config = language.and_then(|name| problem.spec().languages.config(&name.into()));
            let version = config.and_then(|config| self.engine.toolchain_version(config).ok());
            result.program.toolchain = version.filter(|version| !version.is_empty());
            result
        });
        // A task that keeps crashing workers is not this worker's fault. Its result names no
        // worker, so that the task is not sent to another worker.
        if has_killed_workers(&claimed.message) {
            return result;
        }
        result.program.worker = Some(self.name.to_owned());
        if let TaskOutcome::Fault(fault @ (Fault::Machine(_) | Fault::Toolchain(_))) =
            &mut result.outcome
        {
            *fault = fault
                .clone()
                .reworded(|what| format!("on the worker {}: {what}", self.name));
        }
        result
    }

    /// Stores the result, and only then acknowledges the task, which removes it from the queue.
    fn store_result(&self, claimed: &ClaimedTask, result: &TaskResult) {
        let (connection, BlobCache { run, bucket, .. }) = (self.connection, &*claimed.files);
        if self.engine.cancel.is_cancelled() {
            // A negative acknowledgement makes the server give the task to another worker at once.
            let give_back = claimed.message.ack_with(AckKind::Nak(None));
            return drop(connection.runtime.block_on(give_back));
        }
        let stored = connection.retry(&self.engine.cancel, async || {
            let (name, bytes) = (claimed.result_name.clone(), serde_json::to_vec(result)?);
            if let Err(error) = bucket.put(&name, &bytes[..]).await
                && RunBucket::open(connection, run).await?.is_some()
            {
                return Err(error);
            }
            let subject = names::result_announcements(run);
            connection.client.publish(subject, name.into()).await?;
            claimed.message.ack().await
        });
        if let Err(fault @ Fault::Machine(_)) = stored {
            let warning = format!("a result is lost, and will be judged again: {fault}");
            self.engine.warn(&warning);
        }
    }
}

fn worker_info(engine: &Engine, name: &str) -> WorkerInfo {
    let languages = LanguageRegistry::built_in().configs();
    let installed = languages.filter(|(_, config)| engine.toolchain_version(config).is_ok());
    WorkerInfo {
        name: name.to_owned(),
        version: names::VERSION.clone(),
        jobs: engine.workers(),
        languages: installed.map(|(name, _)| name.name().into()).collect(),
    }
}

/// Judges tasks until the engine is cancelled.
pub fn serve(engine: &Engine, options: &QueueOptions, name: &str) -> Result<(), Fault> {
    engine.require_isolation()?;
    let (connection, info) = (&NatsConnection::open(options)?, worker_info(engine, name));
    let (client, reply) = (
        connection.client.clone(),
        serde_json::to_vec(&info).unwrap_or_default(),
    );
    let subscribe = async || Ok(client.subscribe(names::DISCOVERY).await?);
    let mut requests = connection.retry(&engine.cancel, subscribe)?;
    connection.runtime.spawn(async move {
        while let Some(request) = requests.next().await {
            if let Some(inbox) = request.reply {
                let _ = client.publish(inbox, reply.clone().into()).await;
            }
        }
    });
    let (url, jobs) = (&connection.url, info.jobs);
    let languages = Vec::from_iter(info.languages).join(", ");
    let notice = format!("{name} takes tasks from {url}, {jobs} at a time, in {languages}");
    (engine.observer)(ProgressEvent::Notice(&notice));
    let worker = Worker {
        connection,
        engine,
        name,
    };
    let state = Mutex::default();
    // Each thread holds one task at a time, which leaves the rest of the queue to other workers.
    std::thread::scope(|scope| {
        for _ in 0..jobs {
            scope.spawn(|| {
                while let Some(claimed) = worker.next_task(&state) {
                    worker.store_result(&claimed, &worker.judge(&claimed));
                }
            });
        }
    });
    let flush = async { tokio::time::timeout(MAX_PULL_TIME, connection.client.flush()).await };
    let _ = connection.runtime.block_on(flush);
    Ok(())
}
