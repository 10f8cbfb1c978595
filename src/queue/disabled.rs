//! A stub that replaces the queue in a build without the `queue` feature.

use super::options::QueueOptions;
use super::source::TaskSource;
use crate::engine::{Engine, Task, TaskResult};
use crate::model::Fault;

const ADVICE: &str = "this minejudge was built without the queue; build it again from its checkout with \
    `cargo install --locked --path . --features queue`";

pub enum Queue {}

impl Queue {
    /// Why this build cannot use a queue, if it cannot.
    pub const UNAVAILABLE: Option<&str> = Some(ADVICE);

    pub fn connect(_: &QueueOptions, _: &str) -> Result<Self, Fault> {
        Err(Fault::Machine(ADVICE.into()))
    }

    pub fn judge_from(&self, _: &mut dyn TaskSource, _: &Engine) {
        match *self {}
    }

    pub fn judge_all(&self, _: Vec<Task>, _: &Engine) -> Vec<TaskResult> {
        match *self {}
    }
}

pub fn serve(_: &Engine, _: &QueueOptions, _: &str) -> Result<(), Fault> {
    Err(Fault::Machine(ADVICE.into()))
}
