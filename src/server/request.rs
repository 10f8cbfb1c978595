//! A request as the pages and the API get it, and the responses that they give.

use super::access::Viewer;
use super::error::{HttpError, Result};
use super::problem::url_encoded;
use super::state::Server;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::http::{HeaderValue, Method};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Serialize;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

pub type Handler = fn(&Request, &Viewer) -> Result<Response>;

/// What happens to a request for a route, and who may send it.
#[derive(Clone, Copy)]
pub enum Endpoint {
    /// A file that is the same for everybody, with its media type.
    Asset(&'static str, &'static [&'static str]),
    SignInPage,
    SignIn,
    SignOut,
    Events,
    SignedIn(Handler),
    /// Like `SignedIn`, with a multipart form. The handler runs for one upload of an account at a time.
    Upload(Handler),
    Staff(Handler),
}

pub type Route = (Method, &'static str, Endpoint);

/// A file of an upload, in a temporary folder.
#[derive(Clone)]
pub struct UploadedFile {
    pub name: String,
    pub path: PathBuf,
    pub size: u64,
}

#[derive(Default)]
pub struct Upload {
    pub files: Vec<UploadedFile>,
    /// The code in the form's text box. It has no name yet.
    pub pasted: Option<UploadedFile>,
}

pub struct Request {
    pub server: Arc<Server>,
    pub path: String,
    /// The parameters in the path, then the form's fields, then those of the query.
    pub fields: Vec<(String, String)>,
    pub upload: Upload,
}

impl Request {
    /// Returns an empty text if the field is absent.
    pub fn text(&self, name: &str) -> &str {
        self.fields
            .iter()
            .find(|(key, _)| key == name)
            .map_or("", |(_, value)| value.trim())
    }

    /// Reads a number that names something, such as a submission.
    pub fn id<T: FromStr>(&self, name: &str) -> Result<T> {
        self.text(name).parse().map_err(|_| HttpError::not_found())
    }

    pub fn optional_id<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        (!self.text(name).is_empty())
            .then(|| self.id(name))
            .transpose()
    }
}

pub fn json(value: &impl Serialize) -> Result<Response> {
    let mut body = Vec::new();
    crate::report::write_json(value, &mut body)?;
    Ok(([(CONTENT_TYPE, "application/json")], body).into_response())
}

/// Sends the browser on to `url`, so that reloading the page does not send a form again.
pub fn redirect(url: &str) -> Result<Response> {
    Ok(Redirect::to(url).into_response())
}

/// Returns a file that the browser shows. If it is opened by itself, no script in it runs.
pub fn inline_file(media_type: &'static str, bytes: Vec<u8>) -> Result<Response> {
    // Chromium shows no PDF under `sandbox`.
    let policy = match media_type {
        "application/pdf" => "frame-ancestors 'self'",
        _ => "sandbox; default-src 'none'; style-src 'unsafe-inline'",
    };
    Ok((
        [
            (CONTENT_TYPE, media_type),
            (CONTENT_SECURITY_POLICY, policy),
        ],
        bytes,
    )
        .into_response())
}

/// Returns a file that the browser saves, and never shows as a page of this site.
pub fn attachment(name: &str, bytes: Vec<u8>) -> Result<Response> {
    let name = url_encoded(name.rsplit('/').next().unwrap_or(name));
    let disposition = HeaderValue::try_from(format!("attachment; filename*=UTF-8''{name}"))
        .map_err(HttpError::internal)?;
    let mut response = inline_file("application/octet-stream", bytes)?;
    response
        .headers_mut()
        .insert(CONTENT_DISPOSITION, disposition);
    Ok(response)
}
