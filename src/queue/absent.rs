//! What stands for the queue in a build without it.

use super::options::QueueOptions;
use crate::engine::{Engine, Task, TaskResults};
use crate::model::{Fault, Observer};
use crate::sandbox::Cancel;

const ADVICE: &str = "this minejudge was built without the queue; build it again from its checkout with \
                      `cargo install --locked --path . --features queue`";

pub enum Queue {}

impl Queue {
    pub const LACKING: Option<&str> = Some(ADVICE);

    pub fn connect(_: &QueueOptions) -> Result<Self, Fault> {
        Err(Fault::Machine(ADVICE.into()))
    }

    pub fn judge_all(&self, _: Vec<Task>, _: &Cancel, _: Observer) -> TaskResults {
        match *self {}
    }
}

pub fn serve(_: &Engine, _: &QueueOptions, _: &str, _: &Cancel, _: Observer) -> Result<(), Fault> {
    Err(Fault::Machine(ADVICE.into()))
}
