//! Tells work that cannot be judged from work that was never handed in.

use super::handin::{Notice, StudentFile};
use super::kinds::{disguised_source, is_boilerplate, is_other_code};
use super::student::Student;
use crate::model::join_list;
use crate::problem::{Problem, ProblemMatch};

/// Why a problem that has no program may have been handed in all the same, and a file that could be
/// graded for it. `unused` are the files that no problem took.
pub fn reason(
    student: &Student,
    unused: &[&StudentFile],
    index: usize,
    problem: &Problem,
) -> Option<(String, Option<String>)> {
    let (handin, spec) = (&student.handin, &problem.spec);
    let has_program = unused.len() < handin.files.len();
    let is_source = |file: &StudentFile| spec.languages.of_file(&file.name).is_some();
    // Beside another problem's program, a report is no sign of work on this one. Code is.
    let may_be_work = |claim, is_code: bool| match claim {
        ProblemMatch::Foreign => false,
        ProblemMatch::Unnamed => is_code || !has_program,
        ProblemMatch::Named | ProblemMatch::Ambiguous => true,
    };
    let mut files = unused.to_vec();
    files.retain(|file| {
        let is_code = is_source(file) || is_other_code(&file.name);
        may_be_work(file.naming.claim_on(index), is_code)
            && (is_code || !is_boilerplate(&file.name))
    });
    files.sort_by_key(|file| (!is_source(file), !is_other_code(&file.name)));
    let mut ignored = handin.ignored.iter();
    let ignored = ignored.find(|file| may_be_work(file.naming.claim_on(index), false));

    let Some(first) = files.first() else {
        let is_promised = student.row.as_ref().is_some_and(|row| row.has_handed_in);
        let reason = match ignored.map(|file| &file.notice) {
            Some(Notice { shown, reason, .. }) => format!("`{shown}` cannot be judged: {reason}"),
            None if is_promised && handin.files.is_empty() && handin.ignored.is_empty() => {
                "the worksheet says that work was handed in, but the download has none of it".into()
            }
            None => return None,
        };
        return Some((reason, None));
    };
    let why = match disguised_source(&first.name) {
        _ if first.shown.contains("\\x") => {
            "the name is in another encoding; name that, as in --source-encoding cp949".into()
        }
        // macOS writes UTF-8 names without marking them, and the flag then garbles them.
        _ if is_source(first) && !first.name.is_ascii() => {
            "the path names no problem; if the name looks garbled, it is not in the encoding that \
             --source-encoding names, and may be UTF-8"
                .into()
        }
        _ if is_source(first) => {
            "the path names no problem, so it is not clear what it is for".into()
        }
        Some(_) => "it is saved as a text document, not as a source file".into(),
        None => format!(
            "there is no source file in {}",
            spec.languages.names().join(", ")
        ),
    };
    let names = join_list(files.iter().map(|file| format!("`{}`", file.shown)));
    let is_usable = is_source(first) || disguised_source(&first.name).is_some();
    Some((
        format!("{names} cannot be judged: {why}"),
        is_usable.then(|| first.shown.clone()),
    ))
}
