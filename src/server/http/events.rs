//! The stream of server-sent events, through which an open page learns that it should update itself.

use super::sign_in::Credential;
use super::site::HttpContext;
use crate::server::changes::ChangeTopic;
use crate::server_data::{Account, Time};
use axum::body::Body;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, future::select_all, stream};
use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{OwnedSemaphorePermit, watch};

/// Something is sent at least this often, so that a proxy keeps the connection and a lost client is noticed.
const KEEP_ALIVE: Duration = Duration::from_secs(20);
/// The least time between two updates of one page.
const MIN_PAUSE: Duration = Duration::from_millis(200);
/// Each open scoreboard makes all of them wait this much longer, so that they never slow down judging.
const PAUSE_PER_SCOREBOARD: Duration = Duration::from_millis(30);
const CHANGE: &str = "data: change\n\n";

pub struct EventStream {
    pub site: Arc<HttpContext>,
    pub credential: Arc<Credential>,
    pub client: IpAddr,
    pub is_for_scoreboard: bool,
    /// Counts the stream as one of the account's open requests.
    pub _permit: OwnedSemaphorePermit,
}

impl EventStream {
    /// Waits for the next thing to send. Returns `None` once the person is no longer signed in.
    async fn next(&self, topics: &mut [watch::Receiver<Time>]) -> Option<&'static str> {
        let scoreboards = if self.is_for_scoreboard {
            self.site
                .server
                .changes
                .watcher_count(ChangeTopic::Scoreboard)
        } else {
            0
        };
        let any_change = select_all(topics.iter_mut().map(|topic| Box::pin(topic.changed())));
        let has_changed = tokio::time::timeout(KEEP_ALIVE, any_change).await.is_ok();
        if self.is_for_scoreboard {
            tokio::time::sleep(
                (PAUSE_PER_SCOREBOARD * scoreboards as u32).mul_f64(0.5 + fastrand::f64()),
            )
            .await;
        }
        topics.iter_mut().for_each(watch::Receiver::mark_unchanged);
        let (credential, client) = (self.credential.clone(), self.client);
        self.site
            .blocking(move |site| credential.account(site, client))
            .await
            .ok()?;
        // A scoreboard may have changed during the pause.
        Some(if has_changed || self.is_for_scoreboard {
            CHANGE
        } else {
            ":\n\n"
        })
    }

    /// `rendered` is when the page was made. A change since then is sent at once.
    pub fn respond(self, account: &Account, rendered: Time) -> Response {
        let topics = [ChangeTopic::Everyone, ChangeTopic::Account(account.id)].into_iter();
        let topics = topics
            .chain(account.is_staff().then_some(ChangeTopic::Staff))
            .chain(self.is_for_scoreboard.then_some(ChangeTopic::Scoreboard));
        let topics = Vec::from_iter(topics.map(|topic| self.site.server.changes.watch(topic)));
        let first = if topics.iter().any(|topic| *topic.borrow() >= rendered) {
            CHANGE
        } else {
            ":\n\n"
        };
        let later = stream::unfold((self, topics), |(events, mut topics)| async move {
            tokio::time::sleep(MIN_PAUSE).await;
            Some((events.next(&mut topics).await?, (events, topics)))
        });
        let texts = stream::iter([first]).chain(later);
        let body = Body::from_stream(texts.map(Ok::<_, Infallible>));
        // The second header keeps nginx from holding the events back.
        (
            [
                (CONTENT_TYPE.as_str(), "text/event-stream"),
                ("x-accel-buffering", "no"),
            ],
            body,
        )
            .into_response()
    }
}
