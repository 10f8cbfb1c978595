//! The resource limits of this machine, which may be lower than the limits that a problem gives.
//!
//! minejudge raises soft limits to the hard limits, so only hard limits matter. The hard limits
//! were set by an administrator, and minejudge never changes them.

pub use super::tree::machine_memory;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// A limit that programs inherit from the shell that started minejudge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ulimit {
    Stack,
    AddressSpace,
    Data,
    CpuTime,
    FileSize,
    Processes,
    OpenFiles,
}

impl Ulimit {
    pub const ALL: [Self; 7] = [
        Self::Stack,
        Self::AddressSpace,
        Self::Data,
        Self::CpuTime,
        Self::FileSize,
        Self::Processes,
        Self::OpenFiles,
    ];

    /// Returns the resource, its `ulimit` flag, and its name in messages.
    fn info(self) -> (Resource, char, &'static str) {
        match self {
            Self::Stack => (Resource::Stack, 's', "stack"),
            Self::AddressSpace => (Resource::As, 'v', "address space"),
            Self::Data => (Resource::Data, 'd', "data"),
            Self::CpuTime => (Resource::Cpu, 't', "CPU time"),
            Self::FileSize => (Resource::Fsize, 'f', "file size"),
            Self::Processes => (Resource::Nproc, 'u', "processes"),
            Self::OpenFiles => (Resource::Nofile, 'n', "open files"),
        }
    }

    /// Returns the hard limit in bytes, in seconds or as a count, or `None` if there is no limit.
    pub fn hard_limit(self) -> Option<u64> {
        let applies = self != Self::Processes || !rustix::process::getuid().is_root();
        getrlimit(self.info().0).maximum.filter(|_| applies)
    }

    /// Returns the name for messages, such as "stack (ulimit -s)".
    pub fn name(self) -> String {
        let (_, flag, what) = self.info();
        format!("{what} (ulimit -{flag})")
    }

    /// Formats a value of this limit with its unit.
    pub fn format_value(self, count: u64) -> String {
        match self {
            Self::CpuTime => format!("{count} s"),
            Self::Processes | Self::OpenFiles => count.to_string(),
            _ => crate::model::Bytes(count).to_string(),
        }
    }
}

/// Raises the soft limits to the hard limits. The stack and the number of open files are left out,
/// because they are set for each program.
pub(super) fn raise_soft_limits() {
    for limit in Ulimit::ALL {
        if !matches!(limit, Ulimit::Stack | Ulimit::OpenFiles) {
            let maximum = getrlimit(limit.info().0).maximum;
            let current = maximum;
            let _ = setrlimit(limit.info().0, Rlimit { current, maximum });
        }
    }
}

/// Returns whether the kernel would let a program reserve this much memory, as a program must for
/// its global arrays.
pub fn can_reserve(bytes: u64) -> bool {
    let mut buffer = Vec::<u8>::new();
    let is_granted = buffer.try_reserve_exact(bytes as usize).is_ok();
    // Without this, the optimiser removes the allocation and assumes that it succeeds.
    std::hint::black_box(&buffer);
    is_granted
}
