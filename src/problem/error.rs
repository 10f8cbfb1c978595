//! The error for a problem that cannot be read. Its message says where the mistake is, and how to
//! fix it.

use std::fmt::Display;
use std::path::Path;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ProblemError(pub String);

impl ProblemError {
    pub fn at(path: &Path, what: impl Display) -> Self {
        Self(format!("{}: {what}", path.display()))
    }
}

pub type Result<T, E = ProblemError> = std::result::Result<T, E>;
