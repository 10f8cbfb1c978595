//! The page on which a marker reads one student's source beside its results, and marks it.

use super::layout::{PageLayout, render};
use crate::files::text::read_settings;
use crate::model::{Audience, SourceText, SubmissionResult, Verdict};
use crate::report::{ResultSection, ResultView, SourceListing, number};
use crate::server::access::Viewer;
use crate::server::error::{HttpError, Result};
use crate::server::marking::findings::MarkingFindings;
use crate::server::marking::history::describe;
use crate::server::marking::student::StudentMarks;
use crate::server::problem::LoadedProblem;
use crate::server::request::Request;
use crate::server::shown_result::ShownResult;
use crate::server::state::{ServedProblem, ServerState};
use crate::server::submitted_program::unpack;
use crate::server_data::{
    Account, CommentNumber, DecisionSubject, DecisionValue, MarkingDecision, ResultSlot,
    SharedComment,
};
use askama::Template;
use axum::response::Response;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The keys that give the first shared comments. The page's other keys are not among them.
const COMMENT_KEYS: &str = "asdfghqwertyzxvb";
const MAX_SHOWN_FILES: usize = 30;
const MAX_SHOWN_FILE_BYTES: u64 = 256 << 10;

/// The state of one input of the page.
struct MarkField {
    value: String,
    /// The decision that the value comes from, or 0.
    seen: i64,
}

#[derive(Template)]
#[template(path = "mark-one.html")]
struct MarkStudentPage {
    layout: PageLayout,
    problem: Arc<LoadedProblem>,
    student: StudentMarks,
    result: SubmissionResult,
    /// The names of all the student's files.
    files: Vec<String>,
    comments: BTreeMap<CommentNumber, SharedComment>,
    /// Every decision about the student, the newest first, each with its description.
    history: Vec<(MarkingDecision, String)>,
    group: Option<String>,
    items: Vec<String>,
    other_markers: Vec<String>,
    /// The students to whom this work can be given, if the import could not tell whose it is.
    possible_owners: Vec<Account>,
}

impl MarkStudentPage {
    fn field(&self, name: &str) -> MarkField {
        let key = self
            .student
            .submission
            .decision_key(DecisionSubject::of_column(name));
        let current = self
            .history
            .iter()
            .map(|(decision, _)| decision)
            .find(|it| it.is_current && it.key == key);
        let value = match current.and_then(|it| it.value.as_ref()) {
            Some(DecisionValue::Number(value)) => number(*value),
            Some(DecisionValue::File(name)) => name.clone(),
            _ => String::new(),
        };
        MarkField {
            value,
            seen: current.map_or(0, |it| it.id.0),
        }
    }

    fn key_of(&self, position: &usize) -> &'static str {
        COMMENT_KEYS.get(*position..=*position).unwrap_or_default()
    }

    /// Returns the comments that the student has: the number, the comment, and its file and line.
    fn given(&self) -> Vec<(CommentNumber, &SharedComment, &str, String)> {
        let current = self
            .student
            .decisions
            .iter()
            .filter(|it| it.is_on(&self.student.submission.code_version));
        let given = current.filter_map(|decision| match &decision.key.subject {
            DecisionSubject::Comment { number, place } => {
                let (file, line) = place
                    .as_ref()
                    .map(|(file, line)| (&**file, line.to_string()))
                    .unwrap_or_default();
                Some((*number, self.comments.get(number)?, file, line))
            }
            _ => None,
        });
        given.collect()
    }

    fn outdated(&self) -> Vec<&str> {
        let is_outdated = |(decision, _): &&(MarkingDecision, String)| {
            self.student.outdated().any(|old| old.id == decision.id)
        };
        self.history
            .iter()
            .rev()
            .filter(is_outdated)
            .map(|(_, text)| &**text)
            .collect()
    }

    fn source_html(&self) -> String {
        let view = ResultView::new(&self.result, Audience::Staff);
        String::from_iter(
            view.sources
                .iter()
                .map(|source| SourceListing::new(&view, source).opened().to_string()),
        )
    }

    fn result_html(&self) -> String {
        // This part shows what the cases alone have earned.
        let mut judged = self.result.clone();
        judged.remove_adjustments();
        let view = ResultView::new(&judged, Audience::Staff);
        ResultSection::new(&ResultView {
            sources: &[],

            submission: "",
            ..view
        })
        .to_string()
    }
}

