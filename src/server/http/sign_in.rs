//! Finds out who has sent a request, from a code or from a session's cookie.

use super::address::header;
use super::site::HttpContext;
use crate::server::changes::ChangeTopic;
use crate::server::error::{HttpError, Result};
use crate::server::request::redirect;
use crate::server_data::{Account, SESSION_LIFETIME, SignInSecret, Time};
use axum::http::header::{AUTHORIZATION, COOKIE, SET_COOKIE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use std::net::IpAddr;
use std::time::Duration;

pub enum Credential {
    None,
    Code(SignInSecret),
    Cookie(SignInSecret),
}

impl Credential {
    pub fn of(site: &HttpContext, headers: &HeaderMap) -> Self {
        let authorization = header(headers, AUTHORIZATION).and_then(|value| value.split_once(' '));
        if let Some((_, code)) =
            authorization.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        {
            return Self::Code(SignInSecret(code.into()));
        }
        // Another site on the same host may have set a cookie that is not ASCII.
        let lines = headers
            .get_all(COOKIE)
            .iter()
            .map(|line| String::from_utf8_lossy(line.as_bytes()));
        let token_in = |line: &str| {
            line.split(';').find_map(|pair| {
                Some(
                    pair.trim()
                        .strip_prefix(&site.cookie_name)?
                        .strip_prefix('=')?
                        .to_owned(),
                )
            })
        };
        lines
            .into_iter()
            .find_map(|line| token_in(&line))
            .map_or(Self::None, |token| Self::Cookie(SignInSecret(token)))
    }

    /// A valid code is never refused, however many wrong ones have come from the same address.
    pub fn account(&self, site: &HttpContext, client: IpAddr) -> Result<Account> {
        let database = &site.server.lock().database;
        let (found, message) = match self {
            Self::None => (
                None,
                "Sign in first. The API takes your code in the header `Authorization: Bearer CODE`.",
            ),
            Self::Cookie(token) => (
                database.account_with_session(token, Time::now())?,
                "You have been signed out. Sign in again.",
            ),
            Self::Code(code) => (
                database.account_with_code(code)?,
                "That code is not valid. Check it, or ask the staff for a new one.",
            ),
        };
        found.ok_or_else(|| match matches!(self, Self::Code(_)) && site.count_failure(client) {
            true => HttpError::too_many("That code is not valid, and many wrong codes have come from your address. Check it, or ask the staff for a new one."),
            false => HttpError::new(StatusCode::UNAUTHORIZED, message),
        })
    }
}

fn with_cookie(site: &HttpContext, token: &str, lifetime: Duration, url: &str) -> Result<Response> {
    let secure = if site.public_url.as_ref().is_some_and(|url| url.has_tls()) {
        "; Secure"
    } else {
        ""
    };
    let cookie = format!(
        "{}={token}; Path=/; Max-Age={}; HttpOnly; SameSite=Lax{secure}",
        site.cookie_name,
        lifetime.as_secs()
    );
    Ok(([(SET_COOKIE, cookie)], redirect(url)?).into_response())
}

/// `next` is the page that the person had asked for. It is used only if it is a path on this server.
pub fn sign_in(site: &HttpContext, code: &str, next: &str, client: IpAddr) -> Result<Response> {
    let account = Credential::Code(SignInSecret(code.into())).account(site, client)?;
    let token = site
        .server
        .lock()
        .database
        .start_session(account.id, Time::now())?;
    tracing::info!(account = %account.id, %client, "signed in");
    let is_own = next.starts_with('/')
        && !next.starts_with("//")
        && next
            .bytes()
            .all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    with_cookie(
        site,
        &token.0,
        SESSION_LIFETIME,
        if is_own { next } else { "/" },
    )
}

pub fn sign_out(site: &HttpContext, credential: &Credential) -> Result<Response> {
    if let Credential::Cookie(token) = credential {
        let database = &site.server.lock().database;
        if let Some(account) = database.account_with_session(token, Time::now())? {
            database.end_session(token)?;
            site.server
                .changes
                .announce(ChangeTopic::Account(account.id));
        }
    }
    with_cookie(site, "", Duration::ZERO, "/sign-in")
}
