//! Adds a case to a problem, without replacing any file.

use super::error::{Error, Result};

use crate::files::atomic;
use crate::import::locate_new_case;
use crate::model::Fault;
use crate::problem::{Case, Problem};

pub fn require_writable(problem: &Problem) -> Result<()> {
    match problem.spec.imported {
        true => Err(Error::Usage(format!(
            "{} is a package, which minejudge only reads; `minejudge verify` checks it",
            problem.user_path.display()
        ))),
        false => Ok(()),
    }
}

/// Returns the case that `--save NAME` would write. Fails if one of its files exists.
pub fn unused_case(problem: &Problem, name: &str) -> Result<Case> {
    require_writable(problem)?;
    let case = locate_new_case(problem, name)?;
    if let Some(taken) = case.blobs().find(|blob| blob.exists()) {
        let what = format!(
            "--save: {} exists; choose another name",
            taken.display_path()
        );
        return Err(Error::Usage(what));
    }
    Ok(case)
}

/// Writes both files or neither. The answer appears first, so that a search for inputs never finds a
/// case without its answer.
pub fn write_case(case: &Case, input: &[u8], answer: &[u8]) -> Result<(), Fault> {
    let files = [(case.answer().path(), answer), (case.input().path(), input)];
    atomic::write_new_files(&files).map_err(|error| Fault::Machine(error.to_string()))
}
