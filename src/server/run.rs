//! Runs the server's threads until Ctrl-C.

use super::judging::{RemoteJobs, judge_here};
use super::start::{ServeOptions, start};
use super::state::Server;
use super::{fixes, http, routes};
use crate::engine::Priority;
use crate::model::Fault;
use crate::server_data::DataDirectory;
use crate::session::{Error, Result, Session};
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// This many accounts' submissions share each worker. So a quick one does not wait until somebody's slow
/// one has ended, and yet a crowd's submissions are finished one after another and not all at the end.
const SUBMISSIONS_PER_WORKER: usize = 4;
const RETRY_CHECK_INTERVAL: Duration = Duration::from_millis(200);

fn start_retries(server: &Server) {
    while !server.session.engine.cancel.is_cancelled() {
        if server.lock().waiting.start_retries(Instant::now()) {
            server.work_arrived.notify_all();
        }
        std::thread::sleep(RETRY_CHECK_INTERVAL);
    }
}

/// Serves until the session is cancelled. `on_ready` is called once requests are taken.
pub fn serve(
    session: &Session,
    options: &ServeOptions,
    on_ready: impl FnOnce(SocketAddr),
) -> Result<()> {
    let (directory, _lock) = DataDirectory::open_locked(&options.data)?;
    let cannot_listen = |error| {
        Error::Usage(format!(
            "--listen: cannot listen on {}: {error}; write an address and a free port, such as 0.0.0.0:8081",
            options.listen
        ))
    };
    let listener = TcpListener::bind(&options.listen).map_err(cannot_listen)?;
    let shared = Arc::new(start(session, directory, options)?);
    let (server, engine) = (&*shared, &shared.session.engine);
    on_ready(listener.local_addr()?);
    std::thread::scope(|scope| {
        scope.spawn(|| start_retries(server));
        scope.spawn(|| fixes::serve_requests(server));
        if let Some(queue) = &server.session.queue {
            scope.spawn(|| queue.judge_from(&mut RemoteJobs::new(server), engine));
        } else {
            for (priority, count) in [
                (Priority::Normal, SUBMISSIONS_PER_WORKER),
                (Priority::Low, 1),
            ] {
                (0..count * engine.workers())
                    .for_each(|_| drop(scope.spawn(move || judge_here(server, priority))));
            }
        }
        let ended = http::listen(
            listener,
            shared.clone(),
            routes::ROUTES,
            options.public_url.clone(),
        );
        engine.cancel.cancel();
        ended.map_err(|error| Fault::Machine(format!("cannot take connections: {error}")).into())
    })
}
