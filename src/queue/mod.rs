//! Judges tasks on other machines, through NATS JetStream.
//!
//! A task is a message in a work-queue stream. The server gives the task to one worker at a time,
//! until a worker acknowledges it. The task's files and its result are in an object store that
//! belongs to the run, which is one `grade` or `verify` command. So all state is on the server, and
//! both the command and the workers can be killed and started again. Plain NATS messages announce
//! workers and results. These messages only reduce waiting.

#[cfg(feature = "queue")]
mod batch;
#[cfg(feature = "queue")]
mod blob_cache;
#[cfg(feature = "queue")]
mod bucket;
#[cfg(feature = "queue")]
mod client;
#[cfg(feature = "queue")]
mod connection;
#[cfg(not(feature = "queue"))]
mod disabled;
#[cfg(feature = "queue")]
mod names;
mod options;
#[cfg(feature = "queue")]
mod registry;
#[cfg(feature = "queue")]
mod rerouting;
#[cfg(feature = "queue")]
mod run;
mod source;
#[cfg(feature = "queue")]
mod worker;

#[cfg(feature = "queue")]
pub use client::Queue;
#[cfg(not(feature = "queue"))]
pub use disabled::{Queue, serve};
pub use options::{QueueOptions, QueueUrl, host_name, worker_name};
pub use source::TaskSource;
#[cfg(feature = "queue")]
pub use worker::serve;
