//! The overview of marking one problem, and the route that takes every action of a marker.

use super::layout::{PageLayout, render};
use crate::classroom::ImportedProgram;
use crate::files::Digest;
use crate::model::pluralize;
use crate::report::number;
use crate::server::access::Viewer;
use crate::server::changes::ChangeTopic;
use crate::server::error::{HttpError, Result};
use crate::server::marking::actions::{SavedAction, decide};
use crate::server::marking::findings::MarkingFindings;
use crate::server::marking::history::describe;
use crate::server::marking::student::StudentMarks;
use crate::server::problem::LoadedProblem;
use crate::server::request::{Request, json, redirect};
use crate::server::state::{ServedProblem, ServerState};
use crate::server_data::{
    AccountId, CommentNumber, DecisionSubject, DecisionValue, MarkingDecision, ProblemId,
    ResultSlot, SharedComment, SubmissionFilter,
};
use askama::Template;
use axum::response::Response;
use std::sync::Arc;

const LISTED_CHANGES: usize = 20;

/// An item of "Needs you". It has a page on which it is settled, or a digest with which it is dismissed.
struct NeedsYouRow {
    text: String,
    url: Option<String>,
    digest: Option<Digest>,
}

struct GroupRows {
    summary: String,
    /// Each student, with the names of the markers who have their page open.
    students: Vec<(StudentMarks, String)>,
}

impl GroupRows {
    /// Lists the students for the form that gives them all a comment.
    fn versions(&self) -> String {
        String::from_iter(
            self.students
                .iter()
                .map(|(it, _)| format!("{}:{} ", it.account.id, it.submission.code_version)),
        )
    }
}

#[derive(Template)]
#[template(path = "marking.html")]
struct MarkingPage {
    layout: PageLayout,
    problem: Arc<LoadedProblem>,
    problems: Vec<Arc<LoadedProblem>>,
    is_published: bool,
    hides_names: bool,
    unjudged: usize,
    items: Vec<NeedsYouRow>,
    has_dismissed: bool,
    groups: Vec<GroupRows>,
    /// Each shared comment, with the number of students who have it.
    comments: Vec<(CommentNumber, SharedComment, usize)>,
    /// The latest changes to shared comments, each with its description.
    history: Vec<(MarkingDecision, String)>,
}

impl MarkingPage {
    fn students(&self) -> impl Iterator<Item = &StudentMarks> {
        self.groups
            .iter()
            .flat_map(|group| &group.students)
            .map(|(student, _)| student)
    }

    fn left(&self) -> usize {
        self.students()
            .filter(|student| !student.is_marked())
            .count()
    }
}

pub fn first_problem(request: &Request, _: &Viewer) -> Result<Response> {
    redirect(
        &request
            .server
            .lock()
            .problems
            .first()
            .ok_or_else(HttpError::not_found)?
            .loaded
            .marking_url(),
    )
}

fn item_rows(
    state: &ServerState,
    problem: &ServedProblem,
    findings: &MarkingFindings,
    order: &[(Option<usize>, StudentMarks)],
) -> Result<Vec<NeedsYouRow>> {
    let (mut rows, mut withheld) = (Vec::new(), 0);
    for open in findings.open_items(state, problem)? {
        // A warning from `--submissions` starts with the name that the download has for the student.
        let is_about = |student: &&StudentMarks| {
            open.account == Some(student.account.id)
                || open
                    .item
                    .message
                    .starts_with(&format!("{}: ", student.account.name))
        };
        let student = order.iter().map(|(_, student)| student).find(is_about);
        let text = match student.filter(|_| open.account.is_some()) {
            Some(student) => format!("{}: {}", student.shown_name, open.item.message),
            None if state.rules.settings.hides_names => {
                withheld += 1;
                continue;
            }
            None => open.item.to_string(),
        };
        rows.push(NeedsYouRow {
            text,
            url: student.map(StudentMarks::url),
            digest: Some(open.digest),
        });
    }
    for (_, student) in order
        .iter()
        .filter(|(_, student)| student.outdated().next().is_some())
    {
        let text = format!(
            "{} has new files since they were marked. The earlier decisions count again once you confirm them.",
            student.shown_name
        );
        rows.push(NeedsYouRow {
            text,
            url: Some(student.url()),
            digest: None,
        });
    }
    if withheld > 0 {
        rows.push(NeedsYouRow {
            text: format!(
                "Show the names to see {}.",
                pluralize(withheld, "more item")
            ),
            url: None,
            digest: None,
        });
    }
    Ok(rows)
}

