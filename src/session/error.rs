//! The errors that end a command before it has a report.

use crate::model::Fault;
use crate::problem::ProblemError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The user's arguments or files are at fault.
    #[error("{0}")]
    Usage(String),
    /// Standard output was closed, as by `| head`. The command ends without a message.
    #[error("standard output is closed")]
    OutputClosed,
    #[error(transparent)]
    Fault(#[from] Fault),
}

impl Error {
    /// Converts a fault in a program that the user named. If it is unclear which files make up the
    /// program, that is a usage error.
    pub fn of_named_program(fault: Fault) -> Self {
        match fault {
            Fault::Submission(what) => Self::Usage(what),
            other => other.into(),
        }
    }
}

impl From<ProblemError> for Error {
    fn from(error: ProblemError) -> Self {
        Self::Usage(error.to_string())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Fault(error.into())
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