fn possible_owners(
    state: &ServerState,
    problem: &ServedProblem,
    student: &StudentMarks,
) -> Result<Vec<Account>> {
    let is_in_doubt = state
        .database
        .import_notices()?
        .iter()
        .any(|(subject, _)| *subject == student.account.name);
    if !is_in_doubt || state.rules.settings.hides_names {
        return Ok(Vec::new());
    }
    let mut owners = Vec::new();
    for account in state
        .database
        .accounts()?
        .into_iter()
        .filter(|it| !it.is_staff())
    {
        if state
            .database
            .attempts(account.id, problem.id, ResultSlot::InForce)?
            .is_empty()
        {
            owners.push(account);
        }
    }
    Ok(owners)
}

pub fn show(request: &Request, viewer: &Viewer) -> Result<Response> {
    let (findings, state) = (MarkingFindings::of(&request.server)?, request.server.lock());
    let (problem, account) = (
        viewer.problem(&state, request.text("problem"))?,
        request.id("id")?,
    );
    let (marks, owner) = (
        problem.marks(&state)?,
        state
            .database
            .account(account)?
            .ok_or_else(HttpError::not_found)?,
    );
    let student =
        StudentMarks::read(&state, problem, &marks, owner)?.ok_or_else(HttpError::not_found)?;
    let judged = ShownResult::of(viewer, &state, &student.submission, problem)?
        .and_then(|shown| shown.for_staff().cloned());
    let history = state
        .database
        .decisions(problem.id, Some(account))?
        .into_iter()
        .rev();
    let mut page = MarkStudentPage {
        layout: PageLayout::new(request, viewer, &state)?,
        problem: problem.loaded.clone(),
        result: judged.unwrap_or_else(|| {
            SubmissionResult::empty(
                "",
                problem.loaded.name(),
                Verdict::Skipped,
                problem.loaded.problem.max_mark(),
            )
        }),
        files: Vec::new(),
        history: history
            .map(|decision| (decision.clone(), describe(&decision, &marks)))
            .collect(),
        comments: marks.comments,
        group: findings
            .groups
            .iter()
            .find(|group| {
                group.problem == problem.loaded.name() && group.students.contains(&account)
            })
            .map(|group| group.summary.clone()),
        items: findings
            .open_items(&state, problem)?
            .iter()
            .filter(|open| open.account == Some(account))
            .map(|open| open.item.message.clone())
            .collect(),
        other_markers: state
            .markers
            .on((problem.id, account), viewer.now)
            .filter(|(id, _)| *id != viewer.account.id)
            .map(|(_, name)| name.into())
            .collect(),
        possible_owners: possible_owners(&state, problem, &student)?,
        student,
    };
    drop(state);
    let folder = request.server.session.engine.new_temp_dir()?;
    let files = unpack(
        &request.server,
        &page.student.submission,
        &page.problem,
        folder.path(),
    )?
    .files
    .files;
    page.files = files.iter().map(|file| file.name.clone()).collect();
    // If no program was judged, the marker sees every file that is text.
    if page.result.program.sources.is_empty() {
        let texts = files
            .iter()
            .filter(|file| file.blob.size() <= MAX_SHOWN_FILE_BYTES)
            .filter_map(|file| {
                Some(SourceText {
                    name: file.name.clone(),
                    text: read_settings(file.blob.path()).ok()?.into(),
                })
            });
        page.result.program.sources = texts.take(MAX_SHOWN_FILES).collect();
    }
    render(&page)
}
