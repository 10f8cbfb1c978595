//! Accepts connections, within limits on their number and on how slow they may be.

use super::address::PublicUrl;
use super::dispatch::{PeerAddress, router};
use super::site::HttpContext;
use crate::mutex::lock;
use crate::server::limits::{HEADER_TIME, MAX_CONNECTIONS};
use crate::server::request::Route;
use crate::server::state::Server;
use axum::Router;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rustix::process::{Resource, getrlimit, setrlimit};
use std::collections::HashMap;
use std::io;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};

const STOP_CHECK_INTERVAL: Duration = Duration::from_millis(100);
/// The file descriptors that are kept for judging and for the database.
const RESERVED_DESCRIPTORS: u64 = 1024;
const MAX_HEADER_BYTES: usize = 64 << 10;
const HANDLER_THREADS: usize = 16;
/// A whole lab may connect in the same second.
const ACCEPT_BACKLOG: i32 = 4096;

/// Counts the open connections, in all and for each address.
struct ConnectionCounter {
    max: u64,
    max_per_address: u64,
    open: Mutex<(u64, HashMap<IpAddr, u64>)>,
}

/// Counts as one open connection until it is dropped.
struct ConnectionPermit(Arc<ConnectionCounter>, IpAddr);

impl ConnectionCounter {
    fn new(is_behind_proxy: bool) -> Self {
        let mut files = getrlimit(Resource::Nofile);
        let wanted = files
            .maximum
            .unwrap_or(u64::MAX)
            .min(MAX_CONNECTIONS + RESERVED_DESCRIPTORS);
        files.current = files.current.map(|now| now.max(wanted));
        let _ = setrlimit(Resource::Nofile, files);
        let files = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
        let max = files
            .saturating_sub(RESERVED_DESCRIPTORS)
            .max(files / 4)
            .min(MAX_CONNECTIONS);
        // A whole lab may share one address, but even then some connections are left for the others.
        Self {
            max,
            max_per_address: if is_behind_proxy { max } else { max * 3 / 4 },
            open: Mutex::default(),
        }
    }

    fn admit(self: &Arc<Self>, address: IpAddr) -> Option<ConnectionPermit> {
        let (total, by_address) = &mut *lock(&self.open);
        if *total >= self.max
            || by_address
                .get(&address)
                .is_some_and(|&count| count >= self.max_per_address)
        {
            return None;
        }
        *total += 1;
        *by_address.entry(address).or_default() += 1;
        Some(ConnectionPermit(self.clone(), address))
    }
}

impl Drop for ConnectionPermit {
    fn drop(&mut self) {
        let (total, by_address) = &mut *lock(&self.0.open);
        *total -= 1;
        if *by_address
            .entry(self.1)
            .and_modify(|count| *count -= 1)
            .or_default()
            == 0
        {
            by_address.remove(&self.1);
        }
    }
}

async fn serve_connection(stream: TcpStream, permit: ConnectionPermit, router: Router) {
    let _ = stream.set_nodelay(true);
    // This closes the connection of a client that has taken no data for a minute.
    #[cfg(target_os = "linux")]
    let _ = rustix::net::sockopt::set_tcp_user_timeout(&stream, 60_000);
    let (router, peer) = (TowerToHyperService::new(router), PeerAddress(permit.1));
    let service = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(peer);
        router.call(request)
    });
    let mut builder = hyper::server::conn::http1::Builder::new();
    builder
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIME)
        .max_buf_size(MAX_HEADER_BYTES);
    if let Err(error) = builder
        .serve_connection(TokioIo::new(stream), service)
        .await
    {
        tracing::debug!(%error, "connection ended");
    }
}

/// Answers requests until the server's session is cancelled.
pub fn listen(
    listener: std::net::TcpListener,
    server: Arc<Server>,
    routes: &[Route],
    public_url: Option<PublicUrl>,
) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .max_blocking_threads(HANDLER_THREADS)
        .enable_all()
        .build()?;
    let (cancel, counter) = (
        server.session.engine.cancel.clone(),
        Arc::new(ConnectionCounter::new(public_url.is_some())),
    );
    let router = router(Arc::new(HttpContext::new(server, public_url)), routes);
    rustix::net::listen(&listener, ACCEPT_BACKLOG)?;
    listener.set_nonblocking(true)?;
    runtime.block_on(async {
        let listener = TcpListener::from_std(listener)?;
        while !cancel.is_cancelled() {
            match tokio::time::timeout(STOP_CHECK_INTERVAL, listener.accept()).await {
                Ok(Ok((stream, peer))) => {
                    drop(counter.admit(peer.ip()).map(|permit| {
                        tokio::spawn(serve_connection(stream, permit, router.clone()))
                    }))
                }
                // Such an error passes, as when the process has no file descriptor left.
                Ok(Err(_)) => tokio::time::sleep(STOP_CHECK_INTERVAL).await,
                Err(_) => {}
            }
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_address_cannot_take_every_connection() {
        let counter = Arc::new(ConnectionCounter {
            max: 3,
            max_per_address: 2,
            open: Mutex::default(),
        });
        let admit = |last: u8| counter.admit(IpAddr::from([127, 0, 0, last]));
        let permits = [1, 1, 1, 2, 3].map(admit);
        assert_eq!(
            permits.each_ref().map(Option::is_some),
            [true, true, false, true, false]
        );
        drop(permits);
        assert_eq!(*lock(&counter.open), (0, HashMap::new()));
    }
}
