//! Handles seccomp user notifications: it responds to the system calls that the filter cannot
//! decide alone, and records what they show about the run.

use super::seccomp::SeccompBypassKey;
use super::syscalls::{self, SETRLIMIT};
use crate::sandbox::helper::backend::SyscallLog;
use crate::sandbox::{MAX_TASKS, StopReason, tree};
use libc::c_long;
use rustix::process::{Pid, getpid};
use std::ffi::CString;
use std::fs::OpenOptions;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::Path;

const MAX_RECORDED_CALLS: usize = 8;

#[cfg(target_arch = "x86_64")]
const FORKS: &[c_long] = &[libc::SYS_clone, libc::SYS_fork, libc::SYS_vfork];
#[cfg(not(target_arch = "x86_64"))]
const FORKS: &[c_long] = &[libc::SYS_clone];

/// What happens to a system call that waits for the helper.
enum SyscallResponse {
    Allow,
    Fail(i32),
    Return(c_long),
}

/// The receiver of the seccomp filter's notifications.
pub struct SeccompNotifier {
    listener: OwnedFd,
    bypass: SeccompBypassKey,
    /// An upper bound on the number of processes and threads: the number when they were last
    /// counted, plus those created since then.
    tasks: usize,
    ignores_metadata_changes: bool,
    pub syscall_log: SyscallLog,
}

impl SeccompNotifier {
    pub fn new(listener: OwnedFd, bypass: SeccompBypassKey) -> Self {
        Self {
            listener,
            bypass,
            tasks: 0,
            ignores_metadata_changes: false,
            syscall_log: SyscallLog::default(),
        }
    }

    pub fn begin_run(&mut self, ignores_metadata_changes: bool) {
        self.ignores_metadata_changes = ignores_metadata_changes;
        (self.tasks, self.syscall_log) = (1, SyscallLog::default());
    }

    /// Responds to one waiting call from the process group `group`. Returns a reason if the run
    /// must be stopped.
    pub fn handle_syscall(&mut self, group: Pid, work: &Path) -> Option<StopReason> {
        // SAFETY: all zeros is a valid notification, and the kernel requires it.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // An error means that the caller has been killed meanwhile.
        self.ioctl(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call).ok()?;
        if FORKS.contains(&call.data.nr.into()) && !self.count_task() {
            return Some(StopReason::Tasks);
        }
        let (val, error, flags) = match self.decide(&call, group, work) {
            SyscallResponse::Allow => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            SyscallResponse::Fail(errno) => (0, -errno, 0),
            SyscallResponse::Return(value) => (value, 0, 0),
        };
        let id = call.id;
        let mut response = libc::seccomp_notif_resp {
            id,
            val,
            error,
            flags,
        };
        let _ = self.ioctl(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response);
        None
    }

