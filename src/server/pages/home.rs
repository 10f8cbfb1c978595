//! The list of problems, with the viewer's standing on each.

use super::layout::{PageLayout, render};
use crate::report::Score;
use crate::server::access::Viewer;
use crate::server::error::Result;
use crate::server::problem::LoadedProblem;
use crate::server::request::Request;
use crate::server::state::{ServedProblem, ServerState};
use crate::server_data::{CountedAttempt, Question, ResultSlot, Time};
use askama::Template;
use axum::response::Response;
use std::sync::Arc;

const MAX_ANNOUNCEMENTS: usize = 3;

/// The viewer's deadline and mark on one problem.
pub struct ProblemStanding {
    pub problem: Arc<LoadedProblem>,
    pub closes: Option<Time>,
    pub attempts: usize,
    pub counted: Option<CountedAttempt>,
    pub score: Score,
}

impl ProblemStanding {
    pub fn new(viewer: &Viewer, state: &ServerState, problem: &ServedProblem) -> Result<Self> {
        let rules = viewer.counting(state, viewer.account.id, problem.id);
        let attempts =
            state
                .database
                .attempts(viewer.account.id, problem.id, ResultSlot::InForce)?;
        let counted = rules.counted(&attempts);
        Ok(Self {
            problem: problem.loaded.clone(),
            closes: rules.closes,
            attempts: attempts
                .iter()
                .filter(|attempt| !attempt.is_judge_error())
                .count(),
            score: match viewer.hand_marks(state, problem, viewer.account.clone())? {
                Some(marks) => marks.mark(),
                None if state.rules.settings.is_published && !viewer.is_staff() => {
                    Score::new(Some(0.0), problem.loaded.problem.max_mark())
                }
                None => Score::new(
                    Some(counted.map_or(0.0, |it| it.score)),
                    problem.loaded.max_score(rules.stage),
                ),
            },
            counted,
        })
    }
}

#[derive(Template)]
#[template(path = "home.html")]
struct HomePage {
    layout: PageLayout,
    problems: Vec<ProblemStanding>,
    /// When the next problem opens for the viewer.
    next_opening: Option<Time>,
    announcements: Vec<Question>,
}

impl HomePage {
    fn total(&self) -> Score {
        Score::total(self.problems.iter().map(|standing| standing.score))
    }
}

pub fn show(request: &Request, viewer: &Viewer) -> Result<Response> {
    let state = request.server.lock();
    let openings = state
        .problems
        .iter()
        .filter_map(|problem| state.rules.opens(Some(viewer.account.id), Some(problem.id)));
    let page = HomePage {
        layout: PageLayout::new(request, viewer, &state)?,
        problems: viewer
            .problems(&state)
            .map(|problem| ProblemStanding::new(viewer, &state, problem))
            .collect::<Result<_>>()?,
        next_opening: openings.filter(|&opens| opens > viewer.now).min(),
        announcements: viewer
            .questions(&state)?
            .into_iter()
            .filter(|it| it.text.is_empty())
            .take(MAX_ANNOUNCEMENTS)
            .collect(),
    };
    drop(state);
    render(&page)
}
