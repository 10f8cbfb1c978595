//! The `use` column: the file or folder that the teacher wants graded, whoever handed it in.

use super::decisions::quoted;
use super::handin::{Handin, StudentFile};
use super::kinds::disguised_source;
use super::names::Naming;
use super::student::Student;
use crate::model::join_list;
use crate::problem::{ProblemMatch, SourceLayout, Sources};
use std::collections::BTreeSet;

pub struct Used {
    /// Its path in the download.
    pub shown: String,
    /// Those of the row's problems that it is for.
    pub problems: Vec<usize>,
}

fn is_within(file: &StudentFile, path: &str) -> bool {
    file.shown
        .strip_prefix(path)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Among a student's own files, the end of a path is enough.
fn own_paths<'a>(handin: &'a Handin, name: &'a str) -> BTreeSet<&'a str> {
    if handin.files.iter().any(|file| is_within(file, name)) {
        return [name].into();
    }
    let paths = handin.files.iter().flat_map(|file| {
        let ends = file
            .shown
            .match_indices('/')
            .map(|(at, _)| at)
            .chain([file.shown.len()]);
        ends.map(|end| &file.shown[..end])
    });
    let after = |mark: char| -> BTreeSet<&str> {
        let ends_so = |path: &&str| {
            path.strip_suffix(name)
                .is_some_and(|rest| rest.ends_with(mark))
        };
        paths.clone().filter(ends_so).collect()
    };
    // A platform puts its own fields, and `_`, before the name that the student chose.
    Some(after('/'))
        .filter(|found| !found.is_empty())
        .unwrap_or_else(|| after('_'))
}

/// Finds `name`. If another handed it in, their work becomes this student's too.
pub fn take(
    name: &str,
    student: usize,
    covered: &[usize],
    students: &mut [Student],
) -> Result<Used, String> {
    let name = name.replace('\\', "/");
    let name = name.trim_start_matches("./").trim_end_matches('/');
    let own = &students[student].handin;
    let paths: Vec<String> = own_paths(own, name).into_iter().map(Into::into).collect();
    let (shown, is_own) = match &paths[..] {
        [path] => (path.clone(), true),
        [] => {
            let has_it =
                |other: &Student| other.handin.files.iter().any(|file| is_within(file, name));
            let owners = students
                .iter()
                .enumerate()
                .filter(|(_, other)| has_it(other));
            let Some((owner, _)) = owners.min_by_key(|(_, other)| other.row.is_some()) else {
                let files = match join_list(own.files.iter().map(|file| quoted(&file.shown))) {
                    files if files.is_empty() => "nothing".into(),
                    files => files,
                };
                return Err(format!(
                    "the download has no {}; this student has {files}",
                    quoted(name)
                ));
            };
            share(owner, student, covered, students);
            (name.into(), false)
        }
        _ => {
            let all = join_list(paths.iter().map(|path| quoted(path)));
            return Err(format!("{} fits {all}; write the whole path", quoted(name)));
        }
    };
    let files = || {
        students[student]
            .handin
            .files
            .iter()
            .filter(|file| is_within(file, &shown))
    };
    let is_named =
        |&problem: &usize| files().any(|file| file.naming.claim_on(problem) == ProblemMatch::Named);
    let mut problems: Vec<usize> = covered.iter().copied().filter(is_named).collect();
    if covered.len() == 1 || problems.is_empty() && is_own {
        problems = covered.to_vec();
    }
    Ok(Used { shown, problems })
}

/// Work that was nobody's on the roster moves whole. A classmate's is shared for the row's problem.
fn share(owner: usize, student: usize, covered: &[usize], students: &mut [Student]) {
    let is_stray = students[owner].row.is_none() && students[student].row.is_some();
    students[owner].is_given_away |= is_stray;
    students[owner].doubt = None;
    let mut handin = students[owner].handin.clone();
    if let (&[problem], false) = (covered, is_stray) {
        handin.refusals.clear();
        handin
            .files
            .retain(|file| file.naming.claim_on(problem) != ProblemMatch::Foreign);
        for file in handin
            .files
            .iter_mut()
            .filter(|file| !file.naming.problems.is_empty())
        {
            file.naming = Naming::default().within(vec![problem]);
        }
    }
    let own = &mut students[student].handin;
    handin
        .files
        .retain(|file| own.files.iter().all(|known| known.shown != file.shown));
    own.files.extend(handin.files);
    own.refusals.extend(handin.refusals);
    own.origin = handin.origin;
}

/// Narrows `sources`, which are all of `files`, to what the teacher chose. Returns the indices of
/// the files that stay.
pub fn narrow(sources: &mut Sources, files: &[StudentFile], path: &str) -> Vec<usize> {
    let entry = files.iter().position(|file| file.shown == path);
    let mut stays: Vec<bool> = files.iter().map(|file| is_within(file, path)).collect();
    if let Some(entry) = entry {
        let chosen = &mut sources.files[entry];
        chosen.name = disguised_source(&chosen.name)
            .unwrap_or(&chosen.name)
            .into();
        if chosen.claim != ProblemMatch::Unnamed || sources.shape == SourceLayout::SharedFolder {
            chosen.claim = ProblemMatch::Named;
        }
        let name = chosen.name.clone();
        // A resubmission to Canvas has the same name.
        stays = sources.files.iter().map(|file| file.name != name).collect();
        stays[entry] = true;
        sources.entry = Some(name);
    }
    let kept: Vec<usize> = (0..files.len()).filter(|&at| stays[at]).collect();
    sources.files = kept.iter().map(|&at| sources.files[at].clone()).collect();
    if sources
        .files
        .iter()
        .all(|file| file.claim != ProblemMatch::Named)
        && entry.is_none()
    {
        sources.shape = SourceLayout::Folder;
        for file in &mut sources.files {
            file.claim = ProblemMatch::Unnamed;
        }
    }
    kept
}
