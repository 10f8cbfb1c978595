//! The pages that anybody may see. They show nothing of the server's data.

use super::layout::render;
use crate::server::error::{HttpError, Result};
use askama::Template;
use axum::response::Response;

#[derive(Template)]
#[template(path = "sign-in.html")]
struct SignInPage<'a> {
    next: &'a str,
    error: &'a str,
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    title: &'a str,
    message: &'a str,
}

pub fn sign_in_page(next: &str, error: &str) -> Result<Response> {
    render(&SignInPage { next, error })
}

pub fn error_page(error: &HttpError) -> Result<Response> {
    render(&ErrorPage {
        title: error.status.canonical_reason().unwrap_or("Error"),
        message: &error.message,
    })
}
