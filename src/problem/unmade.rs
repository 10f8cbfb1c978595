//! The files that a package leaves to its own programs to make.

use super::sources::ProgramPath;
use crate::files::NamedBlob;

#[derive(Clone, Debug, Default)]
pub struct PendingTestData {
    pub calls: Vec<GeneratorCall>,
    /// What generators find in their work folder.
    pub resources: Vec<NamedBlob>,
    /// The solution that writes answers, and the indexes of the cases that lack one.
    pub answers: Option<(ProgramPath, Vec<usize>)>,
}

impl PendingTestData {
    pub fn is_empty(&self) -> bool {
        self.calls.is_empty() && self.answers.is_none()
    }
}

/// One run of a generator.
#[derive(Clone, Debug)]
pub struct GeneratorCall {
    pub generator: ProgramPath,
    pub args: Vec<String>,
    pub inputs: Vec<PendingInput>,
}

#[derive(Clone, Debug)]
pub struct PendingInput {
    /// The index of its case.
    pub case: usize,
    /// The file that the generator writes it to, if not to its standard output.
    pub file: Option<String>,
}
