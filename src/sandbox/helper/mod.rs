//! The helper process: it starts the programs that the harness asks for, one at a time.

mod clock;
mod gatekeeper;
mod landlock;
mod meter;
mod seccomp;
mod spawn;
mod supervise;
mod syscalls;

use super::channel::{Channel, Reply, Request};
use super::work_folder;
use gatekeeper::Gatekeeper;
use landlock::Landlock;
use rustix::process;
use rustix::thread::{CapabilitySet, CapabilitySets};
use seccomp::Pass;
use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use supervise::{Confinement, Helper};

pub use landlock::abi as landlock_abi;

/// The hidden first argument that makes this binary a helper.
pub const COMMAND: &str = "--internal-helper";
pub(super) const ISOLATED: &str = "isolated";

/// Serves the harness, whose socket is standard input, until it says to quit or disappears.
pub fn serve(mut arguments: impl Iterator<Item = OsString>) -> io::Result<()> {
    let work = PathBuf::from(arguments.next().ok_or(io::ErrorKind::InvalidInput)?);
    let isolated = arguments.next().is_some_and(|mode| mode == ISOLATED);
    shed_inheritance()?;
    let channel = Channel(UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?));
    let pass = Pass::new()?;
    let confinement = prepare(isolated, pass);
    let greeting: Reply<()> = confinement.as_ref().map(|_| ()).map_err(String::clone);
    channel.send(&greeting, &[])?;
    let mut helper = Helper {
        channel,
        work,
        pass,
        confinement: confinement.map_err(io::Error::other)?,
    };
    helper.take_requests().inspect_err(|_| {
        // The harness was killed, so its temporary files are ours to remove.
        let _ = work_folder::remove(&helper.work);
        let _ = helper.work.parent().map(std::fs::remove_dir_all);
    })
}

impl Helper {
    fn take_requests(&mut self) -> io::Result<()> {
        loop {
            match self.channel.receive::<Request>()? {
                (Request::Run(job, peers), files) => {
                    let stdio = <[OwnedFd; 3]>::try_from(files)
                        .map_err(|_| io::Error::other("too many open files"));
                    let outcome = stdio.and_then(|stdio| self.supervise(&job, peers, stdio));
                    let reply = outcome.map_err(|error| error.to_string());
                    self.channel.send(&reply, &[])?;
                }
                // It has already ended the run that it was meant for.
                (Request::Cancel, _) => {}
                (Request::Quit, _) => return Ok(()),
            }
        }
    }
}

/// Leaves behind the descriptors, terminal and signal settings of whoever started minejudge.
fn shed_inheritance() -> io::Result<()> {
    extern "C" fn carry_on(_: i32) {}
    // SAFETY: this process has one thread and owns no descriptor above 2 yet. The handler does
    // nothing, and `exec` turns it back into the default for the programs.
    unsafe {
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0);
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            libc::signal(signal, carry_on as *const () as libc::sighandler_t);
        }
    }
    process::setsid()?;
    Ok(process::set_child_subreaper(Some(process::getpid()))?)
}

fn prepare(isolated: bool, pass: Pass) -> Reply<Option<Confinement>> {
    if !Path::new("/proc/thread-self/children").exists() {
        return Err("/proc does not list children (the kernel lacks CONFIG_PROC_CHILDREN)".into());
    }
    if !isolated {
        return Ok(None);
    }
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
    process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    let listener = seccomp::install(pass, landlock.guards_truncation())
        .map_err(|error| format!("a seccomp filter cannot be installed: {error}"))?;
    Ok(Some(Confinement {
        landlock,
        gatekeeper: Gatekeeper::new(listener, pass),
    }))
}
