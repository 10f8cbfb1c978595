//! The two views of submissions that several pages share: a table of many, and one with its result.

use crate::model::Verdict;
use crate::report::ResultSection;
use crate::server::access::Viewer;
use crate::server::error::Result;
use crate::server::problem::LoadedProblem;
use crate::server::shown_result::{JudgingStatus, ShownResult, ShownSummary, shown_progress};
use crate::server::state::{ServedProblem, ServerState};
use crate::server_data::{Account, ResultSlot, StoredSubmission, SubmissionFilter, SubmissionId};
use askama::Template;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

pub struct SubmissionRow {
    pub submission: StoredSubmission,
    pub owner: Option<Account>,
    pub problem: Arc<LoadedProblem>,
    pub shown: ShownSummary,
    /// Whether this is the attempt that counts.
    pub counts: bool,
}

#[derive(Template)]
#[template(path = "submission-table.html")]
pub struct SubmissionTable {
    pub rows: Vec<SubmissionRow>,
    /// The address of the page with the older submissions, if there are any.
    older: Option<String>,
    shows_owner: bool,
    shows_problem: bool,
}

fn rows(
    viewer: &Viewer,
    state: &ServerState,
    found: Vec<(StoredSubmission, &ServedProblem)>,
) -> Result<Vec<SubmissionRow>> {
    let (mut counted, mut rows) = (HashMap::<_, Option<SubmissionId>>::new(), Vec::new());
    for (submission, problem) in found {
        let counted = match counted.entry((submission.account, problem.id)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(place) => {
                let attempts =
                    state
                        .database
                        .attempts(submission.account, problem.id, ResultSlot::InForce)?;
                *place.insert(
                    viewer
                        .counting(state, submission.account, problem.id)
                        .counted(&attempts)
                        .map(|it| it.id),
                )
            }
        };
        rows.push(SubmissionRow {
            owner: state.database.account(submission.account)?,
            problem: problem.loaded.clone(),
            shown: ShownSummary::of(viewer, state, &submission, problem),
            counts: counted == Some(submission.id),
            submission,
        });
    }
    Ok(rows)
}

impl SubmissionTable {
    pub fn new(
        viewer: &Viewer,
        state: &ServerState,
        filter: SubmissionFilter,
        limit: u32,
    ) -> Result<Self> {
        let mut found = viewer.submissions(state, filter, limit + 1)?;
        let older = (found.len() > limit as usize).then(|| {
            let text = |id: Option<i64>| id.map(|id| id.to_string()).unwrap_or_default();
            let (account, problem) = (
                text(filter.account.map(|id| id.0)),
                text(filter.problem.map(|id| id.0)),
            );
            found.pop();
            format!(
                "/submissions?account={account}&problem={problem}&before={}",
                text(found.last().map(|(last, _)| last.id.0))
            )
        });
        Ok(Self {
            rows: rows(viewer, state, found)?,
            older,
            shows_owner: viewer.is_staff() && filter.account.is_none(),
            shows_problem: filter.problem.is_none(),
        })
    }
}

/// One submission, with its progress while it is judged and its result afterwards.
#[derive(Template)]
#[template(path = "submission-card.html")]
pub struct SubmissionCard {
    pub row: SubmissionRow,
    progress: Vec<(String, Option<Verdict>)>,
    result: Option<ShownResult>,
    shows_source: bool,
}

impl SubmissionCard {
    pub fn new(
        viewer: &Viewer,
        state: &ServerState,
        id: SubmissionId,
        shows_source: bool,
    ) -> Result<Self> {
        let (submission, problem) = viewer.submission(state, id)?;
        let result = ShownResult::of(viewer, state, &submission, problem)?;
        let progress = if result.is_none() {
            shown_progress(viewer, state, &submission, problem)
        } else {
            Vec::new()
        };
        Ok(Self {
            row: rows(viewer, state, vec![(submission, problem)])?.remove(0),
            progress,
            result,
            shows_source,
        })
    }

    fn result_html(&self, result: &ShownResult) -> String {
        let mut view = result.view();
        view.problem = self.row.problem.title();
        if !self.shows_source {
            view.sources = &[];
        }
        ResultSection::new(&view).to_string()
    }

    /// Returns whether the viewer is staff, and the program fails but has not been searched for a fix.
    pub fn can_search_for_fix(&self) -> bool {
        let result = self.result.as_ref().and_then(ShownResult::for_staff);
        result.is_some_and(|result| result.may_have_fix() && result.fix_search.is_none())
    }

    /// Returns the sentence that a screen reader says when the submission's state changes.
    pub fn status(&self) -> String {
        let state = match (&self.result, self.row.shown.status) {
            (Some(result), _) => result.view().summary,
            (None, JudgingStatus::Queued) => "waiting to be judged".into(),
            (None, _) => "being judged".into(),
        };
        format!("Submission {}: {state}", self.row.submission.id)
    }
}
