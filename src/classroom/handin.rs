//! What one student handed in.

use super::names::Naming;
use super::platform::PlatformId;
use crate::files::Blob;
use crate::problem::{ProblemMatch, SourceFile};

#[derive(Clone, Debug, Default)]
pub struct Handin {
    pub origin: Option<Origin>,
    /// All but the ignored ones.
    pub files: Vec<StudentFile>,
    pub refusals: Vec<Refusal>,
    /// What builds leave behind. It counts only for a problem that has no program.
    pub ignored: Vec<Refusal>,
    /// Of what was ignored and may matter.
    pub notices: Vec<Notice>,
}

/// How the download names whoever handed in. The members of a team share it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub name: String,
    pub platform_id: Option<PlatformId>,
    /// Canvas's number for one of the files.
    pub attachment: Option<String>,
}

#[derive(Clone, Debug)]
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
    pub fn with_claim(&self, claim: ProblemMatch) -> SourceFile {
        SourceFile {
            name: self.name.clone(),
            blob: self.blob.clone(),
            claim,
        }
    }
}

/// Something that was not taken in, and might have held a program.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub notice: Notice,
    pub naming: Naming,
}

/// Something for the assistant to look at.
#[derive(Clone, Debug)]
pub struct Notice {
    pub shown: String,
    pub reason: String,
    /// A mark may be wrong until somebody looks. Other notices are harmless.
    pub is_urgent: bool,
}

impl Notice {
    pub(super) fn new(shown: impl Into<String>, reason: impl Into<String>) -> Self {
        Self {
            shown: shown.into(),
            reason: reason.into(),
            is_urgent: false,
        }
    }

    pub(super) fn urgent(shown: impl Into<String>, reason: impl Into<String>) -> Self {
        Self {
            is_urgent: true,
            ..Self::new(shown, reason)
        }
    }
}

impl std::fmt::Display for Notice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.shown, self.reason)
    }
}
