//! Starts, limits, measures and isolates programs. This module reports facts and decides no
//! verdicts.
//!
//! Programs are started by a sandbox helper process, which is a small, long-lived instance of this
//! binary. Each worker has its own helper. Helpers exist for two reasons. First, a child's peak
//! memory starts at its parent's memory use, so the parent must be small. Second, a seccomp filter
//! is slow to install, so the helper installs it once and every child inherits it.
//!
//! The helper adopts all orphans, watches the whole process tree, and kills the tree when the run
//! ends or the harness (the main minejudge process) dies. The harness manages the standard streams
//! and the work directory.

mod access;
mod cancel;
mod capture;
mod channel;
mod errno;
mod error;
mod execution;
pub mod helper;
mod interactive;
mod isolation;
mod job;
mod poll;
mod pool;
#[cfg(target_os = "linux")]
pub mod probe;
mod run;
mod runner;
mod service;
mod stepped;
mod streams;
mod supervisor;
mod top_folder;
mod tree;
pub mod ulimit;
mod user_access;
mod work_folder;

pub use access::ReadAccessRules;
pub use cancel::CancelToken;
pub use capture::OutputExcerpt;
pub use error::SandboxError;
pub use execution::{Execution, ProcessExit, StopReason, signal_name};
pub use interactive::run_interactive;
pub use isolation::{Isolation, UnixUser};
pub use job::{MAX_OPEN_FILES, MAX_TASKS, ResourceLimits, SandboxJob};
pub use pool::{HelperLease, Sandbox};
pub use run::StderrDestination;
pub use runner::SandboxRunner;
pub use service::LineServerProcess;
pub use stepped::{FinishedStep, SteppedRun};
pub use streams::{memory_file, no_input};
pub use supervisor::{LAUNCHER, SupervisorKind, own_binary};
pub use ulimit::Ulimit;
pub use work_folder::open_result_file;
