//! Judges [`Task`]s: a submission on a problem each, whichever command asks.

mod diagnose;
mod dispatch;
mod instance;
mod made;
mod make_tests;
#[cfg(feature = "queue")]
mod parcel;
mod progress;
mod result;
mod result_cache;
mod settle;
mod settled;
mod task;
mod wire;

pub use diagnose::is_unexplained;
pub use instance::{CacheUse, Engine, EngineOptions};
#[cfg(feature = "queue")]
pub use parcel::{Packer, Parcel, require_portable};
pub use result::{Outcome, TaskResult, TaskResults};
pub use settled::SettledProblem;
pub use task::{Coverage, Diagnosis, Reuse, Submission, Task, TaskId};
pub use wire::{Receiver, send};
