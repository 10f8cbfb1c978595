//! Handles the `use` column of the `--adjust` sheet, which names the file or folder to grade. The
//! column may name a file or folder that somebody else submitted.

use super::kinds::disguised_source;
use super::names::ProblemsInPath;
use super::sheet::quoted;
use super::student::Student;
use super::submitted_files::{StudentFile, SubmittedFiles};
use crate::model::join_list;
use crate::problem::{PathProblemMatch, ProgramSources, SourceFile, SourceLayout};
use std::collections::BTreeSet;

/// The file or folder that a `use` cell refers to.
pub struct ChosenFile {
    /// The path of the file or folder in the download.
    pub path: String,
    /// The problems for which the file or folder is graded. They are a subset of the problems that
    /// the sheet's row applies to.
    pub problems: Vec<usize>,
}

/// Returns whether `file` is at `path` in the download, or inside that folder.
fn is_within(file: &StudentFile, path: &str) -> bool {
    let rest = file.path.strip_prefix(path);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn files_within<'a>(submitted: &'a SubmittedFiles, path: &str) -> Vec<&'a StudentFile> {
    submitted
        .files
        .iter()
        .filter(|f| is_within(f, path))
        .collect()
}

/// Returns the paths of the student's own files and folders that equal `name` or end with `name`.
fn own_paths<'a>(submitted: &'a SubmittedFiles, name: &'a str) -> BTreeSet<&'a str> {
    if !files_within(submitted, name).is_empty() {
        return [name].into();
    }
    let paths = submitted.files.iter().flat_map(|file| {
        let path = file.path.as_str();
        let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
        folders.chain([path])
    });
    let after = |separator: char| -> BTreeSet<&str> {
        let suffix = format!("{separator}{name}");
        paths.clone().filter(|p| p.ends_with(&suffix)).collect()
    };
    // Canvas and Moodle add a prefix that ends in `_` to the file name that the student chose.
    let found = after('/');
    if found.is_empty() { after('_') } else { found }
}

/// Finds the file or folder called `name`. If somebody else submitted it, their files are added to
/// this student's. `covered` has the problems that the row applies to.
pub fn resolve(
    name: &str,
    student: usize,
    covered: &[usize],
    students: &mut [Student],
) -> Result<ChosenFile, String> {
    let name = name.replace('\\', "/");
    let name = name.trim_start_matches("./").trim_end_matches('/');
    let upload = students[student]
        .upload(covered[0])
        .filter(|_| covered.len() == 1);
    let imported = upload.and_then(|it| it.names_by_download_path.get(name).cloned());
    let name = imported.as_deref().unwrap_or(name);
    let own = upload.map_or(&students[student].submitted, |it| &it.files);
    let paths: Vec<String> = own_paths(own, name).into_iter().map(Into::into).collect();
    let shown = quoted(name);
    let (path, is_own) = match &paths[..] {
        [path] => (path.clone(), true),
        [] => {
            let has_it = |&at: &usize| !files_within(&students[at].submitted, name).is_empty();
            let owners = (0..students.len()).filter(has_it);
            let Some(owner) = owners.min_by_key(|&at| students[at].row.is_some()) else {
                let files = join_list(own.files.iter().map(|file| quoted(&file.path)));
                let files = if files.is_empty() { "nothing" } else { &files };
                return Err(format!(
                    "the download has no {shown}; this student has {files}"
                ));
            };
            share(owner, student, covered, students);
            (name.into(), false)
        }
        _ => {
            let all = join_list(paths.iter().map(|path| quoted(path)));
            return Err(format!("{shown} matches {all}; write the whole path"));
        }
    };
    let files = files_within(&students[student].submitted, &path);
    let is_named = |&at: &usize| {
        files
            .iter()
            .any(|file| file.named.match_for(at) == PathProblemMatch::Named)
    };
    let mut problems: Vec<usize> = covered.iter().copied().filter(is_named).collect();
    if covered.len() == 1 || problems.is_empty() && is_own {
        problems = covered.to_vec();
    }
    Ok(ChosenFile { path, problems })
}

/// Adds the files of `owner` to the files of `student`. If `owner` is not on the roster, all the
/// files are moved. If `owner` is a classmate, the files are shared only for the problem that the
/// `--adjust` row names.
fn share(owner: usize, student: usize, covered: &[usize], students: &mut [Student]) {
    let is_unmatched = students[owner].row.is_none() && students[student].row.is_some();
    students[owner].is_reassigned |= is_unmatched;
    students[owner].owner_warning = None;
    let mut added = students[owner].submitted.clone();
    let files = &mut added.files;
    if let (&[problem], false) = (covered, is_unmatched) {
        added.refused.clear();
        files.retain(|file| file.named.match_for(problem) != PathProblemMatch::OtherProblem);
        for file in files.iter_mut().filter(|f| !f.named.problems.is_empty()) {
            file.named = ProblemsInPath::default().for_child(vec![problem]);
        }
    }
    let own = &mut students[student].submitted;
    files.retain(|file| own.files.iter().all(|known| known.path != file.path));
    let count = files.len();
    own.files.append(files);
    own.refused.extend(added.refused);
    own.submitter = added.submitter;
    students[student].borrowed_files += count;
}

/// Keeps only the `sources` that are needed to grade `path`, which the teacher chose. `sources` and
/// `files` list the same files in the same order. Returns the indices of the files that are kept.
pub fn restrict(sources: &mut ProgramSources, files: &[StudentFile], path: &str) -> Vec<usize> {
    let entry = files.iter().position(|file| file.path == path);
    let mut keep: Vec<bool> = files.iter().map(|file| is_within(file, path)).collect();
    if let Some(entry) = entry {
        let chosen = &mut sources.files[entry];
        let name = disguised_source(&chosen.name).unwrap_or(&chosen.name);
        chosen.name = name.into();
        if chosen.problem_match != PathProblemMatch::Unnamed
            || sources.layout == SourceLayout::SharedFolder
        {
            chosen.problem_match = PathProblemMatch::Named;
        }
        let name = chosen.name.clone();
        // Other files with the same name are dropped. They are other versions submitted to Canvas.
        keep = sources.files.iter().map(|file| file.name != name).collect();
        keep[entry] = true;
        sources.chosen = Some(name);
    }
    let kept: Vec<usize> = (0..files.len()).filter(|&at| keep[at]).collect();
    sources.files = kept.iter().map(|&at| sources.files[at].clone()).collect();
    let is_named = |file: &SourceFile| file.problem_match == PathProblemMatch::Named;
    if entry.is_none() && !sources.files.iter().any(is_named) {
        sources.layout = SourceLayout::Folder;
        for file in &mut sources.files {
            file.problem_match = PathProblemMatch::Unnamed;
        }
    }
    kept
}
