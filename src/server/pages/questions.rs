//! Students' questions, staff's answers, and announcements.

use super::layout::{PageLayout, render};
use crate::server::access::Viewer;
use crate::server::changes::ChangeTopic;
use crate::server::error::{HttpError, Result};
use crate::server::limits::{MAX_TEXT_CHARACTERS, MAX_UNANSWERED_QUESTIONS};
use crate::server::problem::LoadedProblem;
use crate::server::request::{Request, redirect};
use crate::server_data::{Account, Question};
use askama::Template;
use axum::response::Response;
use std::sync::Arc;

struct QuestionView {
    question: Question,
    /// Other students do not learn who has asked.
    asker: Option<Account>,
    problem: Option<Arc<LoadedProblem>>,
}

#[derive(Template)]
#[template(path = "questions.html")]
struct QuestionsPage<'a> {
    layout: PageLayout,
    questions: Vec<QuestionView>,
    problems: Vec<Arc<LoadedProblem>>,
    /// What the link that led here says the question is about.
    about_problem: &'a str,
    about_submission: &'a str,
}

pub fn required_text(request: &Request, name: &str) -> Result<String> {
    let text = request.text(name).replace("\r\n", "\n");
    match text.chars().count() {
        0 => Err(HttpError::invalid("Write some text first.")),
        1..=MAX_TEXT_CHARACTERS => Ok(text),
        _ => Err(HttpError::too_large(format!(
            "A text may have at most {MAX_TEXT_CHARACTERS} characters. Shorten it."
        ))),
    }
}

pub fn show(request: &Request, viewer: &Viewer) -> Result<Response> {
    let state = request.server.lock();
    let mut page = QuestionsPage {
        layout: PageLayout::new(request, viewer, &state)?,
        questions: Vec::new(),
        problems: viewer
            .problems(&state)
            .map(|problem| problem.loaded.clone())
            .collect(),
        about_problem: request.text("problem"),
        about_submission: request.text("submission"),
    };
    for question in viewer.questions(&state)? {
        let asker = question
            .account
            .map(|id| state.database.account(id))
            .transpose()?
            .flatten();
        let problem = question
            .problem
            .and_then(|id| Some(state.problem(id)?.loaded.clone()));
        page.questions.push(QuestionView {
            question,
            asker,
            problem,
        });
    }
    if !viewer.is_staff() && std::mem::take(&mut page.layout.question_count) > 0 {
        state
            .database
            .mark_answers_read(viewer.account.id, viewer.now)?;
    }
    drop(state);
    render(&page)
}

/// Stores a student's question, or an announcement by staff.
pub fn create(request: &Request, viewer: &Viewer) -> Result<Response> {
    let (state, text) = (request.server.lock(), required_text(request, "text")?);
    let mut new = Question {
        time: viewer.now,
        ..Question::default()
    };
    if !request.text("problem").is_empty() {
        new.problem = Some(viewer.problem(&state, request.text("problem"))?.id);
    }
    if viewer.is_staff() {
        (new.answer, new.answer_time, new.is_public) = (Some(text), Some(viewer.now), true);
    } else {
        if let Some(id) = request.optional_id("submission")? {
            (new.submission, new.problem) = (Some(id), Some(viewer.submission(&state, id)?.1.id));
        }
        if viewer
            .questions(&state)?
            .iter()
            .filter(|question| question.answer.is_none())
            .count()
            >= MAX_UNANSWERED_QUESTIONS
        {
            return Err(HttpError::too_many(format!(
                "You have {MAX_UNANSWERED_QUESTIONS} unanswered questions. Wait for an answer before you ask another."
            )));
        }
        (new.account, new.text) = (Some(viewer.account.id), text);
    }
    state.database.add_question(&new)?;
    request.server.changes.announce(
        new.account
            .map_or(ChangeTopic::Everyone, ChangeTopic::Account),
    );
    redirect("/questions")
}

pub fn answer(request: &Request, viewer: &Viewer) -> Result<Response> {
    let (state, is_public) = (request.server.lock(), request.text("to") == "all");
    let old = state
        .database
        .question(request.id("id")?)?
        .ok_or_else(HttpError::not_found)?;
    state.database.answer_question(
        old.id,
        &required_text(request, "answer")?,
        is_public,
        viewer.now,
    )?;
    let asker = old.account.filter(|_| !is_public && !old.is_public);
    request
        .server
        .changes
        .announce(asker.map_or(ChangeTopic::Everyone, ChangeTopic::Account));
    redirect("/questions")
}