pub fn show(request: &Request, viewer: &Viewer) -> Result<Response> {
    let (findings, state) = (MarkingFindings::of(&request.server)?, request.server.lock());
    let problem = viewer.problem(&state, request.text("problem"))?;
    let (order, marks) = (
        findings.marking_order(&state, problem)?,
        problem.marks(&state)?,
    );
    let users = |number| {
        order
            .iter()
            .filter(|(_, student)| {
                student.decisions.iter().any(|it| {
                    it.comment_number() == Some(number)
                        && it.is_on(&student.submission.code_version)
                })
            })
            .count()
    };
    let history = state
        .database
        .decisions(problem.id, None)?
        .into_iter()
        .rev()
        .take(LISTED_CHANGES);
    let mut page = MarkingPage {
        layout: PageLayout::new(request, viewer, &state)?,
        problem: problem.loaded.clone(),
        problems: state
            .problems
            .iter()
            .map(|problem| problem.loaded.clone())
            .collect(),
        is_published: state.rules.settings.is_published,
        hides_names: state.rules.settings.hides_names,
        unjudged: state.waiting.new_submissions().count(),
        items: item_rows(&state, problem, &findings, &order)?,
        has_dismissed: !state.database.dismissed()?.is_empty(),
        groups: Vec::new(),
        comments: marks
            .comments
            .iter()
            .map(|(&number, comment)| (number, comment.clone(), users(number)))
            .collect(),
        history: history
            .map(|decision| (decision.clone(), describe(&decision, &marks)))
            .collect(),
    };
    let mut last_group = None;
    for (group, student) in order {
        if last_group.replace(group) != Some(group) {
            page.groups.push(GroupRows {
                summary: group
                    .map_or("Everybody else", |index| &findings.groups[index].summary)
                    .into(),
                students: Vec::new(),
            });
        }
        let markers = Vec::from_iter(
            state
                .markers
                .on((problem.id, student.account.id), viewer.now)
                .map(|(_, name)| name),
        )
        .join(", ");
        if let Some(rows) = page.groups.last_mut() {
            rows.students.push((student, markers));
        }
    }
    drop(state);
    render(&page)
}

/// Returns the address of the first unmarked student after `current` whom no other marker has open, and
/// reserves that student. If there is none, returns the address of the overview.
fn next_student(
    request: &Request,
    viewer: &Viewer,
    problem: ProblemId,
    current: Option<AccountId>,
) -> Result<String> {
    let (findings, state) = (
        MarkingFindings::of(&request.server)?,
        &mut *request.server.lock(),
    );
    let tab = request.text("tab");
    state.markers.visit(&viewer.account, tab, None, viewer.now);
    let served = state.problem(problem).ok_or_else(HttpError::not_found)?;
    let mut order = findings.marking_order(state, served)?;
    let start = order
        .iter()
        .position(|(_, student)| Some(student.account.id) == current)
        .map_or(0, |at| at + 1);
    order.rotate_left(start);
    let is_free = |student: &StudentMarks| {
        state
            .markers
            .on((problem, student.account.id), viewer.now)
            .next()
            .is_none()
    };
    let next = order
        .into_iter()
        .map(|(_, student)| student)
        .find(|student| {
            !student.is_marked() && is_free(student) && Some(student.account.id) != current
        });
    let url = next
        .as_ref()
        .map_or_else(|| served.loaded.marking_url(), StudentMarks::url);
    state.markers.visit(
        &viewer.account,
        tab,
        next.map(|student| (problem, student.account.id)),
        viewer.now,
    );
    request.server.changes.announce(ChangeTopic::Staff);
    Ok(url)
}

