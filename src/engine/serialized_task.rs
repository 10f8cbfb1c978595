//! Serializes tasks for a worker on another machine, and decides which tasks a worker may run.

use super::settled::SettledProblem;
use super::task::Task;
use super::wire::write_problem;
use crate::files::{Blob, Digest};
use crate::language::LanguageConfig;
use crate::model::Fault;
use crate::problem::ProblemSpec;
use crate::program::external_paths;
use std::collections::hash_map::{Entry, HashMap};
use std::path::{Component, Path};
use std::sync::Arc;

/// This is half of the message size that NATS allows by default.
const MAX_TASK_BYTES: usize = 512 * 1024;

pub struct SerializedTask {
    /// The task as JSON. Equal tasks have equal bytes.
    pub bytes: Vec<u8>,
    pub files: Vec<Blob>,
    pub problem: SettledProblem,
    pub problem_bytes: Arc<[u8]>,
    pub problem_digest: Digest,
}

/// Serializes tasks. Each problem is serialized only once, and its bytes are reused.
#[derive(Default)]
pub struct TaskSerializer(HashMap<u64, (Arc<[u8]>, Digest)>);

impl TaskSerializer {
    pub fn serialize(&mut self, task: Task) -> Result<SerializedTask, Fault> {
        let unwritable =
            |error: serde_json::Error| Fault::Machine(format!("cannot write a task: {error}"));
        let problem = task.problem.clone();
        let sources = task.submission.sources().ok_or_else(not_isolated)?;
        let (problem_bytes, problem_digest) = match self.0.entry(problem.serial) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => {
                require_portable(&task)?;
                let bytes = write_problem(&problem).map_err(unwritable)?;
                place
                    .insert((bytes[..].into(), Digest::of_bytes(&bytes)))
                    .clone()
            }
        };
        let files = sources.blobs().cloned().collect();
        let bytes = serde_json::to_vec(&task.with_problem(problem_digest)).map_err(unwritable)?;
        if bytes.len() > MAX_TASK_BYTES {
            return Err(Fault::Submission(
                "it has too many files or cases for the queue; judge it without --queue".into(),
            ));
        }
        Ok(SerializedTask {
            bytes,
            files,
            problem,
            problem_bytes,
            problem_digest,
        })
    }
}

fn not_isolated() -> Fault {
    Fault::Problem("a worker judges only sources, which it can isolate".into())
}

fn leaves_its_folder(name: &str) -> bool {
    !Path::new(name)
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Searches a language's settings for a path that is outside the task's own files, and that a
/// worker would have to open.
fn outside_path(row: &LanguageConfig) -> Option<String> {
    let mut row = row.clone();
    let flags = row.flags.take().unwrap_or_default();
    row.add_flags(&flags.0);
    let mut tools = (row.compile.iter().chain(&row.run)).filter_map(|line| line.0.first());
    let by_path = tools.find(|word| {
        word.contains('/') && (!word.starts_with("{dir}/") || leaves_its_folder(word))
    });
    let mut named = external_paths(&row)
        .into_iter()
        .map(|path| path.display().to_string())
        .chain(row.include.iter().flatten().cloned());
    let odd_extension = || {
        row.extensions()
            .find(|extension| extension.contains('/'))
            .map(Into::into)
    };
    by_path
        .cloned()
        .or_else(|| named.next())
        .or_else(odd_extension)
}

fn outside_path_of(spec: &ProblemSpec) -> Option<String> {
    let written = spec
        .cases
        .iter()
        .flat_map(|case| &case.expectation.writes)
        .map(|file| &file.name);
    let rules = &spec.rules;
    let made = rules
        .make
        .iter()
        .flat_map(|make| [&make.build, &make.run])
        .filter_map(|line| line.0.first());
    let names = (spec.io.input.iter().chain(&spec.io.output).chain(written))
        .chain(rules.entries.values().chain(rules.save_as.values()))
        .chain(made)
        .chain(spec.suite.iter().map(|suite| &suite.path));
    let mut rows = spec.languages.configs();
    names
        .into_iter()
        .find(|name| leaves_its_folder(name))
        .cloned()
        .or_else(|| rows.find_map(|(_, row)| outside_path(row)))
}

/// Fails if the task would make a worker run something outside the sandbox, or open a file that
/// belongs to the worker's machine.
pub fn require_portable(task: &Task) -> Result<(), Fault> {
    let sources = task.submission.sources().ok_or_else(not_isolated)?;
    let names = sources.files.iter().map(|file| &file.name);
    let own = names
        .chain(&sources.entry)
        .find(|name| leaves_its_folder(name))
        .cloned();
    match outside_path_of(&task.problem.spec).or(own) {
        None => Ok(()),
        Some(path) => Err(Fault::Problem(format!(
            "the problem names the path {path}, and a worker opens no path for a task; \
             install what it needs where the system's compilers find it, or judge without --queue"
        ))),
    }
}
