//! The list of submissions, the page of one submission, and the form's upload.

use super::attempts::{SubmissionCard, SubmissionTable};
use super::layout::{PageLayout, render};
use crate::model::Bytes;
use crate::server::access::Viewer;
use crate::server::error::{HttpError, Result};
use crate::server::problem::url_encoded;
use crate::server::request::{Request, attachment, redirect};
use crate::server::submit::submit;
use crate::server_data::SubmissionFilter;
use askama::Template;
use axum::response::Response;

const ROWS_PER_PAGE: u32 = 50;

#[derive(Template)]
#[template(path = "submissions.html")]
struct SubmissionListPage {
    layout: PageLayout,
    /// The student and the problem to which the list is narrowed.
    filters: Vec<String>,
    table: SubmissionTable,
}

#[derive(Template)]
#[template(path = "submission.html")]
struct SubmissionPage {
    layout: PageLayout,
    card: SubmissionCard,
    /// Whether staff have asked for a fix that has not been searched for yet.
    is_fix_requested: bool,
}

pub fn list(request: &Request, viewer: &Viewer) -> Result<Response> {
    let filter = SubmissionFilter {
        account: request
            .optional_id("account")?
            .filter(|_| viewer.is_staff()),
        problem: request.optional_id("problem")?,
        before: request.optional_id("before")?,
    };
    let state = request.server.lock();
    let account = filter
        .account
        .map(|id| state.database.account(id))
        .transpose()?
        .flatten();
    let problem = viewer
        .problems(&state)
        .find(|problem| Some(problem.id) == filter.problem);
    let page = SubmissionListPage {
        layout: PageLayout::new(request, viewer, &state)?,
        filters: account
            .map(|it| it.label())
            .into_iter()
            .chain(problem.map(|it| it.loaded.title().into()))
            .collect(),
        table: SubmissionTable::new(viewer, &state, filter, ROWS_PER_PAGE)?,
    };
    drop(state);
    render(&page)
}

pub fn show(request: &Request, viewer: &Viewer) -> Result<Response> {
    let state = request.server.lock();
    let page = SubmissionPage {
        layout: PageLayout::new(request, viewer, &state)?,
        card: SubmissionCard::new(viewer, &state, request.id("id")?, true)?,
        is_fix_requested: state.fix_requests.contains(&request.id("id")?),
    };
    drop(state);
    render(&page)
}

pub fn create(request: &Request, viewer: &Viewer) -> Result<Response> {
    submit(request, viewer)?;
    redirect(&format!(
        "/problems/{}#latest",
        url_encoded(request.text("problem"))
    ))
}

pub fn file(request: &Request, viewer: &Viewer) -> Result<Response> {
    let submission = viewer
        .submission(&request.server.lock(), request.id("id")?)?
        .0;
    let file = submission
        .files
        .get(request.id::<usize>("number")?)
        .ok_or_else(HttpError::not_found)?;
    attachment(
        &file.name,
        std::fs::read(request.server.directory.file(file.digest))?,
    )
}