/// Gives imported work to a student who has none, and dismisses the import's notices about it.
fn reassign(
    request: &Request,
    viewer: &Viewer,
    state: &mut ServerState,
    problem: ProblemId,
) -> Result<()> {
    let (database, [from, to]) = (&state.database, [request.id("account")?, request.id("to")?]);
    let (owner, target) = database
        .account(from)?
        .zip(database.account(to)?)
        .ok_or_else(HttpError::not_found)?;
    if target.is_staff()
        || !database
            .attempts(to, problem, ResultSlot::InForce)?
            .is_empty()
    {
        return Err(HttpError::conflict(
            "That person has work of their own. Choose another student.",
        ));
    }
    database.transaction(|| {
        database.reassign(problem, from, to)?;
        // This decision records who gave the work to the student, and becomes a `use` row of the sheet.
        let filter = SubmissionFilter::of(to, problem);
        for moved in database.submissions(filter, 1)? {
            let key = moved.decision_key(DecisionSubject::File);
            if let (Some(ImportedProgram::Entry(name)), None) = (
                moved.origin.map(|it| it.program),
                database.current_decision(problem, &key)?,
            ) {
                database.decide(
                    problem,
                    &[(key, Some(DecisionValue::File(name)))],
                    viewer.account.id,
                    viewer.now,
                )?;
            }
        }
        // The notice stays while the owner has work on another problem.
        if database.submission_count(from)? == 0 {
            database.dismiss_import_notices(&owner.name)
        } else {
            Ok(())
        }
    })?;
    request.server.after_general_change(state);
    Ok(())
}

/// The marking page's script gets JSON, and a form is sent back to the overview.
pub fn act(request: &Request, viewer: &Viewer) -> Result<Response> {
    let (server, mut state) = (&request.server, request.server.lock());
    let (problem, has_rubric) = viewer
        .problem(&state, request.text("problem"))
        .map(|it| (it.id, !it.loaded.problem.rubric.is_empty()))?;
    let (mut saved, mut url, account) = (
        SavedAction::default(),
        request.path.clone(),
        request.optional_id("account")?,
    );
    match request.text("action") {
        "visit" => {
            if state.markers.visit(
                &viewer.account,
                request.text("tab"),
                account.map(|account| (problem, account)),
                viewer.now,
            ) {
                server.changes.announce(ChangeTopic::Staff);
            }
        }
        "next" => {
            if !has_rubric && account.is_some() {
                decide(request, viewer, &mut state, problem, "done")?;
            }
            drop(state);
            url = next_student(request, viewer, problem, account)?;
        }
        "dismiss" => {
            let digest = Digest::try_from(request.text("item").to_owned())
                .map_err(|_| HttpError::not_found())?;
            state
                .database
                .set_dismissed(&[state.database.dismissed()?, vec![digest]].concat())?;
            server.changes.announce(ChangeTopic::Staff);
        }
        "show-dismissed" => {
            state.database.set_dismissed(&[])?;
            state.results_revision += 1;
        }
        "reassign" => reassign(request, viewer, &mut state, problem)?,
        name @ ("published" | "hide-names") => {
            let mut rules = state.rules.clone();
            rules
                .settings
                .set(name, request.text("value"))
                .map_err(HttpError::invalid)?;
            state.set_rules(rules)?;
            server.after_general_change(&mut state);
        }
        action => saved = decide(request, viewer, &mut state, problem, action)?,
    }
    match request.text("reply") {
        "json" => json(&serde_json::json!({ "saved": saved, "url": url })),
        _ => redirect(&url),
    }
}
