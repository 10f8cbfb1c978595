//! The facts about one finished run.

use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Execution {
    pub exit: ProcessExit,
    /// The bound that the program passed, if any.
    pub stop: Option<StopReason>,
    /// User plus system time of the program and all that it started.
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_bytes: u64,
    /// The stack of the first process, where it was stopped for its memory.
    pub stack_bytes: u64,
    /// The part of `wall` that it spent waiting for a core or for the harness.
    pub waited: Duration,
    /// The unbroken sleep that it was in at its end.
    pub last_sleep: Duration,
    /// A stop counted against it, with no sandbox to see who sent it.
    pub may_have_been_paused: bool,
    pub output_bytes: u64,
    /// False only where the sandbox saw that it started no process or thread.
    pub may_have_forked: bool,
    /// True only where the sandbox saw that it did.
    pub signalled_itself: bool,
    /// The numbers of the system calls that it made and the sandbox refused.
    pub closed_calls: Vec<i32>,
}

impl Execution {
    pub fn succeeded(&self) -> bool {
        self.exit == ProcessExit::Code(0) && self.stop.is_none()
    }

    /// Shells and the JVM report such a signal as 128 plus its number.
    pub fn may_have_been_killed(&self) -> bool {
        let signal = match self.exit {
            ProcessExit::Signal(signal) => signal,
            ProcessExit::Code(code) => code - 128,
        };
        self.stop.is_none() && !self.signalled_itself && SENT_SIGNALS.contains(&signal)
    }

    /// For a program whose signals were seen, or that has no reason to kill itself.
    pub fn killing(&self) -> Option<Disturbance> {
        match self.exit {
            ProcessExit::Signal(signal) if self.may_have_been_killed() => {
                Some(Disturbance::Killed(signal))
            }
            _ => None,
        }
    }

    /// On a crowded machine even CPU time grows, through shared caches and cores.
    pub fn was_crowded(&self) -> bool {
        self.waited > self.cpu / 2
    }

    pub fn closed_call_names(&self) -> impl Iterator<Item = String> {
        self.closed_calls.iter().map(|&number| {
            #[cfg(target_os = "linux")]
            if let Some(call) = syscalls::Sysno::new(number as usize) {
                return call.name().into();
            }
            format!("number {number}")
        })
    }
}

/// The signals that end a program only when somebody sends them.
pub(super) const SENT_SIGNALS: [i32; 8] = [
    libc::SIGKILL,
    libc::SIGTERM,
    libc::SIGINT,
    libc::SIGHUP,
    libc::SIGQUIT,
    libc::SIGUSR1,
    libc::SIGUSR2,
    libc::SIGXCPU,
];

/// Why a run says nothing about the program.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, thiserror::Error)]
pub enum Disturbance {
    #[error(
        "a program was killed from outside by {}, as when the machine runs out of memory or `ulimit -t` is low",
        signal_name(*.0)
    )]
    Killed(i32),
    #[error("the machine is too busy, or stopped the program: it waited and hardly ran")]
    Starved,
    #[error("the disk of the temporary folder (TMPDIR) is full")]
    DiskFull,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProcessExit {
    Code(i32),
    Signal(i32),
}

impl Default for ProcessExit {
    fn default() -> Self {
        Self::Code(0)
    }
}

impl ProcessExit {
    pub const SEGFAULT: Self = Self::Signal(libc::SIGSEGV);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StopReason {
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
