//! A request to run one program.

use super::FileAccess;
use crate::model::{Bytes, Limits};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::time::Duration;

/// Processes and threads that an isolated program may have at once.
pub const MAX_TASKS: usize = 128;
pub const MAX_OPEN_FILES: u64 = 256;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The first word is a path; nothing is looked up.
    pub argv: Vec<OsString>,
    /// `NAME=value` entries: all that an isolated program gets, additions for any other.
    pub env: Vec<OsString>,
    /// Otherwise the program runs in the user's current folder.
    pub in_work_folder: bool,
    /// What an isolated program may read. It binds no other.
    pub access: FileAccess,
    /// A file in the work folder that stands for standard output, and has its limit.
    pub output_file: Option<String>,
    pub bounds: ResourceLimits,
}

/// Where a program is stopped. Whether it failed by getting there is for the caller to say.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ResourceLimits {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_bytes: u64,
    pub stack_bytes: u64,
    /// Otherwise the program may raise it, since the memory limit binds it anyway.
    pub is_stack_fixed: bool,
    pub output_bytes: u64,
    /// The size of an isolated program's work folder.
    pub disk_bytes: u64,
    /// How often time, memory and files are checked. Runs that end sooner pay for no check.
    pub sample_every: Duration,
}

impl ResourceLimits {
    pub fn of(limits: &Limits) -> Self {
        Self {
            cpu: limits.time.0,
            wall: limits.wall().0,
            memory_bytes: limits.memory.0,
            stack_bytes: limits.stack.0,
            is_stack_fixed: limits.stack < limits.memory,
            output_bytes: limits.output.0,
            sample_every: Duration::from_millis(10),
            disk_bytes: (limits.output + Bytes::mib(16)).0,
        }
    }
}
