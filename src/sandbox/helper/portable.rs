//! The portable supervisor: `fork`, a process group, and SIGCHLD through a socket.

use super::backend::Backend;
use super::spawn::Plan;
use crate::sandbox::tree::{self, State};
use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group};
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::net::UnixStream;

pub struct Portable {
    /// It gets a byte whenever a child ends.
    alarm: UnixStream,
}

impl Portable {
    pub fn new() -> io::Result<Self> {
        // Where orphans can be adopted, their time is exact and none gets away.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(getpid()));
        let (alarm, bell) = UnixStream::pair()?;
        alarm.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, bell)?;
        Ok(Self { alarm })
    }
}

impl Backend for Portable {
    fn start(&mut self, plan: &Plan) -> io::Result<Pid> {
        let checked = |result: i32| match result {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(result),
        };
        // SAFETY: this process has one thread, so its copy may do anything.
        let fork = || checked(unsafe { libc::fork() });
        plan.start(fork, || {
            for (target, file) in (0..).zip(plan.stdio) {
                // SAFETY: the call takes only numbers, and nothing here uses the standard streams.
                checked(unsafe { libc::dup2(file.as_raw_fd(), target) })?;
            }
            rustix::process::setpgid(None, None)?;
            plan.become_user()
        })
    }

    fn alarm(&self) -> Option<BorrowedFd<'_>> {
        Some(self.alarm.as_fd())
    }

    fn take_alarm(&mut self) -> bool {
        let _ = self.alarm.read(&mut [0; 256]);
        false
    }

    fn kill(&self, group: Option<Pid>, has_children: bool) -> bool {
        if let Some(group) = group {
            let _ = kill_process_group(group, Signal::KILL);
        }
        let mut is_any_alive = has_children;
        for process in tree::descendants(getpid().as_raw_pid()) {
            // One that has ended may wait for ever for a parent that is not ours to collect it.
            is_any_alive |= process.states().any(|state| state != State::Other);
            if let Some(pid) = Pid::from_raw(process.pid) {
                let _ = kill_process(pid, Signal::KILL);
            }
        }
        is_any_alive
    }
}
