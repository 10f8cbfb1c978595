//! The Linux backend. It uses a pidfd and a subreaper, and Landlock and seccomp for the sandbox.

mod landlock;
mod notifier;
mod seccomp;
mod syscalls;

use super::backend::{Backend, SyscallLog};
use super::spawn::SpawnPlan;
use crate::sandbox::channel::HelperReply;
use crate::sandbox::{SandboxJob, StopReason, tree};
use landlock::Landlock;
use notifier::SeccompNotifier;
use rustix::fs::{Mode, OFlags};
use rustix::process::{self, Pid, Signal};
use rustix::thread::{CapabilitiesSecureBits, CapabilitySet, CapabilitySets};
use seccomp::SeccompBypassKey;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::path::Path;

pub use landlock::abi as landlock_abi;

pub struct LinuxBackend {
    bypass: SeccompBypassKey,
    confinement: Option<LandlockAndSeccomp>,
    ruleset: Option<RawFd>,
    pidfd: Option<OwnedFd>,
    /// An open descriptor of the program's directory in `/proc`. Landlock's rule for that directory
    /// works only while the kernel keeps the directory in its cache.
    proc_folder: Option<OwnedFd>,
}

/// The parts of the backend that exist only when programs run in the sandbox.
struct LandlockAndSeccomp {
    landlock: Landlock,
    notifier: SeccompNotifier,
}

fn seccomp_advice(error: io::Error) -> String {
    let advice = match error.raw_os_error() {
        Some(libc::EBUSY) => {
            "; something else holds the one listener that a process may have. WSL2's mirrored \
             networking does: set networkingMode=NAT in .wslconfig, and run `wsl --shutdown`"
        }
        _ => "",
    };
    format!("a seccomp filter cannot be installed: {error}{advice}")
}

/// Makes the programs that this process starts get the same addresses on every run, so that one
/// which reads uninitialised memory gets the same verdict each time. Some containers refuse this,
/// and programs then run with random addresses.
pub fn disable_address_randomisation() {
    /// With this argument, `personality` only returns the current value.
    const QUERY: libc::c_ulong = 0xffff_ffff;
    // SAFETY: the call takes only a number, and this flag has no effect before the next `exec`.
    unsafe {
        if let current @ 0.. = libc::personality(QUERY) {
            libc::personality((current | libc::ADDR_NO_RANDOMIZE) as libc::c_ulong);
        }
    }
}

/// Drops the helper's privileges and installs the seccomp filter that its children inherit.
fn confine(bypass: SeccompBypassKey) -> HelperReply<LandlockAndSeccomp> {
    let landlock = Landlock::new()?;
    // Linux turns address randomisation on again if an `exec` would give root its capabilities
    // back, even though `no_new_privs` then withholds them. With this bit, `exec` gives root none.
    // Other users may not set the bit, and do not need it.
    let _ = rustix::thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_ROOT);
    // Once root has no capabilities and cannot regain them, it is confined like any other user.
    let none = CapabilitySets {
        effective: CapabilitySet::empty(),
        permitted: CapabilitySet::empty(),
        inheritable: CapabilitySet::empty(),
    };
    rustix::thread::set_no_new_privs(true)
        .and_then(|()| rustix::thread::set_capabilities(None, none))
        .map_err(|error| format!("privileges cannot be dropped: {error}"))?;
    let listener =
        seccomp::install(bypass, landlock.guards_truncation()).map_err(seccomp_advice)?;
    Ok(LandlockAndSeccomp {
        landlock,
        notifier: SeccompNotifier::new(listener, bypass),
    })
}

impl LinuxBackend {
    pub fn new(is_sandbox: bool) -> HelperReply<Self> {
        process::set_child_subreaper(Some(process::getpid())).map_err(|error| error.to_string())?;
        let bypass = SeccompBypassKey::new().map_err(|error| error.to_string())?;
        Ok(Self {
            bypass,
            confinement: is_sandbox.then(|| confine(bypass)).transpose()?,
            ruleset: None,
            pidfd: None,
            proc_folder: None,
        })
    }

