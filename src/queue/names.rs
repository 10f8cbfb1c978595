//! The names of streams, subjects and objects.
//!
//! A task's subject holds minejudge's version, so that a worker never gets a task that another
//! version wrote.

use crate::files::Digest;
use std::sync::LazyLock;

pub const STREAM: &str = "MINEJUDGE_TASKS";
pub const ALL_TASKS: &str = "minejudge.tasks.>";
/// The subject on which every worker answers a request with its `WorkerInfo`.
pub const DISCOVERY: &str = "minejudge.workers";

/// The package's version and a digest of its source code.
pub static VERSION: LazyLock<String> = LazyLock::new(|| {
    let version = env!("CARGO_PKG_VERSION").replace('.', "_");
    format!(
        "{version}-{}",
        short(Digest::of(&env!("MINEJUDGE_FINGERPRINT")))
    )
});

const SHORT_DIGEST_LENGTH: usize = 16;

pub fn short(digest: Digest) -> String {
    digest.to_string()[..SHORT_DIGEST_LENGTH].to_owned()
}

/// Returns whether `name` has the form of a run's name, which is a short digest.
pub fn is_run_name(name: &str) -> bool {
    name.len() == SHORT_DIGEST_LENGTH && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Which workers may take a task.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TaskRoute {
    Any,
    To(String),
}

impl TaskRoute {
    pub fn token(&self) -> String {
        match self {
            Self::Any => "any".into(),
            Self::To(worker) => format!("to-{worker}"),
        }
    }

    pub fn consumer(&self) -> String {
        format!("{}-{}", *VERSION, self.token())
    }

    /// Returns the subject for this route's tasks. `run` may be the wildcard `*`.
    pub fn subject(&self, run: &str) -> String {
        format!("minejudge.tasks.{}.{}.{run}", *VERSION, self.token())
    }
}

pub fn tasks_of(run: &str) -> String {
    format!("minejudge.tasks.*.*.{run}")
}

/// Returns the route's token and the run's name from a task's subject.
pub fn read_subject(subject: &str) -> Option<(&str, &str)> {
    let mut tokens = subject.rsplit('.');
    let run = tokens.next()?;
    Some((tokens.next()?, run))
}

pub fn bucket(run: &str) -> String {
    format!("minejudge-{run}")
}

/// Returns the subject on which the names of a run's new results are announced.
pub fn result_announcements(run: &str) -> String {
    format!("minejudge.results.{run}")
}

/// Returns the object name under which a task's result is stored. A task that is delivered twice
/// writes to the same name both times, so it has only one result.
pub fn result(task: &[u8], route_token: &str) -> String {
    format!("result-{}-{route_token}", Digest::of_bytes(task))
}
