//! The seam: all that differs between systems in starting, watching and confining a program.

use super::spawn::Plan;
use crate::sandbox::{Job, StopReason};
use rustix::process::Pid;
use std::io;
use std::os::fd::BorrowedFd;
use std::path::Path;

pub trait Backend {
    /// Once for each run, before `start`.
    fn prepare(&mut self, _job: &Job, _work: &Path) -> io::Result<()> {
        Ok(())
    }

    /// Starts the program as the leader of a new process group.
    fn start(&mut self, plan: &Plan) -> io::Result<Pid>;

    /// It becomes readable when the first process may have ended.
    fn alarm(&self) -> Option<BorrowedFd<'_>>;

    /// Takes the alarm, and says whether it proves that the first process has ended.
    fn take_alarm(&mut self) -> bool;

    /// It becomes readable when a system call waits for `answer`.
    fn questions(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    /// Answers one waiting call, or says why the run must end.
    fn answer(&mut self, _group: Pid, _work: &Path) -> Option<StopReason> {
        None
    }

    /// Known only of a program in the sandbox.
    fn conduct(&self) -> Option<&Conduct> {
        None
    }

    /// Sends SIGKILL to the group and to what has left it, and says whether anything may be left
    /// to wait for.
    fn kill(&self, group: Option<Pid>, has_children: bool) -> bool;
}

/// What a program was seen to do.
#[derive(Clone, Default)]
pub struct Conduct {
    pub forked: bool,
    /// A bit for each signal that it sent, or arranged to be sent.
    signals: u64,
    pub closed_calls: Vec<i32>,
}

impl Conduct {
    pub fn sent_any(&self, signals: &[i32]) -> bool {
        signals.iter().any(|signal| self.signals >> signal & 1 == 1)
    }

    #[cfg(target_os = "linux")]
    pub fn note_every_signal(&mut self) {
        self.signals = u64::MAX;
    }

    #[cfg(target_os = "linux")]
    pub fn note_signal(&mut self, signal: u64) {
        self.signals |= 1u64.checked_shl(signal as u32).unwrap_or(0);
    }
}
