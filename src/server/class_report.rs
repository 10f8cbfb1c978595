//! Runs `grade` on the server's own records.

use super::error::{HttpError, Result};
use super::state::Server;
use crate::classroom::{DownloadScope, Lms};
use crate::engine::Priority;
use crate::grading::{ClassInputPaths, ClassSubmissions, GradingOptions, StarterCode, grade};
use crate::model::Report;
use crate::mutex::lock;
use crate::server_data::StoredGradingData;

/// Grades the class with the results that the server has, so that a report agrees with the pages.
pub fn graded(
    server: &Server,
    upload: Option<Lms>,
    assignment: Option<&str>,
    lists_hand_marking: bool,
) -> Result<(ClassSubmissions, Report)> {
    let _only_job = lock(&server.long_job);
    let session = server.session.for_new_caller(Priority::Low, "report")?;
    let state = server.lock();
    let problems = Vec::from_iter(
        state
            .problems
            .iter()
            .map(|problem| problem.loaded.problem.clone()),
    );
    let records = StoredGradingData::read(&state.database, &problems)?;
    drop(state);
    let paths = ClassInputPaths {
        submissions: &server.directory.path,
        scope: DownloadScope::Class,
        roster: None,
        adjust: &[],
    };
    let mut class = ClassSubmissions::of_problems(
        &session,
        problems,
        &paths,
        Some((records, server.directory.clone())),
    )?;
    if class.students.is_empty() {
        return Err(HttpError::conflict(
            "There are no students yet. Add their accounts first.",
        ));
    }
    if let Some(stored) = &mut class.server {
        for submission in stored.submissions.values() {
            stored.results.extend(
                server
                    .lock()
                    .database
                    .result(submission.id)?
                    .map(|result| (submission.id, result)),
            );
        }
    }
    let starter = StarterCode::read(&[], &class.problems, &session.engine)?;
    let report = grade(
        &mut class,
        &GradingOptions {
            penalty: None,
            baseline: None,
            starter,
            upload,
            assignment,
            lists_hand_marking,
            fix_tries: None,
        },
        &session,
    )?;
    Ok((class, report))
}
