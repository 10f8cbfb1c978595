//! One command's state on the NATS server, and the messages that it receives from workers.

use super::bucket::{RunBucket, remove_abandoned};
use super::connection::{NatsConnection, NatsError};
use super::names::{self, TaskRoute};
use super::registry::{WorkerInfo, WorkerRegistry};
use crate::engine::TaskResult;
use crate::files::{Blob, Digest};
use crate::model::{Fault, Observer, ProgressEvent};
use crate::sandbox::CancelToken;
use async_nats::Subscriber;
use async_nats::jetstream::stream::LastRawMessageErrorKind;
use futures_util::StreamExt;
use futures_util::stream::{Select, select};
use std::collections::HashSet;
use std::time::{Duration, Instant};

const DISCOVERY_INTERVAL: Duration = Duration::from_secs(1);
/// The longest wait for a message. Ctrl-C is also noticed within this time.
const MAX_LISTEN_TIME: Duration = Duration::from_millis(100);
/// If one wait for a message takes longer than this, the process was not running, as after Ctrl-Z.
pub const SUSPENDED_AFTER: Duration = Duration::from_millis(500);

pub struct QueueRun {
    name: String,
    pub workers: WorkerRegistry,
    pub settle_on: Option<String>,
    /// The fault that stopped the run, if any. The results so far then stay on the server for the
    /// next attempt.
    pub failure: Option<Fault>,
    /// The run's object store. It is created once there is a worker to send a task to.
    bucket: Option<RunBucket>,
    uploaded: HashSet<Digest>,
    messages: Option<Select<Subscriber, Subscriber>>,
    inbox: String,
    last_discovery: Option<Instant>,
    /// Declared last so that it is dropped last, since the other fields need its async runtime.
    pub connection: NatsConnection,
}

impl QueueRun {
    pub fn new(
        connection: NatsConnection,
        name: String,
        settle_on: Option<String>,
    ) -> Result<Self, Fault> {
        let inbox = connection.client.new_inbox();
        let subscribe = async {
            let replies = connection.client.subscribe(inbox.clone()).await?;
            Ok::<_, NatsError>(select(
                replies,
                connection
                    .client
                    .subscribe(names::result_announcements(&name))
                    .await?,
            ))
        };
        let messages = connection
            .runtime
            .block_on(subscribe)
            .map_err(|error| Fault::Machine(format!("cannot listen to the queue: {error}")))?;
        // This runs in the background and its errors are ignored, since the run does not need it.
        let clean_up = remove_abandoned(connection.jetstream.clone(), name.clone());
        connection.runtime.spawn(clean_up);
        Ok(Self {
            name,
            workers: WorkerRegistry::default(),
            settle_on,
            failure: None,
            bucket: None,
            uploaded: HashSet::new(),
            messages: Some(messages),
            inbox,
            last_discovery: None,
            connection,
        })
    }

    /// Waits briefly for a message. Returns the name of a result, if the message announces one.
    pub fn listen(&mut self, observer: Observer) -> Option<String> {
        let (connection, begun) = (&self.connection, Instant::now());
        if connection.is_connected()
            && self
                .last_discovery
                .is_none_or(|last| last.elapsed() > DISCOVERY_INTERVAL)
        {
            self.last_discovery = Some(begun);
            let call = connection.client.publish_with_reply(
                names::DISCOVERY,
                self.inbox.clone(),
                "".into(),
            );
            let _ = connection.runtime.block_on(call);
        }
        let messages = self.messages.as_mut()?;
        let message = connection
            .runtime
            .block_on(async { tokio::time::timeout(MAX_LISTEN_TIME, messages.next()).await });
        if !connection.is_connected() || begun.elapsed() > SUSPENDED_AFTER {
            self.workers.pause_timeouts(begun.elapsed());
        }
        let message = message.ok()??;
        if *message.subject != *self.inbox {
            return String::from_utf8(message.payload.to_vec()).ok();
        }
        let info: WorkerInfo = serde_json::from_slice(&message.payload).ok()?;
        if let Some(warning) = self.workers.note(info) {
            observer(ProgressEvent::Warning(&warning));
        }
        None
    }

    /// Repeats `work` until it succeeds. No discovery request is sent meanwhile, so that time does
    /// not count toward the workers' timeouts.
    fn retry<T>(
        &mut self,
        cancel: &CancelToken,
        work: impl AsyncFn(&NatsConnection, &RunBucket) -> Result<T, NatsError>,
    ) -> Result<T, Fault> {
        let (connection, name, begun) = (&self.connection, &self.name, Instant::now());
        let (slot, uploaded) = (&mut self.bucket, &mut self.uploaded);
        let outcome = connection.retry(cancel, async || {
            let bucket = match slot.take() {
                Some(bucket) => bucket,
                None => {
                    // The server may have restarted without its data, so every file is uploaded
                    // again.
                    uploaded.clear();
                    connection.tasks().await?;
                    RunBucket::create(connection, name).await?
                }
            };
            let value = work(connection, &bucket).await?;
            *slot = Some(bucket);
            Ok(value)
        });
        self.workers.pause_timeouts(begun.elapsed());
        outcome
    }

