//! Starts, limits, measures and isolates programs. It reports facts and passes no judgement.
//!
//! Programs are started by a helper: this binary again, small and long-lived, one for each
//! worker. A child's peak memory starts from its parent's, so the parent must be small, and a
//! seccomp filter is slow to install, so the helper installs it once and every child inherits it.
//! The helper adopts all orphans, watches the whole tree and kills it when the run ends or the
//! harness disappears. The harness keeps the pipes and the work folder.

mod access;
mod capture;
mod channel;
mod dialogue;
mod execution;
pub mod helper;
pub mod interrupt;
mod job;
mod poll;
mod pool;
pub mod probe;
mod run;
mod tree;
mod work_folder;

pub use access::Access;
pub use capture::Excerpt;
pub use dialogue::converse;
pub use execution::{Execution, Exit, Stop, signal_name};
pub use job::{Bounds, Job, MOST_TASKS};
pub use pool::{Isolation, Lease, Sandbox};
pub use run::{Stderr, memory_file, no_input};
pub use work_folder::read_result;

use std::io;

#[derive(Debug, thiserror::Error)]
pub enum SandboxError {
    #[error("interrupted")]
    Interrupted,
    #[error(
        "cannot isolate programs on this machine: {0}. \
         If you trust the code, pass --no-sandbox to run it unprotected"
    )]
    CannotIsolate(String),
    #[error("cannot start {program}: {reason}")]
    CannotStart { program: String, reason: String },
    #[error("cannot run the program: {0}")]
    Io(#[from] io::Error),
}

impl From<rustix::io::Errno> for SandboxError {
    fn from(errno: rustix::io::Errno) -> Self {
        Self::Io(errno.into())
    }
}
