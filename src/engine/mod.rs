//! Judges [`Task`]s: a submission on a problem each, whichever command asks.

mod diagnose;
mod dispatch;
mod instance;
mod made;
mod make_tests;
mod progress;
mod result;
mod result_cache;
mod settle;
mod settled;
mod task;
mod wire;

pub use diagnose::is_unexplained;
pub use instance::{CacheUse, Engine, EngineOptions};
pub use result::{Outcome, TaskResult, TaskResults};
pub use settled::SettledProblem;
pub use task::{Coverage, Diagnosis, Reuse, Submission, Task, TaskId};
pub use wire::{Receiver, send};
