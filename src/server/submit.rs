//! Checks an upload against the deadline and the limits, and stores it as a submission.

use super::access::Viewer;
use super::changes::ChangeTopic;
use super::error::{HttpError, Result};
use super::limits::{MAX_STORED_BYTES, MAX_STORED_SUBMISSIONS, MAX_WAITING_SUBMISSIONS};
use super::request::{Request, UploadedFile};
use super::state::{ServedProblem, Server, ServerState};
use crate::classroom::code_version;
use crate::language::Language;
use crate::model::{Bytes, join_list, pluralize};
use crate::server_data::{ResultSlot, StoredFile, StoredSubmission, SubmissionId};
use axum::http::StatusCode;

/// Returns how many more attempts the viewer has on a problem, or `None` if there is no limit.
pub fn attempts_left(
    viewer: &Viewer,
    state: &ServerState,
    problem: &ServedProblem,
) -> Result<Option<usize>> {
    let Some(max) = state
        .rules
        .settings
        .max_attempts
        .filter(|_| !viewer.is_staff())
    else {
        return Ok(None);
    };
    let attempts = state
        .database
        .attempts(viewer.account.id, problem.id, ResultSlot::InForce)?;
    Ok(Some(
        (max as usize).saturating_sub(
            attempts
                .iter()
                .filter(|attempt| !attempt.is_judge_error())
                .count(),
        ),
    ))
}

/// Fails if the viewer can submit nothing more to this problem.
pub fn require_open(
    server: &Server,
    viewer: &Viewer,
    state: &ServerState,
    problem: &ServedProblem,
) -> Result<()> {
    if let Some(why) = server.upload_refusal {
        return Err(HttpError::new(StatusCode::FORBIDDEN, why));
    }
    let closes = state
        .rules
        .closes(Some(viewer.account.id), Some(problem.id));
    if let Some(closes) = closes.filter(|&closes| {
        closes < viewer.now && !state.rules.settings.allows_late && !viewer.is_staff()
    }) {
        return Err(HttpError::new(
            StatusCode::FORBIDDEN,
            format!("This problem closed at {closes}. Ask the staff if you need more time."),
        ));
    }
    match attempts_left(viewer, state, problem)?.zip(state.rules.settings.max_attempts) {
        Some((0, max)) => Err(HttpError::too_many(format!(
            "You have used your {} on this problem. Ask the staff if you need more.",
            pluralize(max as usize, "attempt")
        ))),
        _ => Ok(()),
    }
}

fn require_room(viewer: &Viewer, state: &ServerState, size: Bytes) -> Result<()> {
    let (database, account) = (&state.database, viewer.account.id);
    if state.waiting.count_of(account) >= MAX_WAITING_SUBMISSIONS {
        return Err(HttpError::too_many(format!(
            "You have {MAX_WAITING_SUBMISSIONS} submissions that are not judged yet. Wait for one of them, and submit again."
        )));
    }
    if database.stored_bytes(account)? + size > MAX_STORED_BYTES
        || database.submission_count(account)? >= MAX_STORED_SUBMISSIONS
    {
        let limits = format!("{MAX_STORED_BYTES} or {MAX_STORED_SUBMISSIONS} submissions");
        return Err(HttpError::too_large(format!(
            "An account can store at most {limits}, and this upload would pass that. Submit only your source files, or ask the staff."
        )));
    }
    Ok(())
}

/// Returns the name of the file for pasted code in `language`.
fn pasted_file_name(problem: &ServedProblem, language: &str) -> Result<String> {
    let (loaded, language) = (&problem.loaded, Language::from(language));
    let config = loaded
        .problem
        .spec
        .languages
        .config(&language)
        .filter(|_| loaded.languages.contains(&language));
    let unknown = || {
        HttpError::invalid(format!(
            "Choose the language of your code: {}.",
            join_list(loaded.languages.iter().map(Language::name))
        ))
    };
    Ok(format!(
        "main.{}",
        config
            .and_then(|config| config.extensions().next())
            .ok_or_else(unknown)?
    ))
}

/// Stores the request's upload. It is on the disk when this returns. The caller must not run this
/// twice at once for one account, or both uploads could pass a limit that has room for one.
pub fn submit(request: &Request, viewer: &Viewer) -> Result<SubmissionId> {
    let (server, state) = (&*request.server, request.server.lock());
    if request.text("problem").is_empty() {
        return Err(HttpError::invalid(
            "Name the problem in the form's field `problem`.",
        ));
    }
    let problem = viewer.problem(&state, request.text("problem"))?;
    require_open(server, viewer, &state, problem)?;
    let mut uploaded = request.upload.files.clone();
    let language = match (&request.upload.pasted, uploaded.is_empty()) {
        (None, true) => {
            return Err(HttpError::invalid(
                "There is nothing to judge. Paste your code, or choose a file.",
            ));
        }
        (Some(_), false) => {
            return Err(HttpError::invalid(
                "You have both pasted code and chosen a file. Remove one of the two.",
            ));
        }
        (None, false) => None,
        (Some(pasted), true) => {
            uploaded.push(UploadedFile {
                name: pasted_file_name(problem, request.text("language"))?,
                ..pasted.clone()
            });
            Some(request.text("language").to_owned())
        }
    };
    require_room(
        viewer,
        &state,
        Bytes(uploaded.iter().map(|file| file.size).sum()),
    )?;
    let (account, problem) = (viewer.account.id, problem.id);
    drop(state);

    let store = |file: UploadedFile| {
        Ok(StoredFile {
            download_path: None,
            digest: server.directory.store_file(&file.path)?,
            name: file.name,
            size: file.size,
        })
    };
    let files: Vec<_> = uploaded.into_iter().map(store).collect::<Result<_>>()?;
    let new = StoredSubmission {
        id: SubmissionId::default(),
        account,
        problem,
        time: viewer.now,
        language,
        code_version: code_version(files.iter().map(|file| file.digest)),
        origin: None,
        files,
        summary: None,
    };
    let mut state = server.lock();
    let id = state.database.add_submission(&new)?;
    state.waiting.add(id, account);
    state.cells.remove(&account);
    drop(state);
    tracing::info!(%id, %account, "submission stored");
    server.work_arrived.notify_all();
    server.changes.announce(ChangeTopic::Account(account));
    server.changes.announce(ChangeTopic::Scoreboard);
    Ok(id)
}
