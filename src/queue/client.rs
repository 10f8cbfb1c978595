//! The side that gives tasks and collects their results.

use super::batch::Batch;
use super::link::Link;
use super::names;
use super::options::{QueueOptions, host_name};
use super::run::Run;
use crate::engine::{Task, TaskResults};
use crate::files::Digest;
use crate::model::{Fault, Observer, ProgressEvent};
use crate::mutex::lock;
use crate::sandbox::CancelToken;
use std::sync::Mutex;

pub struct Queue(Mutex<Run>);

/// The same command in the same place is the same run, and so finds the results that it had.
fn run_name() -> String {
    // A word with an `@` may hold a password.
    let words = std::env::args_os()
        .skip(1)
        .filter(|word| !word.as_encoded_bytes().contains(&b'@'));
    let folder = std::env::current_dir().unwrap_or_default().into_os_string();
    names::short(Digest::of(&(
        &*names::VERSION,
        host_name(),
        folder,
        Vec::from_iter(words),
    )))
}

impl Queue {
    pub const LACKING: Option<&str> = None;

    pub fn connect(options: &QueueOptions) -> Result<Self, Fault> {
        let run = Run::new(Link::open(options)?, run_name(), options.settle_on.clone())?;
        Ok(Self(Mutex::new(run)))
    }

    /// Where the queue fails, each task that is left has that fault as its result.
    pub fn judge_all(
        &self,
        tasks: Vec<Task>,
        cancel: &CancelToken,
        observer: Observer,
    ) -> TaskResults {
        observer(ProgressEvent::Stage {
            name: "judging",
            steps: tasks.iter().map(|task| task.cases.0.len()).sum(),
        });
        let mut run = lock(&self.0);
        Batch::new(&mut run, tasks, cancel, observer).judge()
    }
}
