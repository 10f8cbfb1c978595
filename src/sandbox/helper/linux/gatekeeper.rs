//! Answers the system calls that the filter cannot decide alone, and notes what they tell of the run.

use super::seccomp::Pass;
use super::syscalls::{self, SETRLIMIT};
use crate::sandbox::helper::backend::Conduct;
use crate::sandbox::{MAX_TASKS, StopReason, tree};
use libc::c_long;
use rustix::process::{Pid, getpgid, getpid};
use std::ffi::CString;
use std::fs::OpenOptions;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::Path;

const MAX_NOTED_CALLS: usize = 8;

#[cfg(target_arch = "x86_64")]
const FORKS: &[c_long] = &[libc::SYS_clone, libc::SYS_fork, libc::SYS_vfork];
#[cfg(not(target_arch = "x86_64"))]
const FORKS: &[c_long] = &[libc::SYS_clone];

enum Answer {
    Allow,
    Fail(i32),
    Return(c_long),
}

pub struct Gatekeeper {
    listener: OwnedFd,
    pass: Pass,
    /// The tasks at the last count, plus those allowed since.
    tasks: usize,
    pub conduct: Conduct,
}

impl Gatekeeper {
    pub fn new(listener: OwnedFd, pass: Pass) -> Self {
        Self {
            listener,
            pass,
            tasks: 0,
            conduct: Conduct::default(),
        }
    }

    pub fn begin_run(&mut self) {
        (self.tasks, self.conduct) = (1, Conduct::default());
    }

    /// Answers one waiting call from the process group `group`, or says why the run must end.
    pub fn answer(&mut self, group: Pid, work: &Path) -> Option<StopReason> {
        // SAFETY: all zeros is a valid notification, and the kernel requires it.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // An error means that the caller has been killed meanwhile.
        self.control(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call)
            .ok()?;
        if FORKS.contains(&call.data.nr.into()) && !self.has_room() {
            return Some(StopReason::Tasks);
        }
        let (val, error, flags) = match self.decide(&call, group, work) {
            Answer::Allow => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Answer::Fail(errno) => (0, -errno, 0),
            Answer::Return(value) => (value, 0, 0),
        };
        let id = call.id;
        let mut response = libc::seccomp_notif_resp {
            id,
            val,
            error,
            flags,
        };
        let _ = self.control(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response);
        None
    }

    fn decide(&mut self, call: &libc::seccomp_notif, group: Pid, work: &Path) -> Answer {
        let [first, second, third, ..] = call.data.args;
        let closes_on_exec = |flags: u64| flags & libc::O_CLOEXEC as u64 != 0;
        match c_long::from(call.data.nr) {
            number @ (libc::SYS_kill | libc::SYS_tkill | libc::SYS_tgkill) => {
                if !is_within(first as i32, group) {
                    return Answer::Fail(libc::EPERM);
                }
                let signal = if number == libc::SYS_tgkill {
                    third
                } else {
                    second
                };
                self.conduct.note_signal(signal);
            }
            // Either can bring any signal later, without another call.
            libc::SYS_timer_create | SETRLIMIT => self.conduct.note_every_signal(),
            libc::SYS_prlimit64 if third != 0 => self.conduct.note_every_signal(),
            libc::SYS_prlimit64 => {}
            libc::SYS_rt_sigaction => drop(make_handler_restart_calls(call.pid, second)),
            libc::SYS_openat => return self.anonymous_file(call.id, work, closes_on_exec(third)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_open => return self.anonymous_file(call.id, work, closes_on_exec(second)),
            libc::SYS_memfd_create => {
                return self.anonymous_file(
                    call.id,
                    work,
                    second & u64::from(libc::MFD_CLOEXEC) != 0,
                );
            }
            number if FORKS.contains(&number) => {
                self.conduct.forked = true;
                if number == libc::SYS_clone {
                    // The child's end sends this signal to its parent.
                    self.conduct.note_signal(first & libc::CSIGNAL as u64);
                }
            }
            number => {
                let noted = &mut self.conduct.closed_calls;
                if noted.len() < MAX_NOTED_CALLS && !noted.contains(&call.data.nr) {
                    noted.push(call.data.nr);
                }
                return Answer::Fail(syscalls::refusal(number));
            }
        }
        Answer::Allow
    }

    /// Gives the caller a file without a name in its work folder, wherever it asked for one. So
    /// `tmpfile` works without `/tmp`, and what it holds counts as the work folder's.
    fn anonymous_file(&self, id: u64, work: &Path, closes_on_exec: bool) -> Answer {
        let given = || {
            let folder = CString::new(work.as_os_str().as_bytes())?;
            let flags = libc::O_TMPFILE | libc::O_RDWR | libc::O_CLOEXEC;
            let arguments = [
                libc::AT_FDCWD as usize,
                folder.as_ptr() as usize,
                flags as usize,
                0o700,
            ];
            // SAFETY: the path outlives the call, which returns a new descriptor that nothing else owns.
            let file = unsafe {
                OwnedFd::from_raw_fd(self.pass.call(libc::SYS_openat, arguments)? as RawFd)
            };
            let mut addition = libc::seccomp_notif_addfd {
                id,
                flags: 0,
                srcfd: file.as_raw_fd() as u32,
                newfd: 0,
                newfd_flags: if closes_on_exec {
                    libc::O_CLOEXEC as u32
                } else {
                    0
                },
            };
            self.control(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut addition)
        };
        match given() {
            Ok(descriptor) => Answer::Return(descriptor),
            Err(error) => Answer::Fail(error.raw_os_error().unwrap_or(libc::EINVAL)),
        }
    }

    fn has_room(&mut self) -> bool {
        if self.tasks >= MAX_TASKS {
            let processes = tree::descendants(getpid().as_raw_pid());
            self.tasks = processes.iter().map(|p| p.thread_count()).sum();
        }
        self.tasks += 1;
        self.tasks <= MAX_TASKS
    }

    fn control<T>(&self, request: libc::Ioctl, data: &mut T) -> io::Result<libc::c_long> {
        let listener = self.listener.as_raw_fd() as usize;
        let arguments = [listener, request as usize, &raw mut *data as usize];
        // SAFETY: each caller pairs the request with the structure that it reads or fills.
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
