//! Lists the system calls that a sandboxed program may make. Any call not named here fails, so a
//! call that a later kernel adds is refused until somebody has reviewed it.

use libc::*;

/// A condition on the low 32 bits of one system call argument. The first field of each variant is
/// the argument's index.
#[derive(Clone, Copy)]
pub enum SyscallArgCheck {
    OneOf(usize, &'static [u32]),
    /// The argument, masked with the second field, must equal the third field.
    Masked(usize, u32, u32),
    NotMasked(usize, u32, u32),
}

/// What the seccomp filter does with a system call.
#[derive(Clone, Copy)]
pub enum SeccompAction {
    Allow,
    /// The helper's `SeccompNotifier` decides.
    Notify,
    Fail(i32),
    /// A later rule decides. This is valid only as the action for a failed check.
    Next,
}

/// A system call, the checks of its arguments, the action if all checks hold, and the action if any
/// fails.
pub struct SyscallRule(
    pub c_long,
    pub Vec<SyscallArgCheck>,
    pub SeccompAction,
    pub SeccompAction,
);

/// The system calls that are always allowed. Each one either affects only the calling process, or
/// acts on paths, which Landlock checks.
#[rustfmt::skip]
pub const ALLOWED: &[c_long] = &[
    // Calls on files that are already open.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_fstat, SYS_fstatfs, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock, SYS_getdents64,
    SYS_splice, SYS_tee, SYS_copy_file_range, SYS_readahead,
    // Calls that take paths.
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier, SYS_get_mempolicy,
    // Waiting and time.
    SYS_futex, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    SYS_epoll_pwait2, SYS_eventfd2, SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime,
    SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_getitimer, SYS_setitimer,
    SYS_timer_settime, SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete,
    SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime, SYS_sched_yield,
    // Receiving signals.
    SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_restart_syscall,
    // The process and its children.
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_set_tid_address,
    SYS_set_robust_list, SYS_rseq, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid,
    SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups,
    SYS_capget, SYS_getrusage, SYS_getpriority, SYS_sched_getaffinity, SYS_sched_getparam,
    SYS_sched_getscheduler, SYS_sched_get_priority_max, SYS_sched_get_priority_min, SYS_getcpu,
    SYS_uname, SYS_sysinfo, SYS_getrandom,
    // Without privileges, these calls can only set the IDs that the process already has. `make`
    // uses them in that way.
    SYS_setuid, SYS_setgid, SYS_setreuid, SYS_setregid, SYS_setresuid, SYS_setresgid,
    // A program can create only connected pairs of sockets, so these calls reach nothing outside
    // the sandbox.
    SYS_sendmsg, SYS_recvmsg, SYS_sendto, SYS_recvfrom, SYS_shutdown, SYS_getsockopt,
    SYS_getsockname, SYS_getpeername,
    // These calls can only reduce the caller's rights.
    SYS_landlock_create_ruleset, SYS_landlock_add_rule, SYS_landlock_restrict_self,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
pub const ALLOWED_ON_THIS_ARCHITECTURE: &[c_long] = &[
    SYS_access, SYS_alarm, SYS_arch_prctl, SYS_creat, SYS_dup2, SYS_epoll_create, SYS_epoll_wait,
    SYS_eventfd, SYS_fadvise64, SYS_getdents, SYS_getpgrp, SYS_getrlimit, SYS_link, SYS_lstat,
    SYS_pause, SYS_pipe, SYS_poll, SYS_readlink, SYS_rename, SYS_renameat, SYS_rmdir, SYS_select,
    SYS_sendfile, SYS_stat, SYS_symlink, SYS_time, SYS_unlink,
];

/// The numbers of `renameat`, `sendfile`, `getrlimit` and `fadvise64`. The libc crate does not name
/// all of them on this architecture.
#[cfg(target_arch = "aarch64")]
pub const ALLOWED_ON_THIS_ARCHITECTURE: &[c_long] = &[38, 71, 163, 223];

const NAMESPACES: c_int = CLONE_NEWNS
    | CLONE_NEWCGROUP
    | CLONE_NEWUTS
    | CLONE_NEWIPC
    | CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNET;

/// The allowed `fcntl` commands. Those that send signals or change a file for other processes are
/// left out.
#[rustfmt::skip]
const FCNTL_COMMANDS: &[u32] = &[
    F_DUPFD as u32, F_DUPFD_CLOEXEC as u32, F_GETFD as u32, F_SETFD as u32, F_GETFL as u32,
    F_SETFL as u32, F_GETLK as u32, F_SETLK as u32, F_SETLKW as u32, F_GETPIPE_SZ as u32,
];

/// The number of RLIMIT_CPU.
const CPU_TIME: &[u32] = &[0];

#[rustfmt::skip]
const IOCTL_COMMANDS: &[u32] = &[FIONREAD as u32, FIONBIO as u32, FIOCLEX as u32, FIONCLEX as u32];

#[rustfmt::skip]
const PRCTL_COMMANDS: &[u32] = &[
    PR_SET_NAME as u32, PR_GET_NAME as u32, PR_GET_DUMPABLE as u32, PR_SET_VMA as u32,
];

/// The calls that change a file's mode, owner or timestamps. They never reach the kernel, because
/// Landlock does not protect those.
#[rustfmt::skip]
pub const METADATA_CHANGES: &[c_long] = &[
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat,
    #[cfg(target_arch = "x86_64")] SYS_chmod,
];

/// Returns the errno for a call that the notifier refuses.
pub fn refusal_errno(call: c_long) -> c_int {
    // The process group must not change, because it identifies the program's processes.
    const FORBIDDEN: &[c_long] = &[SYS_setsid, SYS_setpgid, SYS_ptrace, SYS_mknodat];
    match call {
        _ if call == SYS_socket => EACCES,
        _ if FORBIDDEN.contains(&call) || METADATA_CHANGES.contains(&call) => EPERM,
        _ => ENOSYS,
    }
}

/// The flag bit that distinguishes `O_TMPFILE`, which opens an unnamed file, from every other
/// `open`.
pub const ANONYMOUS: u32 = (O_TMPFILE & !O_DIRECTORY) as u32;
#[cfg(target_arch = "x86_64")]
pub const SETRLIMIT: c_long = SYS_setrlimit;
#[cfg(target_arch = "aarch64")]
pub const SETRLIMIT: c_long = 164;

/// Returns the rules for the calls that are not simply allowed, in the order in which they apply.
pub fn rules(guards_truncation: bool) -> Vec<SyscallRule> {
    use SeccompAction::{Allow, Fail, Next, Notify};
    use SyscallArgCheck::{Masked, NotMasked, OneOf};
    let when = |call, check, then, otherwise| SyscallRule(call, vec![check], then, otherwise);
    let only_if = |call, check| when(call, check, Allow, Fail(EPERM));
    let always = |call, action| SyscallRule(call, vec![], action, action);
    // Before its third version, Landlock lets a read-only open truncate a file.
    let not_truncating = |flags| {
        let mask = (O_TRUNC | O_ACCMODE) as u32;
        let read_only = NotMasked(flags, mask, O_TRUNC as u32);
        vec![read_only, NotMasked(flags, mask, mask)]
    };
    // A directory must stay accessible to its owner, so that the work directory can be measured and
    // removed.
    let open_to_owner = |mode| Masked(mode, 0o700, 0o700);
    // A datagram socket could send to any address.
    let is_unix = OneOf(0, &[AF_UNIX as u32]);
    let connected_pair = vec![is_unix, Masked(1, 0b1011, SOCK_STREAM as u32)];
    let no_new_namespace = Masked(0, NAMESPACES as u32, 0);
    let own_cpu_limit = vec![OneOf(0, &[0]), OneOf(1, CPU_TIME)];
    let mut rules = vec![
        when(SYS_openat, Masked(2, ANONYMOUS, ANONYMOUS), Notify, Next),
        SyscallRule(SYS_openat, not_truncating(2), Allow, Fail(EACCES)),
        when(SYS_ioctl, OneOf(1, IOCTL_COMMANDS), Allow, Fail(ENOTTY)),
        when(SYS_rt_sigaction, OneOf(0, &[SIGCHLD as u32]), Notify, Allow),
        when(SYS_clone, no_new_namespace, Notify, Fail(EPERM)),
        SyscallRule(SYS_socketpair, connected_pair, Allow, Fail(EACCES)),
        only_if(SYS_fcntl, OneOf(1, FCNTL_COMMANDS)),
        only_if(SYS_prctl, OneOf(0, PRCTL_COMMANDS)),
        // A program can make the kernel send it SIGKILL by limiting its own CPU time.
        SyscallRule(SYS_prlimit64, own_cpu_limit, Notify, Next),
        when(SETRLIMIT, OneOf(0, CPU_TIME), Notify, Allow),
        only_if(SYS_prlimit64, OneOf(0, &[0])),
        when(SYS_mknodat, Masked(2, S_IFMT, S_IFIFO), Allow, Notify),
        only_if(SYS_sched_setaffinity, OneOf(0, &[0])),
        only_if(SYS_mkdirat, open_to_owner(2)),
        only_if(SYS_umask, Masked(0, 0o700, 0)),
        // libc tries to open a Unix socket whenever it looks up a user, and still works if that
        // fails.
        when(SYS_socket, is_unix, Fail(EACCES), Notify),
        always(SYS_fallocate, Fail(EOPNOTSUPP)),
    ];
    // Language runtimes try these calls and still work if they fail, so a hint that named them
    // would mislead the user. `clone3` and `openat2` take their flags in a structure, which the
    // filter cannot read.
    let optional = [
        SYS_clone3,
        SYS_openat2,
        SYS_io_uring_setup,
        SYS_pidfd_open,
        SYS_pkey_alloc,
    ];
    rules.extend(optional.map(|call| always(call, Fail(ENOSYS))));
    if guards_truncation {
        rules.push(always(SYS_truncate, Allow));
    }
    #[cfg(target_arch = "x86_64")]
    rules.extend([
        when(SYS_open, Masked(1, ANONYMOUS, ANONYMOUS), Notify, Next),
        SyscallRule(SYS_open, not_truncating(1), Allow, Fail(EACCES)),
        only_if(SYS_mkdir, open_to_owner(1)),
        when(SYS_mknod, Masked(1, S_IFMT, S_IFIFO), Allow, Notify),
    ]);
    rules
}
