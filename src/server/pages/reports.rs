//! The reports that staff download.

use crate::classroom::Lms;
use crate::grading::write_feedback_zip;
use crate::model::Audience;
use crate::report::{self, ReportFormat, Verbosity};
use crate::server::access::Viewer;
use crate::server::class_report::graded;
use crate::server::error::{HttpError, Result};
use crate::server::request::{Request, attachment};
use crate::server_data::adjust_sheet;
use axum::response::Response;

/// The name in the address, the name of the file, and a description of each report.
pub const REPORTS: [(&str, &str, &str); 7] = [
    ("csv", "marks.csv", "Marks, for a spreadsheet"),
    (
        "html",
        "class.html",
        "The gradebook, with the class by mistake and the list of copies",
    ),
    ("feedback", "feedback.zip", "A page for each student"),
    (
        "adjust",
        "adjust.csv",
        "The marks and comments given by hand, as a sheet for `grade --adjust`",
    ),
    ("json", "class.json", "Everything, for scripts"),
    ("markdown", "class.md", "A summary in Markdown"),
    ("junit", "class.xml", "JUnit XML"),
];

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
    if name == "adjust" {
        let state = request.server.lock();
        let problems = state
            .problems
            .iter()
            .map(|served| (served.id, &served.loaded.problem));
        return attachment(
            file,
            adjust_sheet(&state.database, problems, &state.database.accounts()?)?,
        );
    }
    let (class, report) = graded(&request.server, upload, assignment, true)?;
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
