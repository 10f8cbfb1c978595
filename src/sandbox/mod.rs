//! Starts, limits, measures and isolates programs. It reports facts and passes no judgement.
//!
//! Programs are started by a helper: this binary again, small and long-lived, one for each
//! worker. A child's peak memory starts from its parent's, so the parent must be small, and a
//! seccomp filter is slow to install, so the helper installs it once and every child inherits it.
//! The helper adopts all orphans, watches the whole tree and kills it when the run ends or the
//! harness disappears. The harness keeps the standard streams and the work folder.

mod access;
mod cancel;
mod capture;
mod channel;
mod dialogue;
mod error;
mod execution;
pub mod grant;
pub mod helper;
mod impersonate;
mod isolation;
mod job;
mod poll;
mod pool;
#[cfg(target_os = "linux")]
pub mod probe;
mod run;
mod runner;
mod service;
mod streams;
mod supervisor;
mod tree;
mod work_folder;

pub use access::FileAccess;
pub use cancel::CancelToken;
pub use capture::OutputExcerpt;
pub use dialogue::run_interactive;
pub use error::SandboxError;
pub use execution::{Execution, ProcessExit, StopReason, signal_name};
pub use grant::Ulimit;
pub use isolation::{Isolation, UserAccount};
pub use job::{Job, MAX_OPEN_FILES, MAX_TASKS, ResourceLimits};
pub use pool::{HelperLease, Sandbox};
pub use run::Stderr;
pub use runner::Runner;
pub use service::Service;
pub use streams::{memory_file, no_input};
pub use supervisor::{LAUNCHER, Supervisor, own_binary};
pub use work_folder::read_result;
