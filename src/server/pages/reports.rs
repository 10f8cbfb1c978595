//! Makes the reports of `grade` from the server's stored results, for staff to download.

use crate::classroom::{DownloadScope, Lms};
use crate::engine::Priority;
use crate::grading::{
    ClassInputPaths, ClassSubmissions, GradingOptions, StarterCode, grade, write_feedback_zip,
};
use crate::model::{Audience, Report};
use crate::mutex::lock;
use crate::report::{self, ReportFormat, Verbosity};
use crate::server::access::Viewer;
use crate::server::error::{HttpError, Result};
use crate::server::request::{Request, attachment};
use crate::server::state::Server;
use crate::server_data::ClassRecords;
use axum::response::Response;

/// The name in the address, the name of the file, and a description of each report.
pub const REPORTS: [(&str, &str, &str); 6] = [
    ("csv", "marks.csv", "Marks, for a spreadsheet"),
    (
        "html",
        "class.html",
        "The gradebook, with the class by mistake and the list of copies",
    ),
    ("feedback", "feedback.zip", "A page for each student"),
    ("json", "class.json", "Everything, for scripts"),
    ("markdown", "class.md", "A summary in Markdown"),
    ("junit", "class.xml", "JUnit XML"),
];

/// Grades the class with the results that the server has, so that a report agrees with the pages.
fn graded(
    server: &Server,
    upload: Option<Lms>,
    assignment: Option<&str>,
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
    let records = ClassRecords::read(&state.database, &problems)?;
    drop(state);
    let paths = ClassInputPaths {
        submissions: &server.directory.path,
        scope: DownloadScope::Class,
        roster: None,
        adjust: None,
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
        },
        &session,
    )?;
    Ok((class, report))
}

pub fn download(request: &Request, _: &Viewer) -> Result<Response> {
    let (name, assignment) = (
        request.text("format"),
        Some(request.text("assignment")).filter(|text| !text.is_empty()),
    );
    let (file, upload) = match name {
        "canvas" => ("canvas.csv", Some(Lms::Canvas)),
        "moodle" => ("moodle.csv", Some(Lms::Moodle)),
        _ => (
            REPORTS
                .iter()
                .find(|(known, ..)| *known == name)
                .ok_or_else(HttpError::not_found)?
                .1,
            None,
        ),
    };
    let (class, report) = graded(&request.server, upload, assignment)?;
    let mut bytes = Vec::new();
    match ReportFormat::ALL
        .into_iter()
        .find(|format| format.name() == name)
    {
        Some(format) => report::write(format, &report, Verbosity::Normal, &mut bytes)?,
        None => {
            let is_published = request.server.lock().rules.settings.is_published;
            write_feedback_zip(
                &class,
                &report,
                if is_published {
                    Audience::StudentAfterPublishing
                } else {
                    Audience::Student
                },
                &mut bytes,
            )?;
        }
    }
    attachment(file, bytes)
}
