//! The bar at the top of every page for somebody who has signed in.

use crate::server::access::Viewer;
use crate::server::error::{HttpError, Result};
use crate::server::request::Request;
use crate::server::state::ServerState;
use crate::server_data::{Account, Time};
use askama::Template;
use axum::response::{Html, IntoResponse, Response};

pub struct PageLayout {
    pub site_title: String,
    pub account: Account,
    pub now: Time,
    pub has_scoreboard: bool,
    /// The number of new answers for a student, or of unanswered questions for staff.
    pub question_count: u64,
    path: String,
}

impl PageLayout {
    pub fn new(request: &Request, viewer: &Viewer, state: &ServerState) -> Result<Self> {
        let is_new =
            |time: Option<Time>| time.is_some_and(|time| time > viewer.account.answers_read_at);
        let title = &state.rules.settings.title;
        Ok(Self {
            site_title: if title.is_empty() {
                "minejudge".into()
            } else {
                title.clone()
            },
            account: viewer.account.clone(),
            now: viewer.now,
            has_scoreboard: viewer.has_scoreboard(state),
            question_count: match viewer.is_staff() {
                true => state.database.unanswered_count()?,
                false => viewer
                    .questions(state)?
                    .iter()
                    .filter(|question| is_new(question.answer_time))
                    .count() as u64,
            },
            path: request.path.clone(),
        })
    }

    /// Returns the value of `aria-current` for a link to `path`. A path that ends with a slash stands for
    /// all the pages under it.
    pub fn current(&self, path: &str) -> &'static str {
        if self.path == path || path.len() > 1 && path.ends_with('/') && self.path.starts_with(path)
        {
            "page"
        } else {
            "false"
        }
    }
}

pub fn render(page: &impl Template) -> Result<Response> {
    Ok(Html(page.render().map_err(HttpError::internal)?).into_response())
}
