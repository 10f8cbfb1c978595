//! The interface to the operations that differ between operating systems: starting, watching and
//! confining a program.

use super::spawn::SpawnPlan;
use crate::sandbox::{SandboxJob, StopReason};
use rustix::process::Pid;
use std::io;
use std::os::fd::BorrowedFd;
use std::path::Path;

/// The operations of the sandbox helper process that depend on the operating system.
pub trait Backend {
    /// Prepares for a run. It is called once for each run, before `start`.
    fn prepare(&mut self, _job: &SandboxJob, _work: &Path) -> io::Result<()> {
        Ok(())
    }

    /// Starts the program as the leader of a new process group.
    fn start(&mut self, plan: &SpawnPlan) -> io::Result<Pid>;

    /// Returns a descriptor that becomes readable when the program's main process may have ended.
    fn exit_fd(&self) -> Option<BorrowedFd<'_>>;

    /// Clears the event on `exit_fd`. Returns whether the event proves that the main process has
    /// ended.
    fn take_exit_event(&mut self) -> bool;

    /// Returns a descriptor that becomes readable when a system call waits for `handle_syscall`.
    fn notification_fd(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    /// Responds to one waiting system call. Returns a reason if the run must be stopped.
    fn handle_syscall(&mut self, _group: Pid, _work: &Path) -> Option<StopReason> {
        None
    }

    /// Returns the record of the program's system calls, or `None` if the program is not in the
    /// sandbox.
    fn syscall_log(&self) -> Option<&SyscallLog> {
        None
    }

    /// Sends SIGKILL to the process group and to the processes that have left the group. Returns
    /// whether any process may still need to be reaped.
    fn kill(&self, group: Option<Pid>, has_children: bool) -> bool;
}

/// The facts recorded from the system calls of a sandboxed program during one run.
#[derive(Clone, Default)]
pub struct SyscallLog {
    pub forked: bool,
    /// One bit for each signal that the program sent, or arranged to be sent.
    signals: u64,
    /// The numbers of the first few distinct system calls that were refused.
    pub refused_calls: Vec<i32>,
}

impl SyscallLog {
    pub fn sent_any(&self, signals: &[i32]) -> bool {
        signals.iter().any(|signal| self.signals >> signal & 1 == 1)
    }

    #[cfg(target_os = "linux")]
    pub fn record_all_signals(&mut self) {
        self.signals = u64::MAX;
    }

    #[cfg(target_os = "linux")]
    pub fn record_signal(&mut self, signal: u64) {
        self.signals |= 1u64.checked_shl(signal as u32).unwrap_or(0);
    }
}
