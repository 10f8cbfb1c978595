//! The page on which staff add, disable and renew accounts.

use super::layout::{PageLayout, render};
use crate::server::access::Viewer;
use crate::server::changes::ChangeTopic;
use crate::server::error::{HttpError, Result};
use crate::server::request::{Request, redirect};
use crate::server_data::{Account, AccountRole, DataError, Database, IssuedCode};
use askama::Template;
use axum::response::Response;
use unicode_normalization::UnicodeNormalization;

const MAX_NAME_CHARACTERS: usize = 100;

#[derive(Template)]
#[template(path = "accounts.html")]
struct AccountsPage {
    layout: PageLayout,
    accounts: Vec<Account>,
    /// A code that has just been made. It is shown this once.
    issued: Option<IssuedCode>,
}

fn page(request: &Request, viewer: &Viewer, issued: Option<IssuedCode>) -> Result<Response> {
    let state = request.server.lock();
    let mut page = AccountsPage {
        layout: PageLayout::new(request, viewer, &state)?,
        accounts: state.database.accounts()?,
        issued,
    };
    drop(state);
    page.accounts.sort_by(|a, b| {
        b.is_staff()
            .cmp(&a.is_staff())
            .then_with(|| alphanumeric_sort::compare_str(&a.name, &b.name))
    });
    render(&page)
}

pub fn show(request: &Request, viewer: &Viewer) -> Result<Response> {
    page(request, viewer, None)
}

/// Has `make` create a code, writes the code to its file, and shows it.
fn issue(
    request: &Request,
    viewer: &Viewer,
    make: impl FnOnce(&Database) -> Result<IssuedCode, DataError>,
) -> Result<Response> {
    let (server, state) = (&request.server, request.server.lock());
    let issued = state.database.transaction(|| {
        let issued = make(&state.database)?;
        server
            .directory
            .write_codes(issued.account.role, std::slice::from_ref(&issued))?;
        Ok(issued)
    })?;
    drop(state);
    server
        .changes
        .announce(ChangeTopic::Account(issued.account.id));
    page(request, viewer, Some(issued))
}

pub fn create(request: &Request, viewer: &Viewer) -> Result<Response> {
    let [name, id] = ["name", "id"].map(|field| String::from_iter(request.text(field).nfc()));
    if name.is_empty() || name.chars().count().max(id.chars().count()) > MAX_NAME_CHARACTERS {
        return Err(HttpError::invalid(format!(
            "Give a name. It and the ID may have at most {MAX_NAME_CHARACTERS} characters each."
        )));
    }
    let role = if request.text("role") == AccountRole::Staff.name() {
        AccountRole::Staff
    } else {
        AccountRole::Student
    };
    issue(request, viewer, |database| {
        database.add_account(role, &name, Some(&*id).filter(|id| !id.is_empty()))
    })
}

pub fn change(request: &Request, viewer: &Viewer) -> Result<Response> {
    let account = request
        .server
        .lock()
        .database
        .account(request.id("id")?)?
        .ok_or_else(HttpError::not_found)?;
    let is_disabled = match request.text("action") {
        "renew" => return issue(request, viewer, |database| database.renew_code(account)),
        "disable" if account.id == viewer.account.id => {
            return Err(HttpError::conflict(
                "You cannot disable your own account. Ask another member of staff.",
            ));
        }
        "disable" => true,
        "enable" => false,
        _ => {
            return Err(HttpError::invalid(
                "The action must be renew, disable or enable.",
            ));
        }
    };
    request
        .server
        .lock()
        .database
        .set_disabled(account.id, is_disabled)?;
    request
        .server
        .changes
        .announce(ChangeTopic::Account(account.id));
    request.server.changes.announce(ChangeTopic::Scoreboard);
    redirect(&format!("/staff/accounts#account-{}", account.id))
}
