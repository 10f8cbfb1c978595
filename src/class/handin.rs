//! What one student handed in.

use super::names::Naming;
use crate::files::Blob;
use crate::problem::{Claim, SourceFile};

#[derive(Debug, Default)]
pub struct Handin {
    /// All but the ignored ones.
    pub files: Vec<StudentFile>,
    pub refusals: Vec<Refusal>,
    /// Of what was ignored and may matter.
    pub notices: Vec<Notice>,
}

#[derive(Debug)]
pub struct StudentFile {
    pub blob: Blob,
    /// Its path in the download.
    pub shown: String,
    /// Its path among the student's files, without what a platform added.
    pub name: String,
    pub naming: Naming,
    pub late: bool,
}

impl StudentFile {
    pub fn with_claim(&self, claim: Claim) -> SourceFile {
        SourceFile {
            name: self.name.clone(),
            blob: self.blob.clone(),
            claim,
        }
    }
}

/// Something that was not taken in, and might have held a program.
#[derive(Debug)]
pub struct Refusal {
    pub notice: Notice,
    pub naming: Naming,
}

/// Something for the assistant to look at.
#[derive(Clone, Debug)]
pub struct Notice {
    pub shown: String,
    pub reason: String,
}

impl Notice {
    pub(super) fn new(shown: impl Into<String>, reason: impl Into<String>) -> Self {
        Self {
            shown: shown.into(),
            reason: reason.into(),
        }
    }
}
