//! Finds the machine's `ulimit` settings that are too low for a problem's limits, and decides which
//! failures those settings could have caused.

use crate::model::{Bytes, Limits};
use crate::sandbox::{Execution, MAX_OPEN_FILES, MAX_TASKS, ProcessExit, Ulimit};
use std::fmt;

/// The limit counts all of the user's processes and threads, and several programs run at once.
const ENOUGH_PROCESSES: u64 = 8 * MAX_TASKS as u64;
/// The address space that shared libraries reserve without using it. The JVM, Node and Go reserve
/// more.
const LIBRARIES: Bytes = Bytes::mib(64);
const RUNTIME_RESERVE: Bytes = Bytes::mib(4096);
/// Each thread reserves a whole stack, and a runtime starts about this many threads.
const RUNTIME_THREADS: u64 = 8;

/// How much address space a program reserves beyond the memory that it uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AddressSpaceUse {
    /// Room for the stack of one extra thread. That room is always required, because a failure to
    /// create the first thread cannot be detected afterwards.
    Little,
    Threads,
    Runtime,
    Sanitizer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LowUlimit {
    pub limit: Ulimit,
    pub granted: u64,
}

fn needed(limit: Ulimit, limits: &Limits, reserve: AddressSpaceUse) -> u64 {
    let with_stacks = |more: Bytes, threads: u64| {
        let stacks = threads.saturating_mul(limits.stack.0);
        (limits.memory + more).0.saturating_add(stacks)
    };
    match (limit, reserve) {
        (Ulimit::Stack, _) => limits.stack.0,
        (Ulimit::AddressSpace | Ulimit::Data, AddressSpaceUse::Little) => with_stacks(LIBRARIES, 1),
        (Ulimit::AddressSpace | Ulimit::Data, AddressSpaceUse::Threads) => {
            with_stacks(LIBRARIES, MAX_TASKS as u64)
        }
        (Ulimit::AddressSpace | Ulimit::Data, AddressSpaceUse::Runtime) => {
            with_stacks(RUNTIME_RESERVE, RUNTIME_THREADS)
        }
        (Ulimit::AddressSpace | Ulimit::Data, AddressSpaceUse::Sanitizer) => u64::MAX,
        (Ulimit::CpuTime, _) => limits.wall().0.as_secs(),
        (Ulimit::FileSize, _) => limits.output.0 + 1,
        (Ulimit::Processes, _) => ENOUGH_PROCESSES,
        (Ulimit::OpenFiles, _) => MAX_OPEN_FILES,
    }
}

pub fn low_ulimits(limits: Limits, reserve: AddressSpaceUse) -> impl Iterator<Item = LowUlimit> {
    Ulimit::ALL.into_iter().filter_map(move |limit| {
        let granted = limit.hard_limit()?;
        (granted < needed(limit, &limits, reserve)).then_some(LowUlimit { limit, granted })
    })
}

impl LowUlimit {
    /// Whether this limit alone could have made a correct program fail in this way.
    pub fn explains(self, execution: &Execution, stderr: &str) -> bool {
        let signal = match execution.exit {
            ProcessExit::Signal(signal) => signal,
            ProcessExit::Code(code) => code - 128,
        };
        let says = |words: &[&str]| words.iter().any(|word| stderr.contains(word));
        let ended_by_itself = execution.stop.is_none();
        match self.limit {
            Ulimit::Stack => {
                signal == libc::SIGSEGV || says(&["has overflowed its stack", "setrlimit"])
            }
            // A program may ignore a failed allocation or `open`, and go on to give a wrong answer.
            Ulimit::AddressSpace | Ulimit::Data | Ulimit::OpenFiles => ended_by_itself,
            Ulimit::CpuTime => ended_by_itself && [libc::SIGKILL, libc::SIGXCPU].contains(&signal),
            Ulimit::FileSize => {
                signal == libc::SIGXFSZ
                    || execution.output_bytes >= self.granted
                    || says(&["File too large", "EFBIG"])
            }
            Ulimit::Processes => execution.may_have_forked && ended_by_itself,
        }
    }
}

impl fmt::Display for LowUlimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, amount) = (self.limit.name(), self.limit.format_value(self.granted));
        write!(
            f,
            "this machine limits {name} to {amount}, which is less than programs may need"
        )
    }
}
