//! The scoreboard's page.

use super::layout::{PageLayout, render};
use crate::report::number;
use crate::server::access::Viewer;
use crate::server::error::Result;
use crate::server::request::Request;
use crate::server::scoreboard::Scoreboard;
use crate::server_data::{Ranking, Time};
use askama::Template;
use axum::response::Response;

#[derive(Template)]
#[template(path = "scoreboard.html")]
struct ScoreboardPage {
    layout: PageLayout,
    board: Scoreboard,
    is_icpc: bool,
    closes: Option<Time>,
    freezes_at: Option<Time>,
}

pub fn show(request: &Request, viewer: &Viewer) -> Result<Response> {
    let mut state = request.server.lock();
    let board = Scoreboard::of(viewer, &mut state)?;
    let page = ScoreboardPage {
        layout: PageLayout::new(request, viewer, &state)?,
        is_icpc: board.ranking == Ranking::Icpc,
        closes: state.rules.closes(Some(viewer.account.id), None),
        freezes_at: state.rules.settings.freezes_at(),
        board,
    };
    drop(state);
    render(&page)
}
