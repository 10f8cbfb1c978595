//! The page on which staff reload one problem, look at what a rejudge would change, and apply it.

use super::layout::{PageLayout, render};
use crate::model::pluralize;
use crate::report::number;
use crate::server::access::Viewer;
use crate::server::error::{HttpError, Result};
use crate::server::problem::LoadedProblem;
use crate::server::rejudge::{self, RejudgePreview};
use crate::server::request::{Request, redirect};
use askama::Template;
use axum::response::Response;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Template)]
#[template(path = "rejudge.html")]
struct RejudgePage {
    layout: PageLayout,
    id: i64,
    problem: Arc<LoadedProblem>,
    source: PathBuf,
    /// The reloaded problem and what it changes, while a rejudge has not been applied.
    rejudge: Option<(Arc<LoadedProblem>, RejudgePreview)>,
    is_reloaded: bool,
}

pub fn show(request: &Request, viewer: &Viewer) -> Result<Response> {
    let state = request.server.lock();
    let served = viewer.problem(&state, request.text("problem"))?;
    let preview = |loaded: &Arc<LoadedProblem>| {
        RejudgePreview::of(&state, served.id).map(|preview| (loaded.clone(), preview))
    };
    let page = RejudgePage {
        layout: PageLayout::new(request, viewer, &state)?,
        id: served.id.0,
        problem: served.loaded.clone(),
        source: served.source.clone(),
        rejudge: served.rejudge.as_ref().map(preview).transpose()?,
        is_reloaded: matches!(request.text("done"), "reload" | "apply"),
    };
    drop(state);
    render(&page)
}

pub fn change(request: &Request, viewer: &Viewer) -> Result<Response> {
    let (server, action) = (&*request.server, request.text("action"));
    let id = viewer.problem(&server.lock(), request.text("problem"))?.id;
    match action {
        "reload" => rejudge::start(server, id)?,
        "apply" => rejudge::apply(server, id, request.text("seen"))?,
        "discard" => rejudge::discard(server, id)?,
        _ => {
            return Err(HttpError::invalid(
                "The action must be reload, apply or discard.",
            ));
        }
    }
    redirect(&format!("{}?done={action}", request.path))
}
