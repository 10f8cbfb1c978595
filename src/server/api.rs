//! The JSON API. Scripts read these fields, so a field may be added but never renamed or removed.

use super::access::Viewer;
use super::error::Result;
use super::request::{Request, json};
use super::scoreboard::Scoreboard;
use super::shown_result::{ShownResult, ShownSummary};
use super::state::{ServedProblem, ServerState};
use super::submit::submit;
use crate::report::ReportJson;
use crate::server_data::{Ranking, StoredSubmission, SubmissionFilter, Time};
use axum::http::{StatusCode, header::LOCATION};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

/// A list is read in parts of this size, so that other requests do not wait for a long one.
const BATCH_SIZE: u32 = 500;

pub fn problems(request: &Request, viewer: &Viewer) -> Result<Response> {
    let state = request.server.lock();
    let describe = |problem: &ServedProblem| {
        json!({
            "name": problem.loaded.name(),
            "title": problem.loaded.title(),
            "max_score": problem.loaded.max_score(viewer.result_access(&state, problem.id).stage()),
            "closes": state.rules.closes(Some(viewer.account.id), Some(problem.id)).map(Time::rfc_3339),
        })
    };
    json(&Vec::from_iter(viewer.problems(&state).map(describe)))
}

pub fn create_submission(request: &Request, viewer: &Viewer) -> Result<Response> {
    let id = submit(request, viewer)?;
    Ok((
        StatusCode::CREATED,
        [(LOCATION, format!("/api/v1/submissions/{id}"))],
        json(&json!({ "id": id }))?,
    )
        .into_response())
}

fn describe(
    viewer: &Viewer,
    state: &ServerState,
    submission: &StoredSubmission,
    problem: &ServedProblem,
) -> Result<Value> {
    let (shown, owner) = (
        ShownSummary::of(viewer, state, submission, problem),
        state.database.account(submission.account)?,
    );
    Ok(json!({
        "id": submission.id,
        "problem": problem.loaded.name(),
        "name": owner.as_ref().map(|owner| &owner.name),
        "student_id": owner.as_ref().and_then(|owner| owner.student_id.as_ref()),
        "time": submission.time.rfc_3339(),
        "late": shown.is_late,
        "status": shown.status.name(),
        "verdict": shown.verdict,
        "score": shown.score.points,
    }))
}

pub fn submissions(request: &Request, viewer: &Viewer) -> Result<Response> {
    let (mut filter, mut list) = (SubmissionFilter::default(), Vec::new());
    loop {
        let state = request.server.lock();
        let batch = viewer.submissions(&state, filter, BATCH_SIZE)?;
        let Some((last, _)) = batch.last() else { break };
        filter.before = Some(last.id);
        for (submission, problem) in &batch {
            list.push(
                serde_json::value::to_raw_value(&describe(viewer, &state, submission, problem)?)
                    .map_err(std::io::Error::from)?,
            );
        }
    }
    json(&list)
}

pub fn submission(request: &Request, viewer: &Viewer) -> Result<Response> {
    let state = request.server.lock();
    let (submission, problem) = viewer.submission(&state, request.id("id")?)?;
    let (mut body, result) = (
        describe(viewer, &state, &submission, problem)?,
        ShownResult::of(viewer, &state, &submission, problem)?,
    );
    drop(state);
    if let Some(shown) = result {
        body["result"] = shown.for_staff().map_or_else(
            || json!(ReportJson(&shown.view())),
            |whole| json!(ReportJson(whole)),
        );
    }
    json(&body)
}

pub fn scoreboard(request: &Request, viewer: &Viewer) -> Result<Response> {
    let board = Scoreboard::of(viewer, &mut request.server.lock())?;
    let is_icpc = board.ranking == Ranking::Icpc;
    let rows = board.rows.iter().map(|row| {
        let cells = row.cells.iter().map(|cell| match is_icpc {
            true => json!({ "minute": cell.solved_at, "rejected": cell.rejected, "pending": cell.pending }),
            false => json!({ "points": cell.points, "pending": cell.pending }),
        });
        let mut object = json!({ "rank": row.rank, "name": row.account.name, "problems": Vec::from_iter(cells) });
        match is_icpc {
            true => (object["solved"], object["penalty"]) = (row.total.solved.into(), row.total.penalty.into()),
            false => object["points"] = row.total.points.into(),
        }
        object
    });
    json(&json!({
        "ranking": board.ranking,
        "frozen": board.frozen_since.is_some() && !viewer.is_staff(),
        "problems": Vec::from_iter(board.problems.iter().map(|problem| problem.name())),
        "rows": Vec::from_iter(rows),
    }))
}
