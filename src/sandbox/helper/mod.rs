//! The helper process: it starts the programs that the harness asks for, one at a time.

mod backend;
mod clock;
#[cfg(target_os = "linux")]
mod linux;
mod meter;
mod portable;
mod spawn;
mod supervise;
mod tenant;

use super::channel::{Channel, Reply, Request};
use super::{Isolation, Supervisor, work_folder};
use backend::Backend;
use portable::Portable;
use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use supervise::Helper;
use tenant::Tenant;

#[cfg(target_os = "linux")]
pub use linux::landlock_abi;

/// The hidden first argument that makes this binary a helper.
pub const COMMAND: &str = "--internal-helper";

/// Serves the harness, whose socket is standard input, until it says to quit or disappears.
pub fn serve(mut arguments: impl Iterator<Item = OsString>) -> io::Result<()> {
    let work = PathBuf::from(arguments.next().ok_or(io::ErrorKind::InvalidInput)?);
    shed_inheritance()?;
    let channel = Channel(UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?));
    let (isolation, _) = channel.receive::<Isolation>()?;
    let backend = backend(isolation);
    let tenant = (isolation.account()).map(|account| Tenant::new(account, &work));
    let greeting: Reply<()> = backend.as_ref().map(|_| ()).map_err(String::clone);
    channel.send(&greeting, &[])?;
    let mut helper = Helper {
        channel,
        tenant,
        work,
        isolation,
        backend: backend.map_err(io::Error::other)?,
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
    let folder = match cfg!(target_os = "linux") {
        true => "/proc/self/fd",
        false => "/dev/fd",
    };
    let names = std::fs::read_dir(folder)?.flatten();
    let open: Vec<i32> =
        (names.filter_map(|entry| entry.file_name().to_str()?.parse().ok())).collect();
    // SAFETY: this process has one thread and owns no descriptor above 2 yet. The handler does
    // nothing, and `exec` turns it back into the default for the programs.
    unsafe {
        for file in open.into_iter().filter(|&file| file > 2) {
            libc::close(file);
        }
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGPIPE] {
            libc::signal(signal, carry_on as *const () as libc::sighandler_t);
        }
    }
    Ok(rustix::process::setsid().map(drop)?)
}

fn backend(isolation: Isolation) -> Reply<Box<dyn Backend>> {
    if isolation.is_confined() {
        rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    }
    let is_sandbox = isolation == Isolation::Isolated;
    match Supervisor::chosen() {
        #[cfg(target_os = "linux")]
        Supervisor::Linux => Ok(Box::new(linux::Linux::new(is_sandbox)?)),
        Supervisor::Portable if is_sandbox => {
            Err(Supervisor::obstacle().unwrap_or_default().into())
        }
        Supervisor::Portable => Ok(Box::new(
            Portable::new().map_err(|error| error.to_string())?,
        )),
    }
}

/// A kernel that is too old for the Linux supervisor lacks Landlock too, which is the more use to know.
pub(super) fn why_no_sandbox(obstacle: &str) -> String {
    #[cfg(target_os = "linux")]
    if let Err(reason) = landlock_abi() {
        return reason;
    }
    obstacle.into()
}
