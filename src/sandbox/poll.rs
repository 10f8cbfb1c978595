//! Waits for the first of several descriptors.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::time::Duration;

/// A descriptor to wait on. `None` is never ready.
pub enum Watch<'a> {
    Read(Option<BorrowedFd<'a>>),
    Write(Option<BorrowedFd<'a>>),
}

impl<'a> Watch<'a> {
    pub fn read(file: Option<&'a impl AsFd>) -> Self {
        Self::Read(file.map(AsFd::as_fd))
    }
}

/// Which of the descriptors are ready or closed. A signal ends the wait with none.
pub fn wait<const N: usize>(
    watches: [Watch; N],
    timeout: Option<Duration>,
) -> io::Result<[bool; N]> {
    let mut polled = watches.map(|watch| {
        let (file, events) = match watch {
            Watch::Read(file) => (file, libc::POLLIN),
            Watch::Write(file) => (file, libc::POLLOUT),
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
    if unsafe { libc::poll(polled.as_mut_ptr(), N as libc::nfds_t, millis) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(polled.map(|entry| entry.revents != 0))
}