    /// Sets up the streams, the process group and Landlock in the forked child, before `exec`.
    fn enter(&self, plan: &SpawnPlan) -> io::Result<()> {
        // The user changes first, because a change of user clears PR_SET_PDEATHSIG.
        plan.become_user()?;
        let die_with_helper = [libc::PR_SET_PDEATHSIG, Signal::KILL.as_raw(), 0];
        // SAFETY: these calls take only numbers.
        unsafe {
            for (target, file) in plan.stdio.iter().enumerate() {
                (self.bypass).call(libc::SYS_dup3, [file.as_raw_fd() as usize, target, 0])?;
            }
            self.bypass.call(libc::SYS_setpgid, [0; 3])?;
            (self.bypass).call(libc::SYS_prctl, die_with_helper.map(|n| n as usize))?;
        }
        self.ruleset.map_or(Ok(()), landlock::enter)
    }
}

impl Backend for LinuxBackend {
    fn prepare(&mut self, job: &SandboxJob, work: &Path) -> io::Result<()> {
        if let Some(confinement) = &mut self.confinement {
            self.ruleset = Some(confinement.landlock.ruleset(&job.access, work)?);
            confinement.notifier.begin_run(job.ignores_metadata_changes);
        }
        Ok(())
    }

    fn start(&mut self, plan: &SpawnPlan) -> io::Result<Pid> {
        (self.pidfd, self.proc_folder) = (None, None);
        // Sharing the helper's memory, as `vfork` does, would be quicker, but the program's peak
        // memory would then include all of the helper's memory. With a copy, it includes only the
        // few pages that the helper has written.
        let flags = (libc::CLONE_VFORK | libc::SIGCHLD) as usize;
        // SAFETY: this is a `fork` of a process with one thread.
        let fork = || unsafe { self.bypass.call(libc::SYS_clone, [flags, 0, 0]) }.map(|n| n as i32);
        let pid = plan.start(fork, || self.enter(plan))?;
        // SAFETY: the call takes only numbers, and returns a new descriptor that nothing else owns.
        self.pidfd = Some(unsafe {
            let arguments = [pid.as_raw_pid() as usize, 0, 0];
            OwnedFd::from_raw_fd(self.bypass.call(libc::SYS_pidfd_open, arguments)? as RawFd)
        });
        let folder = format!("/proc/{}", pid.as_raw_pid());
        self.proc_folder =
            rustix::fs::open(folder, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok();
        Ok(pid)
    }

    fn exit_fd(&self) -> Option<BorrowedFd<'_>> {
        self.pidfd.as_ref().map(AsFd::as_fd)
    }

    fn take_exit_event(&mut self) -> bool {
        true
    }

    fn notification_fd(&self) -> Option<BorrowedFd<'_>> {
        Some(self.confinement.as_ref()?.notifier.as_fd())
    }

    fn handle_syscall(&mut self, group: Pid, work: &Path) -> Option<StopReason> {
        self.confinement
            .as_mut()?
            .notifier
            .handle_syscall(group, work)
    }

    fn syscall_log(&self) -> Option<&SyscallLog> {
        Some(&self.confinement.as_ref()?.notifier.syscall_log)
    }

    /// One signal kills the whole process group. A program outside the sandbox can move processes
    /// out of the group. Each call kills one more generation of those processes, because the helper
    /// adopts them when their parents die.
    fn kill(&self, group: Option<Pid>, has_children: bool) -> bool {
        if has_children {
            let children = tree::children(process::getpid().as_raw_pid());
            let group = group.map(|group| -group.as_raw_pid());
            for target in group.into_iter().chain(children) {
                let arguments = [target as usize, libc::SIGKILL as usize, 0];
                // SAFETY: the call takes only numbers. They identify the helper's own unreaped
                // children, or the process group of those children.
                let _ = unsafe { self.bypass.call(libc::SYS_kill, arguments) };
            }
        }
        has_children
    }
}
