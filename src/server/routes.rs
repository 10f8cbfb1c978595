//! Every route of the server. `tests/cli/serve/secrets.rs` must list each of them.

use super::api;
use super::pages::{
    accounts, home, mark_one, marking, problem, questions, rejudge, reports, scoreboard, settings,
    staff, submissions,
};
use super::request::Endpoint::*;
use super::request::Route;
use crate::report::PAGE_STYLE;
use axum::http::Method;

const GET: Method = Method::GET;
const POST: Method = Method::POST;

#[rustfmt::skip]
pub const ROUTES: &[Route] = &[
    (GET, "/site.css", Asset("text/css; charset=utf-8", &[PAGE_STYLE, include_str!("assets/site.css")])),
    (GET, "/site.js", Asset("text/javascript; charset=utf-8", &[include_str!("assets/site.js")])),
    (GET, "/marking.js", Asset("text/javascript; charset=utf-8", &[include_str!("assets/marking.js")])),
    (GET, "/sign-in", SignInPage),
    (POST, "/sign-in", SignIn),
    (POST, "/sign-out", SignOut),
    (GET, "/events", Events),

    (GET, "/", SignedIn(home::show)),
    (GET, "/problems/{problem}", SignedIn(problem::show)),
    (GET, "/problems/{problem}/statement.pdf", SignedIn(problem::pdf)),
    (GET, "/problems/{problem}/images/{number}", SignedIn(problem::image)),
    (GET, "/problems/{problem}/samples/{number}/{part}", SignedIn(problem::sample_file)),
    (GET, "/submissions", SignedIn(submissions::list)),
    (POST, "/submissions", Upload(submissions::create)),
    (GET, "/submissions/{id}", SignedIn(submissions::show)),
    (GET, "/submissions/{id}/files/{number}", SignedIn(submissions::file)),
    (GET, "/scoreboard", SignedIn(scoreboard::show)),
    (GET, "/questions", SignedIn(questions::show)),
    (POST, "/questions", SignedIn(questions::create)),

    (GET, "/staff", Staff(staff::show)),
    (POST, "/staff/retry", Staff(staff::retry_judge_errors)),
    (POST, "/staff/fixes", Staff(staff::request_fixes)),
    (POST, "/staff/questions/{id}", Staff(questions::answer)),
    (GET, "/staff/settings", Staff(settings::show)),
    (POST, "/staff/settings", Staff(settings::save)),
    (POST, "/staff/dates", Staff(settings::save_dates)),
    (GET, "/staff/accounts", Staff(accounts::show)),
    (POST, "/staff/accounts", Staff(accounts::create)),
    (POST, "/staff/accounts/{id}", Staff(accounts::change)),
    (GET, "/staff/problems/{problem}", Staff(rejudge::show)),
    (POST, "/staff/problems/{problem}", Staff(rejudge::change)),
    (GET, "/staff/marking", Staff(marking::first_problem)),
    (GET, "/staff/marking/{problem}", Staff(marking::show)),
    (POST, "/staff/marking/{problem}", Staff(marking::act)),
    (GET, "/staff/marking/{problem}/{id}", Staff(mark_one::show)),
    (GET, "/staff/reports/{format}", Staff(reports::download)),

    (GET, "/api/v1/problems", SignedIn(api::problems)),
    (POST, "/api/v1/submissions", Upload(api::create_submission)),
    (GET, "/api/v1/submissions", SignedIn(api::submissions)),
    (GET, "/api/v1/submissions/{id}", SignedIn(api::submission)),
    (GET, "/api/v1/scoreboard", SignedIn(api::scoreboard)),
];
