//! The page on which staff change the settings, and set dates for single problems and students.

use super::layout::{PageLayout, render};
use crate::server::access::Viewer;
use crate::server::error::{HttpError, Result};
use crate::server::request::{Request, redirect};
use crate::server_data::{
    Account, CourseRules, ProblemId, Ranking, ScheduleOverride, ServerSettings, Time,
};
use askama::Template;
use axum::response::Response;

#[derive(Template)]
#[template(path = "settings.html")]
struct SettingsPage {
    layout: PageLayout,
    rules: CourseRules,
    students: Vec<Account>,
    problems: Vec<(ProblemId, String)>,
    is_saved: bool,
}

impl SettingsPage {
    fn student_of(&self, dates: &ScheduleOverride) -> String {
        self.students
            .iter()
            .find(|it| Some(it.id) == dates.account)
            .map_or("Everybody".into(), Account::label)
    }

    fn problem_of(&self, dates: &ScheduleOverride) -> &str {
        match dates.problem {
            None => "Every problem",
            Some(own) => self
                .problems
                .iter()
                .find(|(id, _)| *id == own)
                .map_or("A problem that is no longer served", |(_, name)| name),
        }
    }
}

pub fn show(request: &Request, viewer: &Viewer) -> Result<Response> {
    let state = request.server.lock();
    let mut page = SettingsPage {
        layout: PageLayout::new(request, viewer, &state)?,
        rules: state.rules.clone(),
        students: state.database.accounts()?,
        problems: state
            .problems
            .iter()
            .map(|problem| (problem.id, problem.loaded.name().to_owned()))
            .collect(),
        is_saved: !request.text("saved").is_empty(),
    };
    drop(state);
    page.students.retain(|account| !account.is_staff());
    page.students
        .sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    render(&page)
}

fn change_rules(
    request: &Request,
    url: &str,
    change: impl FnOnce(&mut CourseRules) -> Result<(), String>,
) -> Result<Response> {
    let state = &mut *request.server.lock();
    let mut rules = state.rules.clone();
    change(&mut rules).map_err(|what| HttpError::invalid(format!("Nothing was saved: {what}.")))?;
    state.set_rules(rules)?;
    request.server.after_general_change(state);
    redirect(url)
}

/// Changes the settings that the form has a field for. For a check box, the form also has an empty
/// field of the same name.
pub fn save(request: &Request, _: &Viewer) -> Result<Response> {
    change_rules(
        request,
        "/staff/settings?saved=1",
        |CourseRules { settings, .. }| {
            for name in ServerSettings::NAMES
                .into_iter()
                .filter(|name| request.fields.iter().any(|(key, _)| key == name))
            {
                if request.text(name) != settings.text(name) {
                    settings
                        .set(name, request.text(name))
                        .map_err(|what| format!("{name}: {what}"))?;
                }
            }
            settings.check()
        },
    )
}

/// Sets the dates for one student or problem, or removes them if both are empty.
pub fn save_dates(request: &Request, _: &Viewer) -> Result<Response> {
    let (account, problem) = (
        request.optional_id("account")?,
        request.optional_id("problem")?,
    );
    change_rules(request, "/staff/settings#dates", |rules| {
        let date = |name| {
            Some(request.text(name))
                .filter(|text| !text.is_empty())
                .map(str::parse::<Time>)
                .transpose()
        };
        let dates = ScheduleOverride {
            account,
            problem,
            opens: date("opens")?,
            closes: date("closes")?,
        };
        rules.set_override(dates);
        match rules.opens(account, problem).zip(rules.closes(account, problem)) {
            _ if account.is_none() && problem.is_none() => Err("choose a student or a problem; the dates for everybody are among the settings above".into()),
            Some((opens, closes)) if closes <= opens && dates.opens.or(dates.closes).is_some() => Err(format!("it would open at {opens} and close at {closes}")),
            _ => Ok(()),
        }
    })
}
