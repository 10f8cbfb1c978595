//! The socket between the harness (the main minejudge process) and a sandbox helper process. Its
//! messages can carry file descriptors.

use super::execution::MachineInterference;
use super::{Execution, SandboxJob};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

/// A message from the harness to a helper. The type parameter `J` lets the sender use a borrowed
/// job.
#[derive(Serialize, Deserialize)]
pub enum HelperRequest<J = Box<SandboxJob>> {
    /// Runs a job. The program's standard input, output and error are attached to the message.
    Run(J, AwaitedProcesses),
    /// Ends the running program's current step, and gives the next step these time limits.
    NextStep {
        cpu: Duration,
        wall: Duration,
    },
    Cancel,
    Quit,
}

/// The harness thread and the other process that a sleeping program may be waiting for.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct AwaitedProcesses {
    pub harness_thread: i32,
    /// In an interactive run, the PID of the helper that runs the other program (the interactor or
    /// the contestant's program).
    pub partner: Option<i32>,
}

/// A helper's reply: a value, or an error message.
pub type HelperReply<T> = Result<T, String>;

/// How a request to run a program ended.
#[derive(Serialize, Deserialize)]
pub enum RunOutcome {
    Finished(Execution),
    /// The reply to `NextStep`, with the time that the step took. The program is still running.
    StepEnded(Execution),
    Interference(MachineInterference),
    NotStarted {
        errno: i32,
    },
}

/// One end of the socket. Each message is a 4-byte length followed by data serialised with the
/// `postcard` crate.
pub struct HelperSocket(pub UnixStream);

impl HelperSocket {
    pub fn send(&self, message: &impl Serialize, files: &[BorrowedFd]) -> io::Result<()> {
        let mut bytes = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
        let length = bytes.len() as u32 - 4;
        bytes[..4].copy_from_slice(&length.to_ne_bytes());
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        if !files.is_empty() {
            attached.push(SendAncillaryMessage::ScmRights(files));
        }
        let mut rest = &bytes[..];
        while !rest.is_empty() {
            let parts = [IoSlice::new(rest)];
            let send = || sendmsg(&self.0, &parts, &mut attached, SendFlags::empty());
            rest = &rest[rustix::io::retry_on_intr(send)?..];
            attached.clear();
        }
        Ok(())
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut length = [0; 4];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut attached = RecvAncillaryBuffer::new(&mut space);
        let flags = RecvFlags::WAITALL;
        #[cfg(target_os = "linux")]
        let flags = flags | RecvFlags::CMSG_CLOEXEC;
        let parts = &mut [IoSliceMut::new(&mut length)];
        if rustix::io::retry_on_intr(|| recvmsg(&self.0, parts, &mut attached, flags))?.bytes < 4 {
            return Err(io::Error::other("the supervising process was killed"));
        }
        let mut files = Vec::new();
        for message in attached.drain() {
            if let RecvAncillaryMessage::ScmRights(received) = message {
                files.extend(received);
            }
        }
        #[cfg(not(target_os = "linux"))]
        for file in &files {
            rustix::io::fcntl_setfd(file, rustix::io::FdFlags::CLOEXEC)?;
        }
        let mut bytes = vec![0; u32::from_ne_bytes(length) as usize];
        (&self.0).read_exact(&mut bytes)?;
        let message = postcard::from_bytes(&bytes).map_err(io::Error::other)?;
        Ok((message, files))
    }
}

impl AsFd for HelperSocket {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
