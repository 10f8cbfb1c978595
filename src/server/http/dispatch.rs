//! Takes each request through the same checks to its route's handler, and turns errors into responses.

use super::address::{check_host_and_origin, client_address, header};
use super::events::EventStream;
use super::sign_in::{Credential, sign_in, sign_out};
use super::site::HttpContext;
use super::upload;
use crate::mutex::lock;
use crate::server::access::Viewer;
use crate::server::error::{HttpError, Result};
use crate::server::limits::{FORM_TIME, MAX_FORM_SIZE, MAX_OPEN_REQUESTS, UPLOAD_TIME};
use crate::server::pages::plain;
use crate::server::problem::url_encoded;
use crate::server::request::{Endpoint, Request, Route, Upload, json, redirect};
use crate::server_data::Time;
use axum::Router;
use axum::extract::{FromRequestParts, RawPathParams, Request as HttpRequest};
use axum::http::header::{ACCEPT, CONTENT_TYPE, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, on};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use tower_http::catch_panic::CatchPanicLayer;

/// Each response gets these, unless its handler has set them. Without `no-store`, the next person at a
/// lab's computer could go back to somebody's pages.
const HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; connect-src 'self'; frame-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// The address at the other end of the connection.
#[derive(Clone, Copy)]
pub struct PeerAddress(pub IpAddr);

async fn within<T>(time: Duration, receiving: impl Future<Output = Result<T>>) -> Result<T> {
    let too_slow = |_| {
        HttpError::new(
            StatusCode::REQUEST_TIMEOUT,
            format!(
                "The request did not arrive within {} seconds. Check your connection, and send it again.",
                time.as_secs()
            ),
        )
    };
    tokio::time::timeout(time, receiving)
        .await
        .map_err(too_slow)?
}

async fn form_fields(request: HttpRequest) -> Result<Vec<(String, String)>> {
    let body = axum::body::to_bytes(request.into_body(), MAX_FORM_SIZE.0 as usize).await;
    let body = body.map_err(|_| {
        HttpError::too_large(format!(
            "A form may hold at most {MAX_FORM_SIZE}. Shorten your text."
        ))
    })?;
    Ok(form_urlencoded::parse(&body).into_owned().collect())
}

async fn answer(
    site: &Arc<HttpContext>,
    endpoint: Endpoint,
    http: HttpRequest,
) -> Result<Response> {
    let (mut parts, body) = http.into_parts();
    let in_path = RawPathParams::from_request_parts(&mut parts, &())
        .await
        .map_err(|_| HttpError::not_found())?;
    let in_query = Vec::from_iter(
        form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes()).into_owned(),
    );
    let peer = parts
        .extensions
        .get::<PeerAddress>()
        .ok_or_else(|| HttpError::internal("a request has no address"))?;
    let (client, credential) = (
        client_address(peer.0, &parts.headers, site.public_url.as_ref()),
        Arc::new(Credential::of(site, &parts.headers)),
    );
    let path = parts.uri.path().to_owned();
    let request = |in_form: Vec<_>, upload| Request {
        server: site.server.clone(),
        path,
        fields: in_path
            .iter()
            .map(|(name, value)| (name.into(), value.into()))
            .chain(in_form)
            .chain(in_query)
            .collect(),
        upload,
    };
    let http = HttpRequest::from_parts(parts, body);
    match endpoint {
        Endpoint::Asset(media_type, parts) => {
            return Ok(([(CONTENT_TYPE, media_type)], parts.concat()).into_response());
        }
        Endpoint::SignInPage => {
            return plain::sign_in_page(request(Vec::new(), Upload::default()).text("next"), "");
        }
        Endpoint::SignOut => return site.blocking(move |site| sign_out(site, &credential)).await,
        Endpoint::SignIn => {
            let request = request(
                within(FORM_TIME, form_fields(http)).await?,
                Upload::default(),
            );
            let next = request.text("next").to_owned();
            return match site
                .blocking(move |site| {
                    sign_in(site, request.text("code"), request.text("next"), client)
                })
                .await
            {
                Err(error) if error.cause.is_none() => {
                    Ok((error.status, plain::sign_in_page(&next, &error.message)?).into_response())
                }
                outcome => outcome,
            };
        }
        Endpoint::Events | Endpoint::SignedIn(_) | Endpoint::Upload(_) | Endpoint::Staff(_) => {}
    }

    let checked = credential.clone();
    let account = site
        .blocking(move |site| checked.account(site, client))
        .await?;
    let activity = site.activity(account.id);
    let too_many = |_| {
        HttpError::too_many(format!(
            "Your account has {MAX_OPEN_REQUESTS} requests open. Close some of its pages, and try again."
        ))
    };
    let permit = activity
        .requests
        .clone()
        .try_acquire_owned()
        .map_err(too_many)?;
    let (handler, request, folder) = match endpoint {
        Endpoint::Staff(_) if !account.is_staff() => {
            return Err(HttpError::new(
                StatusCode::FORBIDDEN,
                "Only staff can use this page. Go back to the list of problems.",
            ));
        }
        Endpoint::SignedIn(handler) | Endpoint::Staff(handler) => (
            handler,
            request(
                within(FORM_TIME, form_fields(http)).await?,
                Upload::default(),
            ),
            None,
        ),
        Endpoint::Upload(handler) => {
            let _turn = activity.uploads.acquire().await;
            let folder = site.server.session.engine.new_temp_dir()?;
            let (fields, upload) =
                within(UPLOAD_TIME, upload::receive(http, folder.path())).await?;
            (handler, request(fields, upload), Some(folder))
        }
        _ => {
            let request = request(Vec::new(), Upload::default());
            let stream = EventStream {
                site: site.clone(),
                credential,
                client,
                is_for_scoreboard: request.text("page") == "/scoreboard",
                _permit: permit,
            };
            return Ok(stream.respond(&account, Time(request.text("since").parse().unwrap_or(0))));
        }
    };
    // The time of a submission is the moment at which its upload is complete.
    let viewer = Viewer {
        account,
        now: Time::now(),
    };
    site.blocking(move |_| {
        let _held = (permit, folder.as_ref().map(|_| lock(&activity.storing)));
        handler(&request, &viewer)
    })
    .await
}

