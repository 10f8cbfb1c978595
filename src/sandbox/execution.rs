//! The facts about one finished run.

use serde::{Deserialize, Serialize};
use std::time::Duration;

/// How a program ended, and the resources that it used.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Execution {
    pub exit: ProcessExit,
    /// Why the program was stopped, or which limit it exceeded, if any.
    pub stop: Option<StopReason>,
    /// The user and system time of the program and all of its descendants.
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_bytes: u64,
    /// The largest stack size among the program's processes. It is measured only if the program was
    /// stopped for exceeding the memory limit.
    pub stack_bytes: u64,
    /// The part of `wall` that the program spent waiting for a core or for the harness.
    pub waited: Duration,
    /// The length of the uninterrupted sleep that the program was in when it ended.
    pub last_sleep: Duration,
    /// Whether the counted time includes a period in which a signal had suspended the program, and
    /// the sender is unknown because there was no sandbox.
    pub may_have_been_paused: bool,
    pub output_bytes: u64,
    /// This is false only if the sandbox saw that the program started no process or thread.
    pub may_have_forked: bool,
    /// This is true only if the sandbox saw the program send a fatal signal, or set up something
    /// that can send such a signal later, such as a timer.
    pub signalled_itself: bool,
    /// The numbers of the system calls that the sandbox refused.
    pub refused_syscalls: Vec<i32>,
}

impl Execution {
    pub fn succeeded(&self) -> bool {
        self.exit == ProcessExit::Code(0) && self.stop.is_none()
    }

    /// Returns whether a signal from outside may have ended the program. Shells and the JVM report
    /// a signal as exit code 128 plus its number.
    pub fn may_have_been_killed(&self) -> bool {
        let signal = match self.exit {
            ProcessExit::Signal(signal) => signal,
            ProcessExit::Code(code) => code - 128,
        };
        self.stop.is_none() && !self.signalled_itself && EXTERNAL_SIGNALS.contains(&signal)
    }

    /// Returns `MachineInterference::Killed` if a signal from outside killed the program. The
    /// result is reliable only if the sandbox recorded the program's own signals, or if the program
    /// has no reason to kill itself.
    pub fn external_kill(&self) -> Option<MachineInterference> {
        match self.exit {
            ProcessExit::Signal(signal) if self.may_have_been_killed() => {
                Some(MachineInterference::Killed(signal))
            }
            _ => None,
        }
    }

    /// Returns whether the program waited for a core for more than half as long as its CPU time. On
    /// an overloaded machine even CPU time grows, because caches and cores are shared.
    pub fn had_cpu_contention(&self) -> bool {
        self.waited > self.cpu / 2
    }

    pub fn refused_syscall_names(&self) -> impl Iterator<Item = String> {
        self.refused_syscalls.iter().map(|&number| {
            #[cfg(target_os = "linux")]
            if let Some(call) = syscalls::Sysno::new(number as usize) {
                return call.name().into();
            }
            format!("number {number}")
        })
    }
}

/// The signals that end a program only when somebody sends them.
pub(super) const EXTERNAL_SIGNALS: [i32; 8] = [
    libc::SIGKILL,
    libc::SIGTERM,
    libc::SIGINT,
    libc::SIGHUP,
    libc::SIGQUIT,
    libc::SIGUSR1,
    libc::SIGUSR2,
    libc::SIGXCPU,
];

/// A problem of the machine that disturbed a run, so that the program cannot be judged from that
/// run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, thiserror::Error)]
pub enum MachineInterference {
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

/// The limit that a program exceeded, or another reason why it was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StopReason {
    Cpu,
    Wall,
    Memory,
    Output,
    Disk,
    /// The program had too many processes and threads.
    Tasks,
    /// The harness no longer needed the result.
    Cancelled,
}

/// Returns a signal's name with its usual cause, such as "SIGSEGV (invalid memory access)".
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
