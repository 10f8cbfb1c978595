//! The portable backend. It uses only `fork`, a process group, and SIGCHLD delivered to a socket.

use super::backend::Backend;
use super::spawn::SpawnPlan;
use crate::sandbox::errno;
use crate::sandbox::tree::{self, ThreadState};
use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group};
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::net::UnixStream;

pub struct PortableBackend {
    /// This socket receives a byte whenever a child ends.
    exit_fd: UnixStream,
}

impl PortableBackend {
    pub fn new() -> io::Result<Self> {
        // If the helper can adopt orphans, their CPU time is exact and none of them escapes.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(getpid()));
        let (exit_fd, writer) = UnixStream::pair()?;
        exit_fd.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, writer)?;
        Ok(Self { exit_fd })
    }
}

impl Backend for PortableBackend {
    fn start(&mut self, plan: &SpawnPlan) -> io::Result<Pid> {
        // SAFETY: this process has one thread, so its copy may do anything.
        let fork = || errno::check(unsafe { libc::fork() });
        plan.start(fork, || {
            for (target, file) in (0..).zip(plan.stdio) {
                // SAFETY: the call takes only numbers, and nothing here uses the standard streams.
                errno::check(unsafe { libc::dup2(file.as_raw_fd(), target) })?;
            }
            rustix::process::setpgid(None, None)?;
            plan.become_user()
        })
    }

    fn exit_fd(&self) -> Option<BorrowedFd<'_>> {
        Some(self.exit_fd.as_fd())
    }

    fn take_exit_event(&mut self) -> bool {
        let _ = self.exit_fd.read(&mut [0; 256]);
        false
    }

    fn kill(&self, group: Option<Pid>, has_children: bool) -> bool {
        if let Some(group) = group {
            let _ = kill_process_group(group, Signal::KILL);
        }
        let mut is_any_alive = has_children;
        for process in tree::descendants(getpid().as_raw_pid()) {
            // A zombie does not count as alive, because its parent may never reap it.
            is_any_alive |= process.states().any(|state| state != ThreadState::Other);
            if let Some(pid) = Pid::from_raw(process.pid) {
                let _ = kill_process(pid, Signal::KILL);
            }
        }
        is_any_alive
    }
}
