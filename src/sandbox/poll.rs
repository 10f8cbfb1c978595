//! Waits until one of several descriptors is ready.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::time::Duration;

/// A descriptor to wait on. `None` is never ready.
pub enum PollEntry<'a> {
    Read(Option<BorrowedFd<'a>>),
    Write(Option<BorrowedFd<'a>>),
}

impl<'a> PollEntry<'a> {
    pub fn read(file: Option<&'a impl AsFd>) -> Self {
        Self::Read(file.map(AsFd::as_fd))
    }
}

/// Waits, and returns which descriptors are ready or closed. If a signal interrupts the wait, no
/// descriptor is reported as ready.
pub fn wait<const N: usize>(
    poll_entries: [PollEntry; N],
    timeout: Option<Duration>,
) -> io::Result<[bool; N]> {
    let mut polled = poll_entries.map(|watch| {
        let (file, events) = match watch {
            PollEntry::Read(file) => (file, libc::POLLIN),
            PollEntry::Write(file) => (file, libc::POLLOUT),
        };
        let fd = file.map_or(-1, |file| file.as_raw_fd());
        libc::pollfd {
            fd,
            events,
            revents: 0,
        }
    });
    let millis = timeout.map_or(-1, |t| t.as_micros().div_ceil(1000) as i32);
    // SAFETY: `polled` holds N entries, and the descriptors are borrowed for this call.
    match super::errno::check(unsafe { libc::poll(polled.as_mut_ptr(), N as _, millis) }) {
        Err(error) if error.kind() != io::ErrorKind::Interrupted => Err(error),
        _ => Ok(polled.map(|entry| entry.revents != 0)),
    }
}
