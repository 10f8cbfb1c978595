//! Searches for fixes of the submissions that staff ask about. It works in the background, one
//! submission at a time, and gives way to judging. What it finds is stored with the result.

use super::changes::ChangeTopic;
use super::problem::LoadedProblem;
use super::state::{Server, ServerState};
use super::submitted_program::{chosen_file, find_program};
use crate::engine::Priority;
use crate::mutation::{DEFAULT_FIX_TRIES, FixFinder};
use crate::server_data::{ProblemId, ResultSlot, ResultStage, SubmissionId};
use crate::session::Result;
use std::sync::Arc;

/// Adds a submission to the queue of searches, unless it has been searched already or fails no case.
pub fn request(state: &mut ServerState, id: SubmissionId) -> Result<()> {
    let result = state.database.result(id)?;
    if result.is_some_and(|it| it.may_have_fix() && it.fix_search.is_none())
        && !state.fix_requests.contains(&id)
    {
        state.fix_requests.push_back(id);
    }
    Ok(())
}

/// Requests a search for each student's attempt that counts.
pub fn request_for_class(state: &mut ServerState, problem: ProblemId) -> Result<()> {
    for account in state
        .database
        .accounts()?
        .iter()
        .filter(|it| !it.is_staff())
    {
        let attempts = state
            .database
            .attempts(account.id, problem, ResultSlot::InForce)?;
        let rules = state
            .rules
            .counting(account.id, problem, ResultStage::Published);
        if let Some(counted) = rules.counted(&attempts) {
            request(state, counted.id)?;
        }
    }
    Ok(())
}

/// Returns the first submission in the queue, with the copy of its problem that is in force.
fn first_request(server: &Server) -> Result<Option<(SubmissionId, Arc<LoadedProblem>)>> {
    let state = &mut *server.lock();
    while let Some(&id) = state.fix_requests.front() {
        match state
            .database
            .submission(id)?
            .and_then(|it| state.problem(it.problem))
        {
            Some(problem) => return Ok(Some((id, problem.loaded.clone()))),
            None => state.fix_requests.pop_front(),
        };
    }
    Ok(None)
}

fn search(
    server: &Server,
    finder: &FixFinder,
    id: SubmissionId,
    loaded: &Arc<LoadedProblem>,
) -> Result<()> {
    let state = server.lock();
    let Some((submission, mut result)) = state
        .database
        .submission(id)?
        .zip(state.database.result(id)?)
    else {
        return Ok(());
    };
    let chosen = chosen_file(&state, &submission)?;
    drop(state);
    let program = find_program(server, &submission, loaded, chosen.as_deref())?;
    finder.search_all(vec![(&program.sources, &mut result)]);

    // Staff may meanwhile have applied a rejudge, or chosen another file.
    let state = &mut *server.lock();
    let is_current = state
        .problem(submission.problem)
        .is_some_and(|it| Arc::ptr_eq(&it.loaded, loaded))
        && chosen_file(state, &submission)? == chosen;
    if let Some(summary) = state
        .database
        .summary(id, ResultSlot::InForce)?
        .filter(|_| is_current)
    {
        state
            .database
            .set_result(id, ResultSlot::InForce, &summary, &result)?;
        state.results_revision += 1;
    }
    Ok(())
}

/// Works through the requests at the front of the queue that are for the same problem. They share
/// the new inputs on which a fix is checked.
fn search_one_problem(server: &Server) -> Result<()> {
    let Some((_, loaded)) = first_request(server)? else {
        return Ok(());
    };
    let session = server.session.for_new_caller(Priority::Low, "fixes")?;
    session.engine.require_isolation()?;
    let finder = FixFinder::new(
        &session,
        &loaded.problem,
        &loaded.settled,
        DEFAULT_FIX_TRIES,
    );
    while let Some((id, _)) = first_request(server)?
        .filter(|(_, it)| Arc::ptr_eq(it, &loaded) && !session.engine.cancel.is_cancelled())
    {
        search(server, &finder, id, &loaded)?;
        server.lock().fix_requests.pop_front();
        server.changes.announce(ChangeTopic::Staff);
    }
    Ok(())
}

/// Serves the requests until the server stops.
pub fn serve_requests(server: &Server) {
    while !server.session.engine.cancel.is_cancelled() {
        let state = server.lock();
        if state.fix_requests.is_empty() {
            server.wait_for_work(state);
            continue;
        }
        drop(state);
        if let Err(error) = search_one_problem(server) {
            server.lock().fix_requests.pop_front();
            server.alert(format!("the search for a fix has failed: {error}"));
        }
    }
}
