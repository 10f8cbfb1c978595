//! What the walk through one student's files finds, and what stops it.

use super::Stray;
use super::names::Naming;
use super::source::Source;
use crate::files::archive::ArchiveError;
use std::io;

#[derive(Default)]
pub struct Found {
    pub sources: Vec<Source>,
    pub refusals: Vec<Refusal>,
    /// Files that cannot be programs.
    pub others: Vec<Stray>,
}

/// Something that might have held a program.
pub struct Refusal {
    pub stray: Stray,
    pub naming: Naming,
}

/// Why the walk leaves something out.
pub enum Stop {
    This(String),
    /// A limit is used up, and what was found so far may be any part of the submission.
    Everything(String),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::This(format!("it cannot be read: {error}"))
    }
}

impl From<ArchiveError> for Stop {
    fn from(error: ArchiveError) -> Self {
        Self::This(error.to_string())
    }
}
