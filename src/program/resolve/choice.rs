//! Which of a submission's files are the program.

use crate::files::NamedBlob;
use crate::language::Language;
use crate::problem::{ProblemSpec, ProgramRole, Sources};
use std::path::PathBuf;

/// Files are given by their index in the sources.
#[derive(Debug)]
pub struct Choice {
    pub language: Language,
    /// The program's own files. The one that starts it comes first, unless the problem has a driver.
    pub files: Vec<usize>,
    /// Whatever else goes with it, such as data that it may read.
    pub others: Vec<usize>,
    /// Those of the others that are compiled if the program does not build without them.
    pub spare: Vec<usize>,
    /// The files of programs that are the same as this one.
    pub copies: Vec<usize>,
    /// The folder in which `make` builds it, if it is built so.
    pub project: Option<PathBuf>,
}

#[derive(Debug, PartialEq)]
pub enum NoChoice {
    Nothing,
    /// The only program's path names another problem as well.
    Ambiguous(usize),
    /// The first file of each program that could be meant.
    Candidates(Vec<usize>),
}

pub(super) fn provided<'a>(
    language: &Language,
    sources: &Sources,
    spec: &'a ProblemSpec,
) -> &'a [NamedBlob] {
    match sources.role {
        ProgramRole::Jury => &[],
        _ => spec.rules.includes_for(language),
    }
}

impl Choice {
    /// The files that the problem adds to this program.
    pub fn provided<'a>(&self, sources: &Sources, spec: &'a ProblemSpec) -> &'a [NamedBlob] {
        provided(&self.language, sources, spec)
    }
}
