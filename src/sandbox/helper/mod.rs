//! The sandbox helper process. It runs the programs that the harness (the main minejudge process)
//! asks for, one at a time.

mod backend;
mod clock;
#[cfg(target_os = "linux")]
mod linux;
mod monitor;
mod portable;
mod run_as;
mod spawn;
mod supervise;

use super::channel::{HelperReply, HelperRequest, HelperSocket};
use super::{Isolation, SupervisorKind, work_folder};
use backend::Backend;
use portable::PortableBackend;
use run_as::RunAsUser;
use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use supervise::HelperServer;

#[cfg(target_os = "linux")]
pub use linux::landlock_abi;

/// The hidden first argument that makes this binary run as a sandbox helper process.
pub const COMMAND: &str = "--internal-helper";

/// Serves the harness until it sends `Quit` or dies. Standard input is the socket to the harness.
pub fn serve(mut arguments: impl Iterator<Item = OsString>) -> io::Result<()> {
    let work = PathBuf::from(arguments.next().ok_or(io::ErrorKind::InvalidInput)?);
    reset_inherited_state()?;
    #[cfg(target_os = "linux")]
    linux::disable_address_randomisation();
    let channel = HelperSocket(UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?));
    let (isolation, _) = channel.receive::<Isolation>()?;
    let backend = backend(isolation);
    let run_as = (isolation.account()).map(|account| RunAsUser::new(account, &work));
    let ready: HelperReply<()> = backend.as_ref().map(|_| ()).map_err(String::clone);
    channel.send(&ready, &[])?;
    let mut helper = HelperServer {
        must_quit: false,
        channel,
        run_as,
        work,
        isolation,
        backend: backend.map_err(io::Error::other)?,
    };
    helper.handle_requests().inspect_err(|_| {
        // The harness was killed, so the helper removes its temporary files.
        let _ = work_folder::remove(&helper.work);
        let _ = helper.work.parent().map(std::fs::remove_dir_all);
    })
}

impl HelperServer {
    fn handle_requests(&mut self) -> io::Result<()> {
        loop {
            match self.channel.receive::<HelperRequest>()? {
                (HelperRequest::Run(job, peers), files) => {
                    let stdio = <[OwnedFd; 3]>::try_from(files)
                        .map_err(|_| io::Error::other("too many open files"));
                    let outcome = stdio.and_then(|stdio| self.supervise(&job, peers, stdio));
                    let reply = outcome.map_err(|error| error.to_string());
                    self.channel.send(&reply, &[])?;
                    if self.must_quit {
                        return Ok(());
                    }
                }
                // The run that this request was meant for has already ended.
                (HelperRequest::Cancel | HelperRequest::NextStep { .. }, _) => {}
                (HelperRequest::Quit, _) => return Ok(()),
            }
        }
    }
}

/// Drops the descriptors, terminal and signal settings inherited from whoever started minejudge.
fn reset_inherited_state() -> io::Result<()> {
    extern "C" fn empty_handler(_: i32) {}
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
            libc::signal(signal, empty_handler as *const () as libc::sighandler_t);
        }
    }
    Ok(rustix::process::setsid().map(drop)?)
}

fn backend(isolation: Isolation) -> HelperReply<Box<dyn Backend>> {
    if isolation.is_confined() {
        rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    }
    let is_sandbox = isolation == Isolation::Isolated;
    match SupervisorKind::chosen() {
        #[cfg(target_os = "linux")]
        SupervisorKind::Linux => Ok(Box::new(linux::LinuxBackend::new(is_sandbox)?)),
        SupervisorKind::Portable if is_sandbox => {
            Err(SupervisorKind::fallback_reason().unwrap_or_default().into())
        }
        SupervisorKind::Portable => {
            Ok(Box::new(PortableBackend::new().map_err(|e| e.to_string())?))
        }
    }
}

/// Returns why the sandbox is unavailable. A kernel that is too old for `SupervisorKind::Linux`
/// also lacks Landlock. The missing Landlock is then reported, because it helps the user more than
/// `fallback_reason` does.
pub(super) fn why_no_sandbox(fallback_reason: &str) -> String {
    #[cfg(target_os = "linux")]
    if let Err(reason) = landlock_abi() {
        return reason;
    }
    fallback_reason.into()
}
