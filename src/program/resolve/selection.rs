//! Describes which of a submission's files are the program.

use crate::files::NamedBlob;
use crate::language::Language;
use crate::problem::{ProblemSpec, ProgramRole, ProgramSources};
use std::path::PathBuf;

/// The files that make up a program. Each is given by its index in the sources.
#[derive(Debug)]
pub struct ProgramSelection {
    pub language: Language,
    /// The program's own files. The one that starts it comes first, unless there is a driver.
    pub files: Vec<usize>,
    /// The other files that go with the program, such as data that it may read.
    pub others: Vec<usize>,
    /// Those of `others` that are compiled if the program does not build without them.
    pub optional_sources: Vec<usize>,
    /// The files of other programs that are identical to this one.
    pub copies: Vec<usize>,
    /// The directory in which `make` runs, if the program is built with `make`.
    pub project: Option<PathBuf>,
}

/// Why no program could be selected.
#[derive(Debug, PartialEq)]
pub enum SelectionError {
    Nothing,
    /// The only program's path names another problem as well.
    Ambiguous(usize),
    /// Several programs could be meant. This holds the first file of each.
    Candidates(Vec<usize>),
}

pub(super) fn provided<'a>(
    language: &Language,
    sources: &ProgramSources,
    spec: &'a ProblemSpec,
) -> &'a [NamedBlob] {
    match sources.role {
        ProgramRole::Jury => &[],
        _ => spec.rules.includes_for(language),
    }
}

impl ProgramSelection {
    /// Returns a program of only these files.
    pub fn new(language: Language, files: Vec<usize>) -> Self {
        Self {
            language,
            files,
            others: Vec::new(),
            optional_sources: Vec::new(),
            copies: Vec::new(),
            project: None,
        }
    }

    /// Returns the files that the problem adds to this program.
    pub fn provided<'a>(&self, sources: &ProgramSources, spec: &'a ProblemSpec) -> &'a [NamedBlob] {
        provided(&self.language, sources, spec)
    }
}
