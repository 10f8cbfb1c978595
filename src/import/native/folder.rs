//! Finds the cases in a folder by their file names alone.

use super::cases::check_name;
use super::layout::{is_input, with_output_for_input};
use super::pairing::InputAnswerPairs;
use super::short_layout;
use crate::import::{examples, walk};
use crate::problem::{Case, Group, Problem, ProblemDraft, ProblemError, Result, is_problem};
use std::path::{Path, PathBuf};

/// Returns the files in the folders that `enter` accepts. Subfolders that are problems themselves
/// are skipped.
pub fn own_files(root: &Path, enter: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    walk::files(root, |inner| !is_problem(&root.join(inner)) && enter(inner))
}

/// Reads a folder without a manifest. `parts` lists the paths in the folder that the user named,
/// and the empty path means the whole folder. If the user named only single files, the search
/// enters only the folders of those files and the folders where their answers may be.
pub fn load_plain_folder(root: &Path, parts: &[PathBuf]) -> Result<ProblemDraft> {
    let is_whole = parts.contains(&PathBuf::new());
    let is_near = |folder: &Path| {
        let mut files = parts.iter().flat_map(|part| {
            let usual = [part.clone(), with_output_for_input(part)];
            usual.into_iter().chain(short_layout::answers(part))
        });
        let is_folder = |parent: &Path| parent.as_os_str().eq_ignore_ascii_case(folder);
        files.any(|file| file.parent().is_some_and(is_folder))
    };
    let files = own_files(root, |folder| is_whole || is_near(folder))?;
    let wanted = |_: &str, file: &Path| is_whole || parts.iter().any(|part| part == file);
    let pairing = InputAnswerPairs::new(root, &files, &wanted)?;
    let mut problem = ProblemDraft::new(root);
    if let ([file], false) = (parts, is_whole) {
        problem.user_path = root.join(file);
    }
    problem.spec.scoring = Some(Group::evenly(pairing.cases.len()));
    examples::read(&mut problem);
    warn_of_orphans(&pairing.orphans, &mut problem);
    problem.spec.cases = pairing.cases;
    Ok(problem)
}

/// Returns whether a folder contains a problem, or a case with one of the usual file names, such as
/// `NAME.in` or `NAME/input.txt`.
pub fn has_usual_cases(root: &Path) -> bool {
    let mut has_problem = is_problem(root);
    let files = walk::files(root, |folder| {
        has_problem |= is_problem(&root.join(folder));
        !has_problem
    });
    files.is_ok_and(|files| files.iter().any(|file| is_input(file))) || has_problem
}

/// Warns about answers that have no input.
pub fn warn_of_orphans(answers: &[PathBuf], problem: &mut ProblemDraft) {
    let answers = answers.iter().map(|answer| answer.display());
    problem.warn_of_names("no input goes with", answers);
}

/// Returns the paths that a new case with this name would have. The paths follow the naming
/// convention of the other cases.
pub fn locate_new_case(problem: &Problem, name: &str) -> Result<Case> {
    check_name(name, problem.tools.case_filter.as_ref()).map_err(ProblemError)?;
    if let Some(pattern) = &problem.tools.new_cases {
        return Ok(pattern.case(name));
    }
    let is_for_tests =
        |path: &Path| (problem.tools.program_tests).is_in_folder(&problem.root.join(path));
    if is_for_tests(name.as_ref()) {
        let what = format!("`{name}` is among the invalid inputs or outputs, which are not cases");
        return Err(ProblemError(what));
    }
    let files = own_files(&problem.root, |folder| !is_for_tests(folder))?;
    Ok(InputAnswerPairs::new(&problem.root, &files, &|_, _| true)?.case_named(name))
}
