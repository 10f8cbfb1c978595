//! Finds the processes that a helper has started, and reads their state. Any may vanish meanwhile.

#[cfg_attr(target_os = "linux", path = "procfs.rs")]
#[cfg_attr(target_os = "macos", path = "libproc.rs")]
mod system;

use super::Supervisor;
pub use system::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// Running, or waiting for a core.
    Runnable,
    Asleep,
    Stopped,
    Other,
}

/// Parents come before their children.
pub fn descendants(helper: i32) -> Vec<Process> {
    match Supervisor::chosen() {
        #[cfg(target_os = "linux")]
        Supervisor::Linux => listed_descendants(helper),
        Supervisor::Portable => searched_descendants(helper),
    }
}

/// Goes through every process. A helper leads a session, so an orphan that it has not adopted is
/// still known by that.
fn searched_descendants(helper: i32) -> Vec<Process> {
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
