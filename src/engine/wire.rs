//! A task as bytes: JSON in which the problem and every file are digests, with a store that holds them.

use super::instance::Engine;
use super::settled::SettledProblem;
use super::task::{Submission, Task};
use crate::cache::Memo;
use crate::files::{Blob, Digest, Store};
use crate::problem::{ProblemSpec, SettledLimits};
use crate::sandbox::FileAccess;
use std::io;
use std::sync::Arc;

fn blobs_of(submission: &Submission) -> Vec<&Blob> {
    match submission {
        Submission::Sources(sources) => sources.blobs().collect(),
        Submission::Builtin(_) | Submission::Command { .. } => Vec::new(),
    }
}

pub fn write_problem(problem: &SettledProblem) -> serde_json::Result<Vec<u8>> {
    serde_json::to_vec(&(&problem.spec, &problem.limits))
}

/// Puts all that the task needs into the store. The bytes hold no line feed.
pub fn send(task: Task, store: &Store) -> io::Result<Vec<u8>> {
    let problem = &task.problem;
    for blob in problem.spec.blobs().chain(blobs_of(&task.submission)) {
        store.put(blob)?;
    }
    let digest = store.put_bytes(&write_problem(problem)?)?;
    Ok(serde_json::to_vec(&task.on(digest))?)
}

/// Brings a file into the store, unless it is there.
type Fetch<'a> = &'a dyn Fn(Digest) -> io::Result<()>;

pub struct Receiver {
    store: Store,
    secrets: Arc<FileAccess>,
    problems: Memo<Digest, Result<SettledProblem, String>>,
}

impl Receiver {
    pub fn new(engine: &Engine, store: Store) -> Self {
        let mut secrets = engine.secrets.clone();
        secrets.hide(store.folder());
        Self {
            store,
            secrets: Arc::new(secrets),
            problems: Memo::default(),
        }
    }

    fn locate(&self, blob: &Blob, fetch: Fetch) -> io::Result<()> {
        blob.digest().map_or(Ok(()), fetch)?;
        self.store.locate(blob)
    }

    fn read_problem(&self, digest: Digest, fetch: Fetch) -> io::Result<SettledProblem> {
        fetch(digest)?;
        let (spec, limits): (ProblemSpec, SettledLimits) =
            serde_json::from_slice(&self.store.bytes(digest)?)?;
        spec.blobs().try_for_each(|blob| self.locate(blob, fetch))?;
        Ok(SettledProblem::new(
            Arc::new(spec),
            limits,
            self.secrets.clone(),
        ))
    }

    pub fn receive(&self, bytes: &[u8]) -> io::Result<Task> {
        self.receive_fetching(bytes, &|_| Ok(()))
    }

    pub fn receive_fetching(&self, bytes: &[u8], fetch: Fetch) -> io::Result<Task> {
        let task: Task<Digest> = serde_json::from_slice(bytes)?;
        for blob in blobs_of(&task.submission) {
            self.locate(blob, fetch)?;
        }
        let read = || {
            self.read_problem(task.problem, fetch)
                .map_err(|e| e.to_string())
        };
        let problem = self.problems.get(task.problem, Result::is_ok, read);
        let problem = problem.map_err(io::Error::other)?;
        if task
            .cases
            .0
            .iter()
            .any(|&at| at >= problem.spec.cases.len())
        {
            return Err(io::Error::other("it names a case that its problem lacks"));
        }
        Ok(task.on(problem))
    }
}
