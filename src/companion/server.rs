//! Accepts connections on the loopback addresses, and answers one request on each.

use super::folder::{Destination, Received};
use super::request::{MAX_BODY, Refusal, read_body};
use crate::model::Fault;
use crate::sandbox::CancelToken;
use crate::session::{Error, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

const MAX_CONNECTIONS: usize = 32;
const TIME_FOR_REQUEST: Duration = Duration::from_secs(10);
/// How soon a wait notices Ctrl-C.
const PAUSE: Duration = Duration::from_millis(100);

/// A connection that fails after a deadline, however slowly its bytes come.
struct Timed<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
    cancel: &'a CancelToken,
}

impl Read for Timed<'_> {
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

impl Write for Timed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Server {
    listeners: Vec<TcpListener>,
    pub port: u16,
}

/// What became of a request: a problem, or the reason for refusing it.
type Tell<'a> = &'a (dyn Fn(Result<Received, String>) + Sync);

fn answer(
    stream: &TcpStream,
    destination: &Destination,
    cancel: &CancelToken,
    tell: Tell,
) -> io::Result<()> {
    stream.set_read_timeout(Some(PAUSE))?;
    stream.set_write_timeout(Some(PAUSE))?;
    let mut timed = Timed {
        stream,
        deadline: Instant::now() + TIME_FOR_REQUEST,
        cancel,
    };
    let Some(body) = read_body(&mut timed).transpose() else {
        return Ok(());
    };
    let (status, text) = match body.and_then(|body| destination.receive(&body)) {
        Ok(received) => {
            tell(Ok(received));
            ("200 OK", String::new())
        }
        Err(Refusal { status, reason }) => {
            tell(Err(reason.clone()));
            (status, reason + "\n")
        }
    };
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\n\
         X-Content-Type-Options: nosniff\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{text}",
        text.len()
    );
    timed.write_all(response.as_bytes())?;
    // Closing on unread bytes would reset the connection, and lose the response.
    stream.shutdown(Shutdown::Write)?;
    timed.deadline = Instant::now() + Duration::from_secs(1);
    io::copy(&mut timed.take(4 * MAX_BODY.0), &mut io::sink()).map(drop)
}

impl Server {
    /// Port 0 takes any that is free.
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
        // A browser tries `localhost` at this address first. The machine may not have it.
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

    /// Until it is cancelled. Each connection has a thread, so that a silent one holds up no other.
    pub fn serve(&self, destination: &Destination, cancel: &CancelToken, tell: Tell) -> Error {
        let open = &AtomicUsize::new(0);
        let pause = Timespec::try_from(PAUSE).unwrap_or_default();
        std::thread::scope(|scope| {
            while !cancel.is_cancelled() {
                if open.load(Ordering::SeqCst) >= MAX_CONNECTIONS {
                    std::thread::sleep(PAUSE);
                    continue;
                }
                let waits = self.listeners.iter().map(|l| PollFd::new(l, PollFlags::IN));
                let _ = poll(&mut waits.collect::<Vec<_>>(), Some(&pause));
                for (stream, _) in self.listeners.iter().flat_map(TcpListener::accept) {
                    open.fetch_add(1, Ordering::SeqCst);
                    let started = std::thread::Builder::new().spawn_scoped(scope, move || {
                        // The extension does not wait for the response.
                        let _ = answer(&stream, destination, cancel, tell);
                        open.fetch_sub(1, Ordering::SeqCst);
                    });
                    if let Err(error) = started {
                        open.fetch_sub(1, Ordering::SeqCst);
                        tell(Err(format!("cannot start a thread: {error}")));
                    }
                }
            }
        });
        Fault::Cancelled.into()
    }
}
