//! One static page for each student, under a file name that is safe everywhere.

use super::results::{REPORT_TITLE, ResultsPage};
use crate::model::{Audience, Report, SubmissionResult};
use crate::report::{gradebook::Gradebook, view::ResultView};
use std::collections::HashSet;
use unicode_normalization::UnicodeNormalization;

/// The longest file name without its extension. It leaves room for a numeric suffix and the
/// extension within the usual limit of 255 bytes.
const MAX_STEM_BYTES: usize = 200;

/// Returns each student's file name and HTML. The pages are rendered one at a time.
pub fn feedback_pages(
    report: &Report,
    audience: Audience,
) -> impl Iterator<Item = (String, String)> {
    let mut taken = HashSet::new();
    let students = Gradebook::new(&report.results).students;
    students.into_iter().map(move |student| {
        let page = feedback_page(student.name, student.id, student.results, audience);
        (file_name(student.name, &mut taken), page)
    })
}

/// Returns the HTML of the page for one student or team.
pub fn feedback_page<'a>(
    title: &str,
    student_id: Option<&str>,
    results: impl IntoIterator<Item = &'a SubmissionResult>,
    audience: Audience,
) -> String {
    let view = |result| ResultView::new(result, audience);
    let page = ResultsPage {
        title,
        student_id,
        results: results.into_iter().map(view).collect(),
        warnings: &[],
    };
    page.to_string()
}

/// Whether `text` looks like a student's page, of this version or an earlier one.
pub fn is_feedback_page(text: &str) -> bool {
    text.contains("default-src 'none'; base-uri 'none'")
        && text.contains("<main class=\"narrow\">")
        && !text.contains(&format!("<title>{REPORT_TITLE}</title>"))
}

fn file_name(student: &str, taken: &mut HashSet<String>) -> String {
    let stem = stem(student);
    let mut name = format!("{stem}.html");
    let mut copies = 1;
    // The pages may be copied to a file system that ignores letter case.
    while !taken.insert(name.to_lowercase()) {
        copies += 1;
        name = format!("{stem}-{copies}.html");
    }
    name
}

fn stem(student: &str) -> String {
    let keep = |c: char| {
        if c.is_alphanumeric() || c == '-' {
            c
        } else {
            '_'
        }
    };
    let stem: String = student.nfc().map(keep).collect();
    let stem = stem.trim_matches(['-', '_']);
    let stem = &stem[..stem.floor_char_boundary(MAX_STEM_BYTES)];
    let is_windows_device = matches!(
        stem.to_ascii_lowercase().as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    );
    match stem {
        "" => "student".to_owned(),
        _ if is_windows_device => format!("{stem}_"),
        _ => stem.to_owned(),
    }
}
