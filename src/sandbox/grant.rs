//! What this machine lets programs have, which may be less than a problem promises them.
//!
//! Soft limits are lifted to the hard ones, so only those count. They are an administrator's
//! word, and stay as they are.

pub use super::tree::machine_memory as memory;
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

    /// Its resource, the flag of `ulimit`, and what it limits.
    fn row(self) -> (Resource, char, &'static str) {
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

    /// In bytes, seconds or things. `None` is no limit.
    pub fn granted(self) -> Option<u64> {
        let binds = self != Self::Processes || !rustix::process::getuid().is_root();
        getrlimit(self.row().0).maximum.filter(|_| binds)
    }

    /// "stack (ulimit -s)".
    pub fn name(self) -> String {
        let (_, flag, what) = self.row();
        format!("{what} (ulimit -{flag})")
    }

    pub fn amount(self, count: u64) -> String {
        match self {
            Self::CpuTime => format!("{count} s"),
            Self::Processes | Self::OpenFiles => count.to_string(),
            _ => crate::model::Bytes(count).to_string(),
        }
    }
}

/// The stack and the open files are set for each program.
pub(super) fn lift_soft_limits() {
    for limit in Ulimit::ALL {
        if !matches!(limit, Ulimit::Stack | Ulimit::OpenFiles) {
            let maximum = getrlimit(limit.row().0).maximum;
            let current = maximum;
            let _ = setrlimit(limit.row().0, Rlimit { current, maximum });
        }
    }
}

/// Whether the kernel would let a program reserve this much, as it must for its global arrays.
pub fn can_reserve(bytes: u64) -> bool {
    let mut room = Vec::<u8>::new();
    let is_granted = room.try_reserve_exact(bytes as usize).is_ok();
    // Otherwise the optimiser drops the allocation, and takes it to succeed.
    std::hint::black_box(&room);
    is_granted
}