/// `page` is the address that a browser has asked for, or `None` if the client wants JSON.
fn error_response(error: &HttpError, page: Option<&str>) -> Result<Response> {
    let mut response = match page {
        Some(page) if error.status == StatusCode::UNAUTHORIZED => {
            return redirect(&format!("/sign-in?next={}", url_encoded(page)));
        }
        Some(_) => plain::error_page(error)?,
        None => json(&serde_json::json!({ "message": error.message }))?,
    };
    if error.status == StatusCode::UNAUTHORIZED {
        response
            .headers_mut()
            .insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    Ok((error.status, response).into_response())
}

/// Without an endpoint, the request gets the error that is given in its place.
async fn respond(
    site: Arc<HttpContext>,
    endpoint: Result<Endpoint>,
    http: HttpRequest,
) -> Response {
    let (method, uri) = (http.method().clone(), http.uri().clone());
    let wants_json = uri.path().starts_with("/api/")
        || header(http.headers(), ACCEPT).is_some_and(|types| {
            types.starts_with("application/json") || types == "text/event-stream"
        });
    let page = uri
        .path_and_query()
        .filter(|_| method == Method::GET)
        .map_or("/", |page| page.as_str());
    let outcome = match check_host_and_origin(&method, http.headers(), site.public_url.as_ref())
        .and(endpoint)
    {
        Ok(endpoint) => answer(&site, endpoint, http).await,
        Err(error) => Err(error),
    };
    if let Some(cause) = outcome.as_ref().err().and_then(|error| error.cause.clone()) {
        let _ = site
            .blocking(move |site| {
                site.server.alert(format!("a request has failed: {cause}"));
                Ok(())
            })
            .await;
    }
    let outcome =
        outcome.or_else(|error| error_response(&error, Some(page).filter(|_| !wants_json)));
    let mut response = outcome.unwrap_or_else(|error| error.status.into_response());
    for (name, value) in HEADERS {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}

pub fn router(site: Arc<HttpContext>, routes: &[Route]) -> Router {
    let mut router = Router::new();
    for (method, path, endpoint) in routes.iter().cloned() {
        tracing::debug!("route {method} {path}");
        let (site, filter) = (
            site.clone(),
            if method == Method::GET {
                MethodFilter::GET
            } else {
                MethodFilter::POST
            },
        );
        // Only the route is logged. The address itself might hold a code that somebody put there by mistake.
        let handler = async move |http| {
            let response = respond(site, Ok(endpoint), http).await;
            tracing::debug!(%method, path, status = response.status().as_u16(), "request");
            response
        };
        router = router.route(path, on(filter, handler));
    }
    let wrong_method = || {
        HttpError::new(
            StatusCode::METHOD_NOT_ALLOWED,
            "This address does not take that kind of request. Check the method.",
        )
    };
    let other = site.clone();
    (router.method_not_allowed_fallback(move |http| respond(other, Err(wrong_method()), http)))
        .fallback(move |http| respond(site, Err(HttpError::not_found()), http))
        .layer(CatchPanicLayer::new())
}
