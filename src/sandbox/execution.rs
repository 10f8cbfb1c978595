//! The facts about one finished run.

use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Execution {
    pub exit: Exit,
    /// The bound that the program passed, if any.
    pub stop: Option<Stop>,
    /// User plus system time of the program and all that it started.
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_bytes: u64,
    /// The stack of the first process, where it was stopped for its memory.
    pub stack_bytes: u64,
}

impl Execution {
    pub fn succeeded(&self) -> bool {
        self.exit == Exit::Code(0) && self.stop.is_none()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

impl Default for Exit {
    fn default() -> Self {
        Self::Code(0)
    }
}

impl Exit {
    pub const SEGFAULT: Self = Self::Signal(libc::SIGSEGV);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    Disk,
    Tasks,
    /// The harness no longer needed the result.
    Cancelled,
}

/// "SIGSEGV (invalid memory access)".
pub fn signal_name(signal: i32) -> String {
    let name = signal_hook::low_level::signal_name(signal)
        .map_or_else(|| format!("signal {signal}"), str::to_owned);
    let meaning = match signal {
        libc::SIGSEGV | libc::SIGBUS => "invalid memory access",
        libc::SIGFPE => "arithmetic error, such as division by zero",
        libc::SIGABRT => "abort, a failed assertion or an uncaught exception",
        libc::SIGILL | libc::SIGTRAP => "a trap, as when a function does not return its value",
        _ => return name,
    };
    format!("{name} ({meaning})")
}
