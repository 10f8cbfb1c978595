//! Finds the processes that a helper has started, and reads their state. Any process may end while
//! it is being read.

#[cfg_attr(target_os = "linux", path = "procfs.rs")]
#[cfg_attr(target_os = "macos", path = "libproc.rs")]
mod system;

use super::SupervisorKind;
pub use system::*;

/// The scheduler state of a thread.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ThreadState {
    /// The thread is running, or waiting for a core.
    Runnable,
    Asleep,
    Stopped,
    /// The thread is waiting for the disk, has ended, or cannot be read.
    Other,
}

/// Returns all descendants of the process `helper`, with parents before their children.
pub fn descendants(helper: i32) -> Vec<Process> {
    match SupervisorKind::chosen() {
        #[cfg(target_os = "linux")]
        SupervisorKind::Linux => descendants_from_child_lists(helper),
        SupervisorKind::Portable => descendants_by_scanning(helper),
    }
}

/// Finds the descendants by scanning every process. A helper is a session leader, so the session ID
/// identifies even an orphan that the helper has not adopted.
fn descendants_by_scanning(helper: i32) -> Vec<Process> {
    let row = |pid: i32| {
        // SAFETY: the call takes only a number.
        let session = unsafe { libc::getsid(pid) };
        // The kernel's own threads have no session.
        (pid != helper && session > 0).then_some(())?;
        Some((pid, parent_of(pid)?, session == helper))
    };
    let mut rest: Vec<(i32, i32, bool)> = all_processes().into_iter().filter_map(row).collect();
    let members: Vec<i32> = rest.iter().filter(|row| row.2).map(|row| row.0).collect();
    let is_root = |&mut (_, parent, is_member): &mut (i32, i32, bool)| {
        parent == helper || is_member && !members.contains(&parent)
    };
    let mut pending: Vec<_> = rest.extract_if(.., is_root).collect();
    let mut found = Vec::new();
    while let Some((pid, ..)) = pending.pop() {
        pending.extend(rest.extract_if(.., |&mut (_, parent, _)| parent == pid));
        found.push(Process::of(pid));
    }
    found
}
