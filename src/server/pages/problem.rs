//! A problem's page: its statement and samples, beside the form to submit and the viewer's attempts.

use super::attempts::{SubmissionCard, SubmissionTable};
use super::home::ProblemStanding;
use super::layout::{PageLayout, render};
use crate::model::{Bytes, FilePreview, pluralize};
use crate::report::number;
use crate::server::access::Viewer;
use crate::server::error::{HttpError, Result};
use crate::server::limits::MAX_UPLOAD_SIZE;
use crate::server::problem::LoadedProblem;
use crate::server::request::{Request, attachment, inline_file};
use crate::server::submit::{attempts_left, require_open};
use crate::server_data::{Ranking, SubmissionFilter};
use crate::statement::{Statement, image_type};
use askama::Template;
use axum::response::Response;
use std::io::Read;
use std::sync::Arc;

const MAX_LISTED_ATTEMPTS: u32 = 10;

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage {
    layout: PageLayout,
    standing: ProblemStanding,
    /// Why the viewer cannot submit, if they cannot.
    refusal: Option<String>,
    /// Sentences on which attempt counts, late work and the number of attempts.
    rules: String,
    latest: Option<SubmissionCard>,
    attempts: SubmissionTable,
}

impl ProblemPage {
    /// Describes the limits, and the names that a program must use.
    fn facts(&self) -> Vec<String> {
        let loaded = &self.standing.problem;
        let (limits, spec) = (loaded.settled.limits(), &loaded.problem.spec);
        let mut facts = vec![format!("{} and {}", limits.all.time, limits.all.memory)];
        let own = limits
            .by_language
            .iter()
            .filter(|(language, _)| loaded.languages.contains(language));
        facts.extend(own.map(|(language, limits)| {
            format!("{language}: {} and {}", limits.time, limits.memory)
        }));
        facts.extend(
            spec.rules
                .call
                .iter()
                .map(|name| format!("write the function {name}")),
        );
        facts.extend(spec.io.input.iter().map(|name| format!("reads {name}")));
        facts.extend(spec.io.output.iter().map(|name| format!("writes {name}")));
        facts.extend(spec.interactor.iter().map(|_| "interactive".to_owned()));
        facts.extend(loaded.problem.rubric.iter().map(|item| {
            format!(
                "{} more points by hand for {}",
                number(item.points),
                item.name
            )
        }));
        facts
    }

    /// Returns the language that is chosen when the page opens: that of the last attempt.
    fn last_language(&self) -> &str {
        let mut languages = self
            .attempts
            .rows
            .iter()
            .filter_map(|row| row.submission.language.as_deref());
        languages.next().unwrap_or_default()
    }
}

pub fn show(request: &Request, viewer: &Viewer) -> Result<Response> {
    let state = request.server.lock();
    let (problem, settings) = (
        viewer.problem(&state, request.text("problem"))?,
        &state.rules.settings,
    );
    let filter = SubmissionFilter::of(viewer.account.id, problem.id);
    let attempts = SubmissionTable::new(viewer, &state, filter, MAX_LISTED_ATTEMPTS)?;
    let mut rules = String::from(match settings.ranking {
        Ranking::Icpc => "Each rejected attempt before the accepted one costs 20 minutes.",
        Ranking::None if !settings.counts_best => "Your last attempt counts.",
        _ => "Your best attempt counts.",
    });
    match (settings.allows_late, settings.late_penalty) {
        (false, _) => {}
        _ if settings.ranking == Ranking::Icpc => rules += " Late work is judged, but not ranked.",
        (true, None) => rules += " Late work is taken, and counts if it scores more.",
        (true, Some(penalty)) => {
            rules += &format!(" Late work loses {penalty}, and counts if it then scores more.")
        }
    }
    if let Some(left) = attempts_left(viewer, &state, problem)? {
        rules += &format!(" You have {} left.", pluralize(left, "attempt"));
    }
    let page = ProblemPage {
        layout: PageLayout::new(request, viewer, &state)?,
        standing: ProblemStanding::new(viewer, &state, problem)?,
        refusal: require_open(&request.server, viewer, &state, problem)
            .err()
            .map(|error| error.message),
        rules,
        latest: attempts
            .rows
            .first()
            .map(|row| SubmissionCard::new(viewer, &state, row.submission.id, false))
            .transpose()?,
        attempts,
    };
    drop(state);
    render(&page)
}

fn loaded(request: &Request, viewer: &Viewer) -> Result<Arc<LoadedProblem>> {
    Ok(viewer
        .problem(&request.server.lock(), request.text("problem"))?
        .loaded
        .clone())
}

pub fn pdf(request: &Request, viewer: &Viewer) -> Result<Response> {
    match &loaded(request, viewer)?.statement {
        Statement::Pdf(path) => inline_file("application/pdf", std::fs::read(path)?),
        _ => Err(HttpError::not_found()),
    }
}

pub fn image(request: &Request, viewer: &Viewer) -> Result<Response> {
    let loaded = loaded(request, viewer)?;
    let Statement::Html { images, .. } = &loaded.statement else {
        return Err(HttpError::not_found());
    };
    let path = images
        .get(request.id::<usize>("number")?)
        .ok_or_else(HttpError::not_found)?;
    inline_file(
        image_type(path).ok_or_else(HttpError::not_found)?,
        std::fs::read(path)?,
    )
}

/// Gives a sample's input, its answer, or the data file with a number.
pub fn sample_file(request: &Request, viewer: &Viewer) -> Result<Response> {
    let (loaded, number) = (loaded(request, viewer)?, request.id::<usize>("number")?);
    let (index, preview) = loaded
        .samples
        .get(number.wrapping_sub(1))
        .ok_or_else(HttpError::not_found)?;
    let case = &loaded.problem.spec.cases[*index];
    let (name, blob) = match request.text("part") {
        "input" => (format!("sample-{number}.in"), case.input()),
        "answer" if preview.answer.is_some() => (format!("sample-{number}.out"), case.answer()),
        _ => case
            .invocation
            .files
            .get(request.id::<usize>("part")?)
            .map(|file| (file.name.clone(), &file.blob))
            .ok_or_else(HttpError::not_found)?,
    };
    let mut bytes = Vec::new();
    blob.open()?.read_to_end(&mut bytes)?;
    attachment(&name, bytes)
}