    fn decide(&mut self, call: &libc::seccomp_notif, group: Pid, work: &Path) -> SyscallResponse {
        let [first, second, third, ..] = call.data.args;
        let closes_on_exec = |flags: u64| flags & libc::O_CLOEXEC as u64 != 0;
        match c_long::from(call.data.nr) {
            number @ (libc::SYS_kill | libc::SYS_tkill | libc::SYS_tgkill) => {
                if !is_in_group(first as i32, group) {
                    return SyscallResponse::Fail(libc::EPERM);
                }
                let is_tgkill = number == libc::SYS_tgkill;
                let signal = if is_tgkill { third } else { second };
                self.syscall_log.record_signal(signal);
            }
            // A timer or a CPU limit can deliver any signal later, without a further system call.
            libc::SYS_timer_create | SETRLIMIT => self.syscall_log.record_all_signals(),
            libc::SYS_prlimit64 if third != 0 => self.syscall_log.record_all_signals(),
            libc::SYS_prlimit64 => {}
            libc::SYS_rt_sigaction => drop(make_handler_restart_calls(call.pid, second)),
            libc::SYS_openat => return self.anonymous_file(call.id, work, closes_on_exec(third)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_open => return self.anonymous_file(call.id, work, closes_on_exec(second)),
            libc::SYS_memfd_create => {
                let closes_on_exec = second & u64::from(libc::MFD_CLOEXEC) != 0;
                return self.anonymous_file(call.id, work, closes_on_exec);
            }
            number if FORKS.contains(&number) => {
                self.syscall_log.forked = true;
                if number == libc::SYS_clone {
                    // The parent receives this signal when the child ends.
                    self.syscall_log.record_signal(first & libc::CSIGNAL as u64);
                }
            }
            number
                if self.ignores_metadata_changes
                    && syscalls::METADATA_CHANGES.contains(&number) =>
            {
                return SyscallResponse::Return(0);
            }
            number => {
                let recorded = &mut self.syscall_log.refused_calls;
                if recorded.len() < MAX_RECORDED_CALLS && !recorded.contains(&call.data.nr) {
                    recorded.push(call.data.nr);
                }
                return SyscallResponse::Fail(syscalls::refusal_errno(number));
            }
        }
        SyscallResponse::Allow
    }

    /// Gives the calling program an unnamed file in its work directory, whichever directory it
    /// asked for. This lets `tmpfile` work without `/tmp`, and the file counts against the disk
    /// limit.
    fn anonymous_file(&self, id: u64, work: &Path, closes_on_exec: bool) -> SyscallResponse {
        let newfd_flags = if closes_on_exec { libc::O_CLOEXEC } else { 0 } as u32;
        let add_file = || {
            let folder = CString::new(work.as_os_str().as_bytes())?;
            let flags = libc::O_TMPFILE | libc::O_RDWR | libc::O_CLOEXEC;
            let (base, path) = (libc::AT_FDCWD as usize, folder.as_ptr() as usize);
            let arguments = [base, path, flags as usize, 0o700];
            // SAFETY: the path outlives the call.
            let fd = unsafe { self.bypass.call(libc::SYS_openat, arguments) }?;
            // SAFETY: the call returned a new descriptor that nothing else owns.
            let file = unsafe { OwnedFd::from_raw_fd(fd as RawFd) };
            let mut addition = libc::seccomp_notif_addfd {
                id,
                flags: 0,
                srcfd: file.as_raw_fd() as u32,
                newfd: 0,
                newfd_flags,
            };
            self.ioctl(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut addition)
        };
        match add_file() {
            Ok(descriptor) => SyscallResponse::Return(descriptor),
            Err(error) => SyscallResponse::Fail(error.raw_os_error().unwrap_or(libc::EINVAL)),
        }
    }

    /// Counts one more process or thread. Returns `false` if that exceeds `MAX_TASKS`.
    fn count_task(&mut self) -> bool {
        if self.tasks >= MAX_TASKS {
            let processes = tree::descendants(getpid().as_raw_pid());
            self.tasks = processes.iter().map(|p| p.thread_count()).sum();
        }
        self.tasks += 1;
        self.tasks <= MAX_TASKS
    }

    fn ioctl<T>(&self, request: libc::Ioctl, data: &mut T) -> io::Result<libc::c_long> {
        let listener = self.listener.as_raw_fd() as usize;
        let arguments = [listener, request as usize, &raw mut *data as usize];
        // SAFETY: each caller pairs the request with the structure that it reads or fills.
        unsafe { self.bypass.call(libc::SYS_ioctl, arguments) }
    }
}

impl AsFd for SeccompNotifier {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }
}

/// Returns whether `target`, the PID argument of `kill`, refers to `group` or to a process in
/// `group`. The program cannot leave its process group, so the group holds exactly the program's
/// process tree.
fn is_in_group(target: i32, group: Pid) -> bool {
    match target {
        // The result is 0 if the group's leader is outside this PID namespace. rustix's `getpgid`
        // assumes that this cannot happen, so libc's is used.
        // SAFETY: the call takes only a number.
        1.. => group.as_raw_pid() == unsafe { libc::getpgid(target) },
        _ => target == 0 || target == -group.as_raw_pid(),
    }
}

/// Adds SA_RESTART to the SIGCHLD handler that process `pid` is installing.
///
/// A signal cannot interrupt an ordinary `fork`, but it can interrupt a `fork` that waits for the
/// helper's response. Without SA_RESTART, a shell would fail with EINTR if its first child ended
/// while it was starting the second. The security of the sandbox does not depend on this function.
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
