//! Accepts connections on the loopback addresses, and answers one request on each.

use super::folder::{ProblemSaver, SavedProblem};
use super::request::{HttpError, MAX_BODY, read_body};
use crate::model::Fault;
use crate::sandbox::CancelToken;
use crate::session::{Error, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

const MAX_CONNECTIONS: usize = 32;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// How often the server checks for Ctrl-C while it waits.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// A connection whose reads fail after a deadline, even if bytes continue to arrive slowly.
struct DeadlineStream<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
    cancel: &'a CancelToken,
}

impl Read for DeadlineStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use io::ErrorKind::{Interrupted, TimedOut, WouldBlock};
        while Instant::now() < self.deadline && !self.cancel.is_cancelled() {
            match self.stream.read(buffer) {
                Err(error) if matches!(error.kind(), WouldBlock | Interrupted) => {}
                read => return read,
            }
        }
        Err(TimedOut.into())
    }
}

impl Write for DeadlineStream<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The listening sockets of `listen`.
pub struct CompanionServer {
    listeners: Vec<TcpListener>,
    pub port: u16,
}

/// A callback that is called for each request, with the saved problem or the reason why the request
/// was rejected.
type Notify<'a> = &'a (dyn Fn(Result<SavedProblem, String>) + Sync);

fn respond(
    stream: &TcpStream,
    destination: &ProblemSaver,
    cancel: &CancelToken,
    notify: Notify,
) -> io::Result<()> {
    stream.set_read_timeout(Some(POLL_INTERVAL))?;
    stream.set_write_timeout(Some(POLL_INTERVAL))?;
    let mut timed = DeadlineStream {
        stream,
        deadline: Instant::now() + REQUEST_TIMEOUT,
        cancel,
    };
    let Some(body) = read_body(&mut timed).transpose() else {
        return Ok(());
    };
    let (status, text) = match body.and_then(|body| destination.receive(&body)) {
        Ok(received) => {
            notify(Ok(received));
            ("200 OK", String::new())
        }
        Err(HttpError { status, reason }) => {
            notify(Err(reason.clone()));
            (status, reason + "\n")
        }
    };
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\n\
         X-Content-Type-Options: nosniff\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{text}",
        text.len()
    );
    timed.write_all(response.as_bytes())?;
    // Closing with unread bytes would reset the connection, and the client would lose the response.
    stream.shutdown(Shutdown::Write)?;
    timed.deadline = Instant::now() + Duration::from_secs(1);
    io::copy(&mut timed.take(4 * MAX_BODY.0), &mut io::sink()).map(drop)
}

impl CompanionServer {
    /// Listens on `port`. Port 0 means any free port.
    pub fn bind(port: u16) -> Result<Self> {
        let cannot = |error: io::Error| {
            let advice = match error.kind() {
                io::ErrorKind::AddrInUse => {
                    "; stop the program that has it, or take another with --port: the extension \
                     also sends to 1327, 4244, 6174, 10042, 10045 and 27121"
                }
                _ => "",
            };
            Error::Usage(format!("cannot listen on port {port}: {error}{advice}"))
        };
        let mut listeners = vec![TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(cannot)?];
        let taken = listeners[0].local_addr().map_err(cannot)?.port();
        // A browser tries IPv6 first for `localhost`, but the machine may not have IPv6.
        match TcpListener::bind((Ipv6Addr::LOCALHOST, taken)) {
            Err(error) if error.kind() == io::ErrorKind::AddrInUse && port != 0 => {
                return Err(cannot(error));
            }
            second => listeners.extend(second),
        }
        for listener in &listeners {
            listener.set_nonblocking(true).map_err(cannot)?;
        }
        Ok(Self {
            listeners,
            port: taken,
        })
    }

    /// Serves requests until cancelled. Each connection has its own thread, so an idle connection
    /// does not block the others.
    pub fn serve(&self, destination: &ProblemSaver, cancel: &CancelToken, notify: Notify) -> Error {
        let open = &AtomicUsize::new(0);
        let pause = Timespec::try_from(POLL_INTERVAL).unwrap_or_default();
        std::thread::scope(|scope| {
            while !cancel.is_cancelled() {
                if open.load(Ordering::SeqCst) >= MAX_CONNECTIONS {
                    std::thread::sleep(POLL_INTERVAL);
                    continue;
                }
                let waits = self.listeners.iter().map(|l| PollFd::new(l, PollFlags::IN));
                let _ = poll(&mut waits.collect::<Vec<_>>(), Some(&pause));
                for (stream, _) in self.listeners.iter().flat_map(TcpListener::accept) {
                    open.fetch_add(1, Ordering::SeqCst);
                    let started = std::thread::Builder::new().spawn_scoped(scope, move || {
                        // The extension does not wait for the response, so errors are ignored.
                        let _ = respond(&stream, destination, cancel, notify);
                        open.fetch_sub(1, Ordering::SeqCst);
                    });
                    if let Err(error) = started {
                        open.fetch_sub(1, Ordering::SeqCst);
                        notify(Err(format!("cannot start a thread: {error}")));
                    }
                }
            }
        });
        Fault::Cancelled.into()
    }
}
