//! Judges the call of a function, for a problem with `call`. `program/resolve/call` adds the driver
//! that makes the call.

mod data;
mod finished;
mod outcome;

pub use data::{CallArguments, read_answer};
pub use finished::FinishedFunctionCall;
