//! Reads a case file: one file that holds all of a problem's cases, as CPH and cargo-compete keep
//! them.

use super::{cargo_compete, cph};
use crate::import::walk::{self, has_extension};
use crate::problem::{Group, ProblemDraft, Result};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub fn is_case_file(file: &Path) -> bool {
    has_extension(file, "prob") || cargo_compete::is_suite(file)
}

pub fn case_files_in(folder: &Path) -> Vec<PathBuf> {
    [cph::files_in(folder), cargo_compete::files_in(folder)].concat()
}

pub(super) fn read(file: &Path, problem: &mut ProblemDraft) -> Result<()> {
    problem.tools.data_paths.push(file.to_owned());
    match has_extension(file, "prob") {
        true => cph::read(file, problem),
        false => cargo_compete::read(file, problem),
    }
}

/// Makes the names of the cases unique, and gives every case the same weight.
pub(super) fn finish(problem: &mut ProblemDraft) {
    let mut names = HashSet::new();
    for (case, number) in problem.spec.cases.iter_mut().zip(1..) {
        while !names.insert(case.name.clone()) {
            case.name += &format!("-{number}");
        }
        case.expectation.full_score = Some(1.0);
    }
    problem.spec.scoring = Some(Group::evenly(problem.spec.cases.len()));
}

/// Reads a problem from a case file alone. The file belongs to another tool, so minejudge never
/// writes to it.
pub fn load_case_file(file: &Path) -> Result<ProblemDraft> {
    let mut problem = ProblemDraft::new(walk::folder_of(file));
    problem.user_path = file.to_owned();
    problem.spec.imported = true;
    read(file, &mut problem)?;
    finish(&mut problem);
    Ok(problem)
}
