//! Judging on other machines, through NATS JetStream.
//!
//! A task is a message in a work-queue stream, which the server hands to one worker at a time until
//! one acknowledges it. Its files, and then its result, lie in an object store that belongs to the
//! run. All that matters is thus on the server, and either side can be killed and started again.
//! Plain messages only make things prompt: they announce workers and results.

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
#[cfg(feature = "queue")]
mod worker;

#[cfg(feature = "queue")]
pub use client::Queue;
#[cfg(not(feature = "queue"))]
pub use disabled::{Queue, serve};
pub use options::{QueueOptions, QueueUrl, host_name, worker_name};
#[cfg(feature = "queue")]
pub use worker::serve;
