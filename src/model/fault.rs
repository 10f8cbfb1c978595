//! The reasons why something could not be judged. A failure of the contestant's program is a
//! verdict, and never a `Fault`.

use super::Verdict;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Fault {
    #[error("interrupted")]
    Cancelled,
    /// The same work may succeed later, or on another machine.
    #[error("{0}")]
    Machine(String),
    /// The machine lacks a compiler or runtime, or has a broken one.
    #[error("{0}")]
    Toolchain(String),
    /// A case, a checker or another part of the problem is missing or broken.
    #[error("{0}")]
    Problem(String),
    /// It is not clear which files make up the program, so a person must decide.
    #[error("{0}")]
    Submission(String),
}

/// Whose fault a JE is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FaultSource {
    Machine,
    Problem,
    Submission,
}

impl Fault {
    pub fn fault_source(&self) -> Option<FaultSource> {
        match self {
            Self::Cancelled => None,
            Self::Machine(_) | Self::Toolchain(_) => Some(FaultSource::Machine),
            Self::Problem(_) => Some(FaultSource::Problem),
            Self::Submission(_) => Some(FaultSource::Submission),
        }
    }

    /// Returns the fault for work that ended in a panic, which has already printed its message.
    pub fn after_panic() -> Self {
        Self::Machine("minejudge hit an internal error; please report it".into())
    }

    pub fn changed_in_use(file: &str) -> Self {
        Self::Problem(format!("{file} changed while it was in use; judge again"))
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Cancelled => Verdict::Skipped,
            _ => Verdict::JudgeError,
        }
    }

    /// Returns the same kind of fault with a changed message.
    pub fn reworded(self, reword: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Cancelled => self,
            Self::Machine(message) => Self::Machine(reword(message)),
            Self::Toolchain(message) => Self::Toolchain(reword(message)),
            Self::Problem(message) => Self::Problem(reword(message)),
            Self::Submission(message) => Self::Submission(reword(message)),
        }
    }

    /// Converts a fault that arose in a jury program, such as a checker. If it is unclear which
    /// files form that program, the problem is at fault and not the submission.
    pub fn in_jury_program(self) -> Self {
        match self {
            Self::Submission(message) => Self::Problem(message),
            other => other,
        }
    }
}

/// An I/O error is assumed to concern minejudge's temporary files. Code that reads a user's file
/// must create its own fault, with that file's name in the message.
impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        Self::Machine(format!("cannot use a temporary file: {error}"))
    }
}
