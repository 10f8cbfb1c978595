//! What one command keeps on the server, and hears from it.

use super::bucket::Bucket;
use super::link::{Failure, Link};
use super::names::{self, Route};
use super::roll::{Card, Roll};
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

const ROLL_CALL_EVERY: Duration = Duration::from_secs(1);
/// Also how soon Ctrl-C is noticed.
const LONGEST_LISTEN: Duration = Duration::from_millis(100);

pub struct Run {
    name: String,
    pub roll: Roll,
    pub settle_on: Option<String>,
    /// Why the run was given up. What it has judged then stays on the server, for the next attempt.
    pub failure: Option<Fault>,
    /// It is made when there is a worker to send something to.
    bucket: Option<Bucket>,
    uploaded: HashSet<Digest>,
    messages: Option<Select<Subscriber, Subscriber>>,
    inbox: String,
    last_roll_call: Option<Instant>,
    /// Declared last, since all the others need its runtime.
    pub link: Link,
}

impl Run {
    pub fn new(link: Link, name: String, settle_on: Option<String>) -> Result<Self, Fault> {
        let inbox = link.client.new_inbox();
        let subscribe = async {
            let cards = link.client.subscribe(inbox.clone()).await?;
            Ok::<_, Failure>(select(
                cards,
                link.client.subscribe(names::news(&name)).await?,
            ))
        };
        let messages = link
            .runtime
            .block_on(subscribe)
            .map_err(|error| Fault::Machine(format!("cannot listen to the queue: {error}")))?;
        Ok(Self {
            name,
            roll: Roll::default(),
            settle_on,
            failure: None,
            bucket: None,
            uploaded: HashSet::new(),
            messages: Some(messages),
            inbox,
            last_roll_call: None,
            link,
        })
    }

    /// Waits a moment for news, and returns the name of a result if that is what came.
    pub fn listen(&mut self, observer: Observer) -> Option<String> {
        let (link, begun) = (&self.link, Instant::now());
        if link.is_connected()
            && self
                .last_roll_call
                .is_none_or(|last| last.elapsed() > ROLL_CALL_EVERY)
        {
            self.last_roll_call = Some(begun);
            let call =
                link.client
                    .publish_with_reply(names::ROLL_CALL, self.inbox.clone(), "".into());
            let _ = link.runtime.block_on(call);
        }
        let messages = self.messages.as_mut()?;
        let message = link
            .runtime
            .block_on(async { tokio::time::timeout(LONGEST_LISTEN, messages.next()).await });
        if !link.is_connected() {
            self.roll.excuse(begun.elapsed());
        }
        let message = message.ok()??;
        if *message.subject != *self.inbox {
            return String::from_utf8(message.payload.to_vec()).ok();
        }
        let card: Card = serde_json::from_slice(&message.payload).ok()?;
        if let Some(warning) = self.roll.note(card) {
            observer(ProgressEvent::Warning(&warning));
        }
        None
    }

    /// No roll is called meanwhile, which is not the workers' silence.
    fn persist<T>(
        &mut self,
        cancel: &CancelToken,
        work: impl AsyncFn(&Link, &Bucket) -> Result<T, Failure>,
    ) -> Result<T, Fault> {
        let (link, name, begun) = (&self.link, &self.name, Instant::now());
        let (slot, uploaded) = (&mut self.bucket, &mut self.uploaded);
        let outcome = link.persist(cancel, async || {
            let bucket = match slot.take() {
                Some(bucket) => bucket,
                None => {
                    // The server may have lost everything.
                    uploaded.clear();
                    link.tasks().await?;
                    Bucket::create(link, name).await?
                }
            };
            let value = work(link, &bucket).await?;
            *slot = Some(bucket);
            Ok(value)
        });
        self.roll.excuse(begun.elapsed());
        outcome
    }

    /// Takes back the tasks that no worker has begun.
    pub fn withdraw(&mut self, cancel: &CancelToken) -> Result<(), Fault> {
        let subject = names::tasks_of(&self.name);
        self.persist(cancel, async |link, _| {
            link.tasks().await?.purge().filter(&subject).await?;
            Ok(())
        })
    }

    /// Whether the server holds none of this run's tasks. What it holds is then in doubt too.
    pub fn has_no_tasks(&mut self, cancel: &CancelToken) -> Result<bool, Fault> {
        let subject = names::tasks_of(&self.name);
        let is_empty = self.persist(cancel, async |link, _| {
            match link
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

    pub fn is_uploaded(&self, digest: Digest) -> bool {
        self.uploaded.contains(&digest)
    }

    pub fn upload_bytes(&mut self, bytes: &[u8], cancel: &CancelToken) -> Result<(), Fault> {
        let digest = Digest::of_bytes(bytes);
        let name = digest.to_string();
        self.persist(cancel, async |_, bucket| match bucket.has(&name).await? {
            true => Ok(()),
            false => bucket.put(&name, bytes).await,
        })?;
        self.uploaded.insert(digest);
        Ok(())
    }

    /// The inner error is the file's, and concerns only the tasks that need it.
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
        let is_sound = self.persist(cancel, async |_, bucket| {
            if bucket.has(&name).await? {
                return Ok(true);
            }
            let Ok(file) = blob.open() else {
                return Ok(false);
            };
            bucket.put(&name, tokio::fs::File::from_std(file)).await?;
            if !blob.is_intact() {
                bucket.remove(&name).await?;
            }
            Ok(blob.is_intact())
        })?;
        self.uploaded.extend(is_sound.then_some(digest));
        let changed = || {
            Fault::Problem(format!(
                "{} changed while it was in use; judge again",
                blob.shown()
            ))
        };
        Ok(is_sound.then_some(()).ok_or_else(changed))
    }

    pub fn send(&mut self, task: &[u8], route: &Route, cancel: &CancelToken) -> Result<(), Fault> {
        let subject = route.subject(&self.name);
        self.persist(cancel, async |link, _| {
            link.jetstream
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
        self.persist(cancel, async |_, bucket| {
            let mut bytes = Vec::new();
            let is_there = bucket.copy(name, &mut bytes).await?;
            Ok(is_there
                .then(|| serde_json::from_slice(&bytes))
                .transpose()?)
        })
    }

    pub fn forget(&mut self, result: &str, cancel: &CancelToken) -> Result<(), Fault> {
        self.persist(cancel, async |_, bucket| bucket.remove(result).await)
    }
}

impl Drop for Run {
    /// Whatever fails here, the server drops after a day.
    fn drop(&mut self) {
        let (link, name) = (&self.link, &self.name);
        let (messages, is_finished) = (self.messages.take(), self.failure.is_none());
        link.runtime.block_on(async {
            drop(messages);
            if link.is_connected()
                && let Ok(tasks) = link.tasks().await
            {
                let _ = tasks.purge().filter(names::tasks_of(name)).await;
                if is_finished {
                    let _ = link
                        .jetstream
                        .delete_object_store(names::bucket(name))
                        .await;
                }
            }
        });
    }
}