    /// Removes from the queue this run's tasks that no worker has started.
    pub fn withdraw(&mut self, cancel: &CancelToken) -> Result<(), Fault> {
        let subject = names::tasks_of(&self.name);
        self.retry(cancel, async |connection, _| {
            connection.tasks().await?.purge().filter(&subject).await?;
            Ok(())
        })
    }

    /// Whether the server holds none of this run's tasks. If so, the server may also have lost the
    /// run's files, so they are checked again before the next task is sent.
    pub fn has_no_tasks(&mut self, cancel: &CancelToken) -> Result<bool, Fault> {
        let subject = names::tasks_of(&self.name);
        let is_empty = self.retry(cancel, async |connection, _| {
            match connection
                .tasks()
                .await?
                .get_last_raw_message_by_subject(&subject)
                .await
            {
                Err(error) if error.kind() == LastRawMessageErrorKind::NoMessageFound => Ok(true),
                found => Ok(found.map(|_| false)?),
            }
        })?;
        if is_empty {
            self.uploaded.clear();
        }
        Ok(is_empty)
    }

    /// Makes the next task check that the server still has its files, since they expire after a day.
    pub fn recheck_uploads(&mut self) {
        self.uploaded.clear();
    }

    pub fn is_uploaded(&self, digest: Digest) -> bool {
        self.uploaded.contains(&digest)
    }

    pub fn upload_bytes(&mut self, bytes: &[u8], cancel: &CancelToken) -> Result<(), Fault> {
        let digest = Digest::of_bytes(bytes);
        let name = digest.to_string();
        self.retry(cancel, async |_, bucket| match bucket.has(&name).await? {
            true => Ok(()),
            false => bucket.put(&name, bytes).await,
        })?;
        self.uploaded.insert(digest);
        Ok(())
    }

    /// Uploads a file unless the server has it. The inner error means that the file itself is
    /// unusable, which affects only the tasks that need it.
    pub fn upload(
        &mut self,
        blob: &Blob,
        cancel: &CancelToken,
    ) -> Result<Result<(), Fault>, Fault> {
        let Some(digest) = blob
            .digest()
            .filter(|digest| !self.uploaded.contains(digest))
        else {
            return Ok(Ok(()));
        };
        let name = digest.to_string();
        let is_sound = self.retry(cancel, async |_, bucket| {
            if bucket.has(&name).await? {
                return Ok(true);
            }
            let Ok(file) = blob.open() else {
                return Ok(false);
            };
            bucket.put(&name, tokio::fs::File::from_std(file)).await?;
            if !blob.is_unchanged() {
                bucket.remove(&name).await?;
            }
            Ok(blob.is_unchanged())
        })?;
        self.uploaded.extend(is_sound.then_some(digest));
        let changed = || Fault::changed_in_use(&blob.display_path());
        Ok(is_sound.then_some(()).ok_or_else(changed))
    }

    pub fn send(
        &mut self,
        task: &[u8],
        route: &TaskRoute,
        cancel: &CancelToken,
    ) -> Result<(), Fault> {
        let subject = route.subject(&self.name);
        self.retry(cancel, async |connection, _| {
            connection
                .jetstream
                .publish(subject.clone(), task.to_vec().into())
                .await?
                .await?;
            Ok(())
        })
    }

    pub fn result(
        &mut self,
        name: &str,
        cancel: &CancelToken,
    ) -> Result<Option<TaskResult>, Fault> {
        self.retry(cancel, async |_, bucket| {
            let mut bytes = Vec::new();
            let is_there = bucket.copy(name, &mut bytes).await?;
            Ok(is_there
                .then(|| serde_json::from_slice(&bytes))
                .transpose()?)
        })
    }

    pub fn forget(&mut self, result: &str, cancel: &CancelToken) -> Result<(), Fault> {
        self.retry(cancel, async |_, bucket| bucket.remove(result).await)
    }
}

impl Drop for QueueRun {
    /// Removes the run from the server. If that fails, its data expires after a day.
    fn drop(&mut self) {
        let (connection, name) = (&self.connection, &self.name);
        let (messages, is_finished) = (self.messages.take(), self.failure.is_none());
        connection.runtime.block_on(async {
            drop(messages);
            if connection.is_connected()
                && let Ok(tasks) = connection.tasks().await
            {
                let _ = tasks.purge().filter(names::tasks_of(name)).await;
                if is_finished {
                    let _ = connection
                        .jetstream
                        .delete_object_store(names::bucket(name))
                        .await;
                }
            }
        });
    }
}
