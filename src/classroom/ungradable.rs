//! Distinguishes work that cannot be judged from work that was never submitted.

use super::kinds::{disguised_source, is_boilerplate, is_other_code};
use super::student::Student;
use super::submitted_files::{DownloadWarning, StudentFile};
use crate::language::notebook::{Notebook, is_notebook};
use crate::model::join_list;
use crate::problem::{PathProblemMatch, Problem};

/// Looks for signs that the student attempted a problem for which no program was found. Returns the
/// reason why that work cannot be judged, and a file that the teacher could choose to grade.
/// `unused` lists the files that are not part of the program for any problem.
pub fn reason(
    student: &Student,
    unused: &[&StudentFile],
    index: usize,
    problem: &Problem,
) -> Option<(String, Option<String>)> {
    let (submitted, spec) = (&student.submitted, &problem.spec);
    let has_program = unused.len() < submitted.files.len();
    let notebook_error = |file: &StudentFile| match spec.rules.allows(&"python".into()) {
        true => Notebook::read(&file.blob)
            .err()
            .map(|error| format!("it {error}")),
        false => Some("it is a notebook, and this problem does not allow Python".into()),
    };
    let is_source = |file: &StudentFile| {
        spec.languages.of_file(&file.name).is_some()
            || is_notebook(&file.name) && notebook_error(file).is_none()
    };
    // If the student has a program for another problem, a leftover document such as a report does
    // not show that the student worked on this problem. Leftover code does show that.
    let may_be_work = |claim, is_code: bool| match claim {
        PathProblemMatch::OtherProblem => false,
        PathProblemMatch::Unnamed => is_code || !has_program,
        PathProblemMatch::Named | PathProblemMatch::Ambiguous => true,
    };
    let mut files = unused.to_vec();
    files.retain(|file| {
        let is_code = is_source(file) || is_other_code(&file.name);
        may_be_work(file.named.match_for(index), is_code)
            && (is_code || !is_boilerplate(&file.name))
    });
    files.sort_by_cached_key(|file| (!is_source(file), !is_other_code(&file.name)));
    let mut ignored = submitted.ignored.iter();
    let ignored = ignored.find(|file| may_be_work(file.named.match_for(index), false));

    let Some(first) = files.first() else {
        let is_expected = student.row.as_ref().is_some_and(|row| row.has_submitted);
        let reason = match ignored.map(|file| &file.notice) {
            Some(DownloadWarning {
                subject, reason, ..
            }) => format!("`{subject}` cannot be judged: {reason}"),
            None if is_expected && submitted.files.is_empty() && submitted.ignored.is_empty() => {
                "the worksheet says that work was handed in, but the download has none of it".into()
            }
            None => return None,
        };
        return Some((reason, None));
    };
    let languages = spec.languages.names().join(", ");
    let why = match disguised_source(&first.name) {
        _ if first.path.contains("\\x") => {
            "the name is in another encoding; give that encoding, as in --source-encoding cp949"
                .into()
        }
        // macOS writes UTF-8 file names into zip files without marking them as UTF-8.
        // `--source-encoding` then decodes those names wrongly.
        _ if is_source(first) && !first.name.is_ascii() => {
            "the path names no problem; if the name looks garbled, it is not in the encoding that \
             --source-encoding names, and may be UTF-8"
                .into()
        }
        _ if is_source(first) => {
            "the path names no problem, so it is not clear what it is for".into()
        }
        Some(_) => "it is saved as a text document, not as a source file".into(),
        None if is_notebook(&first.name) => notebook_error(first).unwrap_or_default(),
        None => format!("there is no source file in {languages}"),
    };
    let names = join_list(files.iter().map(|file| format!("`{}`", file.path)));
    let is_usable = is_source(first) || disguised_source(&first.name).is_some();
    let candidate = is_usable.then(|| first.path.clone());
    Some((format!("{names} cannot be judged: {why}"), candidate))
}
