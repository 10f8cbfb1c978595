//! Builds and runs programs for any number of callers at once, on one set of workers.
//!
//! A caller submits a [`Task`] and gets a [`TaskHandle`]. A command that generates cases while it
//! runs uses a [`PreparedProgram`] directly. A task also runs its cases through a
//! `PreparedProgram`.

mod build_comparison;
mod compiler_warnings;
mod diagnose;
mod discover;
mod generate_tests;
mod generated_files;
mod handle;
mod instance;
mod java_readers;
mod jury;
mod mutant;
mod parallel;
mod prepared;
mod result;
mod result_cache;
mod return_values;
mod running_task;
mod scheduler;
#[cfg(feature = "queue")]
mod serialized_task;
mod settle;
mod settled;
mod suite_part;
mod task;
mod uninitialised;
mod wire;

pub use handle::TaskHandle;
pub use instance::{CacheMode, Engine, EngineOptions};
pub use jury::{InputGenerator, InputValidators};
pub use mutant::MutantBuilder;
pub use prepared::PreparedProgram;
pub use result::{TaskEvent, TaskOutcome, TaskResult};
pub use scheduler::Priority;
#[cfg(feature = "queue")]
pub use serialized_task::{SerializedTask, TaskSerializer, require_portable};
pub use settled::SettledProblem;
pub use task::{CaseStopPolicy, DiagnosisLevel, Submission, Task, TaskCachePolicy};
pub use wire::{TaskReader, write_task};
