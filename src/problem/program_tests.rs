//! The tests of a problem's validators and checker. They are not cases: no solution runs on them.

use super::case::Case;
use crate::files::Blob;
use std::path::{Path, PathBuf};

/// The inputs and outputs on which `verify` tests the problem's own programs.
#[derive(Clone, Debug, Default)]
pub struct ProgramTests {
    pub validator: Vec<ValidatorTest>,
    pub checker: Vec<CheckerTest>,
    /// The folders that `problem.toml` names for these tests. The search for cases leaves them out.
    pub folders: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct ValidatorTest {
    /// The test's name, its input and the validators' arguments.
    pub case: Case,
    pub is_valid: bool,
}

#[derive(Clone, Debug)]
pub struct CheckerTest {
    /// The test's name, its input, its answer and the checker's arguments.
    pub case: Case,
    pub output: Blob,
    pub expected: CheckerDecision,
}

/// What a checker, or the comparison of a problem without one, does with an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckerDecision {
    Accepts,
    Refuses,
    /// The checker crashes, or reports that the answer itself is wrong.
    Fails,
}

impl ProgramTests {
    /// Returns the folders and the files of all tests.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let inputs = self.validator.iter().map(|test| test.case.input());
        let others = (self.checker.iter()).flat_map(|test| test.case.blobs().chain([&test.output]));
        let folders = self.folders.iter().map(PathBuf::as_path);
        folders.chain(inputs.chain(others).map(Blob::path))
    }

    pub fn is_in_folder(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| path.starts_with(folder))
    }
}
