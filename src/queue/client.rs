//! The queue as `grade`, `verify` and `serve` use it, to send tasks and collect their results.

use super::batch::TaskBatch;
use super::connection::NatsConnection;
use super::names;
use super::options::{QueueOptions, host_name};
use super::run::QueueRun;
use super::source::TaskSource;
use crate::engine::{Engine, Task, TaskResult};
use crate::files::Digest;
use crate::model::{Fault, ProgressEvent};
use crate::mutex::lock;
use std::sync::Mutex;

pub struct Queue(Mutex<QueueRun>);

/// Returns the run's name. The same command in the same folder gets the same name, and so finds the
/// results of an interrupted attempt.
fn run_name(purpose: &str) -> String {
    // An argument with an `@` in it may hold a password, so it is left out.
    let words = std::env::args_os()
        .skip(1)
        .filter(|word| !word.as_encoded_bytes().contains(&b'@'));
    let folder = std::env::current_dir().unwrap_or_default().into_os_string();
    names::short(Digest::of(&(
        &*names::VERSION,
        host_name(),
        folder,
        purpose,
        Vec::from_iter(words),
    )))
}

impl Queue {
    pub const UNAVAILABLE: Option<&str> = None;

    pub fn connect(options: &QueueOptions, purpose: &str) -> Result<Self, Fault> {
        let run = QueueRun::new(
            NatsConnection::open(options)?,
            run_name(purpose),
            options.settle_on.clone(),
        )?;
        Ok(Self(Mutex::new(run)))
    }

    /// Returns the results in the order of `tasks`. If the queue fails, each remaining task gets that
    /// fault as its result. `engine` supplies only the cancel token and the observer.
    pub fn judge_all(&self, tasks: Vec<Task>, engine: &Engine) -> Vec<TaskResult> {
        let (name, steps) = ("judging", tasks.iter().map(Task::case_count).sum());
        (engine.observer)(ProgressEvent::Stage { name, steps });
        TaskBatch::new(&mut lock(&self.0), tasks, engine).judge()
    }

    /// Judges the tasks of `source` as they arrive, until `engine` is cancelled.
    pub fn judge_from(&self, source: &mut dyn TaskSource, engine: &Engine) {
        while !engine.cancel.is_cancelled() {
            TaskBatch::new(&mut lock(&self.0), Vec::new(), engine).judge_from(source);
        }
    }
}
