//! The Linux supervisor: a pidfd, a subreaper and, for the sandbox, Landlock and seccomp.

mod gatekeeper;
mod landlock;
mod seccomp;
mod syscalls;

use super::backend::{Backend, Conduct};
use super::spawn::Plan;
use crate::sandbox::channel::Reply;
use crate::sandbox::{Job, StopReason, tree};
use gatekeeper::Gatekeeper;
use landlock::Landlock;
use rustix::fs::{Mode, OFlags};
use rustix::process::{self, Pid, Signal};
use rustix::thread::{CapabilitySet, CapabilitySets};
use seccomp::Pass;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::path::Path;

pub use landlock::abi as landlock_abi;

pub struct Linux {
    pass: Pass,
    confinement: Option<Confinement>,
    ruleset: Option<RawFd>,
    pidfd: Option<OwnedFd>,
    /// Landlock's rule for the program's folder in `/proc` holds only while the kernel keeps its
    /// entry cached.
    pinned: Option<OwnedFd>,
}

struct Confinement {
    landlock: Landlock,
    gatekeeper: Gatekeeper,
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

fn confine(pass: Pass) -> Reply<Confinement> {
    let landlock = Landlock::new()?;
    // Without capabilities, and unable to regain them, root is bound like anyone else.
    let none = CapabilitySets {
        effective: CapabilitySet::empty(),
        permitted: CapabilitySet::empty(),
        inheritable: CapabilitySet::empty(),
    };
    rustix::thread::set_no_new_privs(true)
        .and_then(|()| rustix::thread::set_capabilities(None, none))
        .map_err(|error| format!("privileges cannot be dropped: {error}"))?;
    let listener = seccomp::install(pass, landlock.guards_truncation()).map_err(seccomp_advice)?;
    Ok(Confinement {
        landlock,
        gatekeeper: Gatekeeper::new(listener, pass),
    })
}

impl Linux {
    pub fn new(is_sandbox: bool) -> Reply<Self> {
        process::set_child_subreaper(Some(process::getpid())).map_err(|error| error.to_string())?;
        let pass = Pass::new().map_err(|error| error.to_string())?;
        Ok(Self {
            pass,
            confinement: is_sandbox.then(|| confine(pass)).transpose()?,
            ruleset: None,
            pidfd: None,
            pinned: None,
        })
    }

    /// In the child, before it becomes the program.
    fn enter(&self, plan: &Plan) -> io::Result<()> {
        // A change of user would undo the request to die with the helper.
        plan.become_user()?;
        let die_with_helper = [libc::PR_SET_PDEATHSIG, Signal::KILL.as_raw(), 0];
        // SAFETY: these calls take only numbers.
        unsafe {
            for (target, file) in plan.stdio.iter().enumerate() {
                (self.pass).call(libc::SYS_dup3, [file.as_raw_fd() as usize, target, 0])?;
            }
            self.pass.call(libc::SYS_setpgid, [0; 3])?;
            (self.pass).call(libc::SYS_prctl, die_with_helper.map(|n| n as usize))?;
        }
        self.ruleset.map_or(Ok(()), landlock::enter)
    }
}

impl Backend for Linux {
    fn prepare(&mut self, job: &Job, work: &Path) -> io::Result<()> {
        if let Some(confinement) = &mut self.confinement {
            self.ruleset = Some(confinement.landlock.ruleset(&job.access, work)?);
            confinement.gatekeeper.begin_run();
        }
        Ok(())
    }

    fn start(&mut self, plan: &Plan) -> io::Result<Pid> {
        (self.pidfd, self.pinned) = (None, None);
        // Sharing our memory, as `vfork` does, would be quicker, but the program's peak would then
        // start from all of ours. A copy holds only the few pages that we have written.
        let flags = (libc::CLONE_VFORK | libc::SIGCHLD) as usize;
        // SAFETY: this is a `fork` of a process with one thread.
        let fork = || unsafe { self.pass.call(libc::SYS_clone, [flags, 0, 0]) }.map(|n| n as i32);
        let pid = plan.start(fork, || self.enter(plan))?;
        // SAFETY: the call takes only numbers, and returns a new descriptor that nothing else owns.
        self.pidfd = Some(unsafe {
            let arguments = [pid.as_raw_pid() as usize, 0, 0];
            OwnedFd::from_raw_fd(self.pass.call(libc::SYS_pidfd_open, arguments)? as RawFd)
        });
        let folder = format!("/proc/{}", pid.as_raw_pid());
        self.pinned = rustix::fs::open(folder, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok();
        Ok(pid)
    }

    fn alarm(&self) -> Option<BorrowedFd<'_>> {
        self.pidfd.as_ref().map(AsFd::as_fd)
    }

    fn take_alarm(&mut self) -> bool {
        true
    }

    fn questions(&self) -> Option<BorrowedFd<'_>> {
        Some(self.confinement.as_ref()?.gatekeeper.as_fd())
    }

    fn answer(&mut self, group: Pid, work: &Path) -> Option<StopReason> {
        self.confinement.as_mut()?.gatekeeper.answer(group, work)
    }

    fn conduct(&self) -> Option<&Conduct> {
        Some(&self.confinement.as_ref()?.gatekeeper.conduct)
    }

    /// The group dies at one stroke. What a trusted program moved out of it dies level by level.
    fn kill(&self, group: Option<Pid>, has_children: bool) -> bool {
        if has_children {
            let children = tree::children(process::getpid().as_raw_pid());
            let group = group.map(|group| -group.as_raw_pid());
            for target in group.into_iter().chain(children) {
                let arguments = [target as usize, libc::SIGKILL as usize, 0];
                // SAFETY: the call takes only numbers: our own unreaped children, or their group.
                let _ = unsafe { self.pass.call(libc::SYS_kill, arguments) };
            }
        }
        has_children
    }
}
