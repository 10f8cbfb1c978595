//! A suite is one file with all of a problem's cases in it, as CPH and cargo-compete keep them.

use super::{cargo_compete, cph};
use crate::problem::{Group, ProblemDraft, Result};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

fn is_cph(file: &Path) -> bool {
    file.extension().is_some_and(|e| e == "prob")
}

pub fn is_suite(file: &Path) -> bool {
    is_cph(file) || cargo_compete::is_suite(file)
}

pub fn suites_in(folder: &Path) -> Vec<PathBuf> {
    [cph::files_in(folder), cargo_compete::files_in(folder)].concat()
}

pub(super) fn read(file: &Path, problem: &mut ProblemDraft) -> Result<()> {
    problem.tools.data.push(file.to_owned());
    match is_cph(file) {
        true => cph::read(file, problem),
        false => cargo_compete::read(file, problem),
    }
}

/// Makes the cases count alike, each under a name of its own.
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

/// The suite alone. It is another tool's file, and so is never written to.
pub fn load_suite(file: &Path) -> Result<ProblemDraft> {
    let folder = file.parent().filter(|folder| *folder != Path::new(""));
    let mut problem = ProblemDraft::new(folder.unwrap_or(Path::new(".")));
    problem.address = file.to_owned();
    problem.spec.imported = true;
    read(file, &mut problem)?;
    finish(&mut problem);
    Ok(problem)
}
