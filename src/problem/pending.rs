//! The inputs and answers that a package lacks, and that its own programs must generate.

use super::sources::ProgramPath;
use crate::files::NamedBlob;

#[derive(Clone, Debug, Default)]
pub struct PendingTestData {
    pub calls: Vec<GeneratorCall>,
    /// The files that are put into each generator's work directory.
    pub resources: Vec<NamedBlob>,
    /// The solution that generates answers, and the indexes of the cases that have no answer.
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

/// An input that a generator call produces.
#[derive(Clone, Debug)]
pub struct PendingInput {
    /// The index of its case.
    pub case: usize,
    /// The file that the generator writes the input to. `None` means standard output.
    pub file: Option<String>,
}
