//! Writes and reads a task as JSON. The problem and every file appear as digests, and their content
//! is in a separate store.

use super::settled::SettledProblem;
use super::task::{Submission, Task};
use crate::cache::MemoryCache;
use crate::files::{Blob, BlobStore, Digest};
use crate::problem::{ProblemSpec, SettledLimits};
use std::io;
use std::sync::Arc;

fn blobs_of(submission: &Submission) -> impl Iterator<Item = &Blob> {
    submission.sources().into_iter().flat_map(|s| s.blobs())
}

pub fn write_problem(problem: &SettledProblem) -> serde_json::Result<Vec<u8>> {
    serde_json::to_vec(&(&problem.spec, &problem.limits))
}

/// Puts the task's problem and files into `store`, and returns the task as one line of JSON.
pub fn write_task(task: Task, store: &BlobStore) -> io::Result<Vec<u8>> {
    let problem = &task.problem;
    for blob in problem.spec.blobs().chain(blobs_of(&task.submission)) {
        store.put(blob)?;
    }
    let digest = store.put_bytes(&write_problem(problem)?)?;
    Ok(serde_json::to_vec(&task.with_problem(digest))?)
}

/// Downloads the file with this digest into the store, unless it is there already.
type Fetch<'a> = &'a dyn Fn(Digest) -> io::Result<()>;

pub struct TaskReader {
    store: BlobStore,

    problems: MemoryCache<Digest, Result<SettledProblem, String>>,
}

impl TaskReader {
    pub fn new(store: BlobStore) -> Self {
        Self {
            store,
            problems: MemoryCache::default(),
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
        Ok(SettledProblem::new(Arc::new(spec), limits))
    }

    /// Reads a task. `fetch` is called for each file that the task needs.
    pub fn read(&self, bytes: &[u8], fetch: Fetch) -> io::Result<Task> {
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
        let case_count = problem.spec.cases.len();
        if task.cases.0.iter().any(|&index| index >= case_count) {
            return Err(io::Error::other("it names a case that its problem lacks"));
        }
        Ok(task.with_problem(problem))
    }
}
