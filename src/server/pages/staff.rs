//! The staff's first page: whether the judge keeps up, what needs them, and the newest submissions.

use super::attempts::SubmissionTable;
use super::layout::{PageLayout, render};
use super::reports::REPORTS;
use crate::model::{FaultSource, Seconds, pluralize, truncate};
use crate::server::access::Viewer;
use crate::server::error::Result;
use crate::server::fixes;
use crate::server::problem::LoadedProblem;
use crate::server::request::{Request, redirect};
use crate::server::state::ServerState;
use crate::server_data::{ResultSlot, SubmissionFilter, Time};
use askama::Template;
use axum::response::Response;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

const LISTED_SUBMISSIONS: u32 = 20;
/// The judge is said to be behind once a submission has waited this long for its verdict.
const LONG_WAIT: Duration = Duration::from_secs(30);

/// Something that staff should look at, with the page on which they can.
struct StaffTask {
    text: String,
    url: Option<String>,
}

#[derive(Template)]
#[template(path = "staff.html")]
struct StaffPage {
    layout: PageLayout,
    capacity: Result<usize, String>,
    waiting: usize,
    rejudging: usize,
    fix_requests: usize,
    /// When the oldest submission that has no verdict will have waited too long.
    behind_from: Option<Time>,
    usual_wait: Option<Seconds>,
    tasks: Vec<StaffTask>,
    has_judge_errors: bool,
    problems: Vec<Arc<LoadedProblem>>,
    has_roster: bool,
    table: SubmissionTable,
}

/// Returns one task for each problem that has JE results from each source, with the newest one's reason.
fn judge_error_tasks(state: &ServerState) -> Result<Vec<StaffTask>> {
    let mut tasks = Vec::new();
    for (source, remark) in [
        (FaultSource::Machine, "They are tried again by themselves"),
        (FaultSource::Problem, "Mend the problem, and reload it"),
    ] {
        let mut by_problem = BTreeMap::<_, Vec<_>>::new();
        state
            .database
            .judge_errors(source)?
            .into_iter()
            .for_each(|(id, problem)| by_problem.entry(problem).or_default().push(id));
        for (problem, ids) in by_problem {
            let (Some(problem), Some(&last)) = (state.problem(problem), ids.last()) else {
                continue;
            };
            let Some(result) = state.database.result(last)? else {
                continue;
            };
            let reason = result
                .cases
                .iter()
                .find(|case| case.fault.is_some())
                .map_or(&result.message, |case| &case.message);
            let text = format!(
                "{}: {} could not be judged: {}. {remark}.",
                problem.loaded.name(),
                pluralize(ids.len(), "submission"),
                truncate(reason.lines().next().unwrap_or_default(), 200)
            );
            tasks.push(StaffTask {
                text,
                url: Some(format!("/submissions/{last}")),
            });
        }
    }
    Ok(tasks)
}

fn other_tasks(state: &ServerState, unanswered: u64) -> Result<Vec<StaffTask>> {
    let mut tasks = Vec::from_iter(state.alerts.iter().map(|(time, what)| StaffTask {
        text: format!("At {time}, {what}."),
        url: None,
    }));
    if unanswered > 0 {
        tasks.push(StaffTask {
            text: format!("Answer {}.", pluralize(unanswered as usize, "question")),
            url: Some("/questions".into()),
        });
    }
    for problem in &state.problems {
        let (name, url) = (
            problem.loaded.name(),
            Some(format!("/staff{}", problem.loaded.url)),
        );
        match problem.rejudge {
            Some(_) if state.database.left_to_rejudge(problem.id)? > 0 => {}
            Some(_) => tasks.push(StaffTask {
                text: format!("The rejudge of {name} is finished, and waits for you to apply it."),
                url,
            }),
            None if problem.is_outdated => tasks.push(StaffTask {
                text: format!("{name} has been edited. The changes count once you reload it."),
                url,
            }),
            None => {}
        }
    }
    Ok(tasks)
}

pub fn show(request: &Request, viewer: &Viewer) -> Result<Response> {
    let state = request.server.lock();
    let (layout, mut tasks) = (
        PageLayout::new(request, viewer, &state)?,
        judge_error_tasks(&state)?,
    );
    let has_judge_errors = !tasks.is_empty() || !state.alerts.is_empty();
    tasks.extend(request.server.upload_refusal.map(|_| StaffTask {
        text: "The server runs without the sandbox, so it takes no uploads.".into(),
        url: None,
    }));
    tasks.extend(other_tasks(&state, layout.question_count)?);
    let oldest = state
        .waiting
        .new_submissions()
        .min()
        .map(|id| state.database.submission(id))
        .transpose()?
        .flatten();
    let mut waits = Vec::from_iter(state.latest_waits.iter().copied());
    waits.sort();
    let page = StaffPage {
        layout,
        capacity: state.capacity.clone(),
        waiting: state.waiting.new_submissions().count(),
        rejudging: state.waiting.background_count()
            + state
                .running
                .values()
                .filter(|it| it.slot == ResultSlot::Rejudge)
                .count(),
        fix_requests: state.fix_requests.len(),
        behind_from: oldest.map(|submission| submission.time.plus(LONG_WAIT)),
        usual_wait: waits.get(waits.len() / 2).copied().map(Seconds),
        tasks,
        has_judge_errors,
        problems: state
            .problems
            .iter()
            .map(|problem| problem.loaded.clone())
            .collect(),
        has_roster: state.database.roster(&request.server.directory)?.is_some(),
        table: SubmissionTable::new(
            viewer,
            &state,
            SubmissionFilter::default(),
            LISTED_SUBMISSIONS,
        )?,
    };
    drop(state);
    render(&page)
}

/// Judges every JE again that was not the student's fault, and clears the list of the server's errors.
pub fn retry_judge_errors(request: &Request, _: &Viewer) -> Result<Response> {
    let state = &mut *request.server.lock();
    state.database.remove_judge_errors()?;
    state.alerts.clear();
    state.queue_unjudged()?;
    request.server.after_general_change(state);
    redirect("/staff")
}

/// Starts the search for a fix of one `submission`, or else for the fixes of the whole class on a `problem`.
pub fn request_fixes(request: &Request, viewer: &Viewer) -> Result<Response> {
    let state = &mut *request.server.lock();
    let page = match request.optional_id("submission")? {
        Some(id) => fixes::request(state, viewer.submission(state, id)?.0.id)
            .map(|()| format!("/submissions/{id}")),
        None => fixes::request_for_class(state, viewer.problem(state, request.text("problem"))?.id)
            .map(|()| "/staff".into()),
    };
    request.server.work_arrived.notify_all();
    redirect(&page?)
}
