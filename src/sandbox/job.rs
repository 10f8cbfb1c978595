//! A request to run one program.

use super::ReadAccessRules;
use crate::model::{Bytes, Limits};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::time::Duration;

/// The number of processes and threads that a confined program may have at once.
pub const MAX_TASKS: usize = 128;
pub const MAX_OPEN_FILES: u64 = 256;

/// A program to run, with its environment, file access and resource limits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SandboxJob {
    /// The command line. Its first word must be a path, because PATH is not searched.
    pub argv: Vec<OsString>,
    /// Environment variables in the form `NAME=value`. A confined program gets only these
    /// variables. A trusted program also gets minejudge's own environment.
    pub env: Vec<OsString>,
    /// Whether the program runs in the work directory, and not in the user's current directory.
    pub in_work_folder: bool,
    /// Whether a confined program's calls to change a file's mode, owner or times report success.
    /// They change nothing either way, because Landlock cannot restrict them to the work directory.
    /// Builds need this for commands such as `install` and `cp -p`.
    pub ignores_metadata_changes: bool,
    /// What a confined program may read. It has no effect on a trusted program.
    pub access: ReadAccessRules,
    /// A file in the work directory that replaces standard output, and has the same size limit.
    pub output_file: Option<String>,
    pub limits: ResourceLimits,
}

/// The limits at which a program is stopped. The caller decides whether being stopped is a failure.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ResourceLimits {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_bytes: u64,
    pub stack_bytes: u64,
    /// Whether the stack limit is a hard limit. If not, the program may raise it, since the memory
    /// limit applies anyway.
    pub is_stack_fixed: bool,
    pub output_bytes: u64,
    /// The maximum size of a confined program's work directory.
    pub disk_bytes: u64,
    /// How often time, memory and files are checked. A run that ends sooner is never sampled.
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
