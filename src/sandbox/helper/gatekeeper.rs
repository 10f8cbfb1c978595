//! Answers the system calls that the filter cannot decide alone: new tasks, and signals.

use super::seccomp::Pass;
use crate::sandbox::{MOST_TASKS, Stop, tree};
use rustix::process::{Pid, getpgid, getpid};
use std::fs::OpenOptions;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;

pub struct Gatekeeper {
    listener: OwnedFd,
    pass: Pass,
    /// The tasks at the last count, plus those allowed since.
    tasks: usize,
}

impl Gatekeeper {
    pub fn new(listener: OwnedFd, pass: Pass) -> Self {
        Self {
            listener,
            pass,
            tasks: 0,
        }
    }

    pub fn begin_run(&mut self) {
        self.tasks = 1;
    }

    /// Answers one waiting call from the process group `group`, or says why the run must end.
    pub fn answer(&mut self, group: Pid) -> Option<Stop> {
        // SAFETY: all zeros is a valid notification, and the kernel requires it.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // An error means that the caller has been killed meanwhile.
        self.control(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call)
            .ok()?;
        let [first, second, ..] = call.data.args;
        let allowed = match i64::from(call.data.nr) {
            libc::SYS_kill | libc::SYS_tkill | libc::SYS_tgkill => is_within(first as i32, group),
            libc::SYS_rt_sigaction => {
                let _ = make_handler_restart_calls(call.pid, second);
                true
            }
            _ if self.has_room() => true,
            _ => return Some(Stop::Tasks),
        };
        let go_on = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        let mut response = libc::seccomp_notif_resp {
            id: call.id,
            val: 0,
            error: if allowed { 0 } else { -libc::EPERM },
            flags: if allowed { go_on } else { 0 },
        };
        let _ = self.control(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response);
        None
    }

    fn has_room(&mut self) -> bool {
        if self.tasks >= MOST_TASKS {
            let processes = tree::descendants(getpid().as_raw_pid());
            self.tasks = processes.iter().map(|p| p.thread_count()).sum();
        }
        self.tasks += 1;
        self.tasks <= MOST_TASKS
    }

    fn control<T>(&self, request: libc::Ioctl, data: &mut T) -> io::Result<libc::c_long> {
        let listener = self.listener.as_raw_fd() as usize;
        let arguments = [listener, request as usize, &raw mut *data as usize];
        // SAFETY: both callers pair the request with the structure that it reads or fills.
        unsafe { self.pass.call(libc::SYS_ioctl, arguments) }
    }
}

impl AsFd for Gatekeeper {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }
}

/// The program cannot leave its process group, so the group is exactly its tree.
fn is_within(target: i32, group: Pid) -> bool {
    match target {
        1.. => getpgid(Pid::from_raw(target)) == Ok(group),
        _ => target == 0 || target == -group.as_raw_pid(),
    }
}

/// A `fork` that waits for our answer can be interrupted, which a plain one cannot. A shell whose
/// first child ends while it starts the second would fail with EINTR, so SIGCHLD handlers get
/// SA_RESTART. No protection rests on this.
fn make_handler_restart_calls(pid: u32, action_address: u64) -> io::Result<()> {
    if action_address == 0 {
        return Ok(());
    }
    let path = format!("/proc/{pid}/mem");
    let memory = OpenOptions::new().read(true).write(true).open(path)?;
    // The kernel's `sigaction` starts with the handler and then the flags.
    let flags_address = action_address.saturating_add(8);
    let mut flags = [0; 8];
    memory.read_exact_at(&mut flags, flags_address)?;
    let flags = u64::from_ne_bytes(flags) | libc::SA_RESTART as u64;
    memory.write_all_at(&flags.to_ne_bytes(), flags_address)
}
