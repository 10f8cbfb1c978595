//! Describes which of a submission's files form the program.

use super::outline::common_folder;
use crate::files::NamedBlob;
use crate::language::Language;
use crate::problem::{ProblemSpec, ProgramRole, ProgramSources};
use std::path::{Path, PathBuf};

/// The files that minejudge identified as the program in a submission. Each file is given by its
/// index in `ProgramSources::files`.
#[derive(Debug)]
pub struct DetectedProgram {
    pub language: Language,
    /// The program's own files. The entry point comes first, unless the problem provides a driver.
    pub files: Vec<usize>,
    /// The other files that go with the program, such as data that it may read.
    pub others: Vec<usize>,
    /// The files in `others` that are compiled only if the program does not build without them.
    pub optional_sources: Vec<usize>,
    /// The files of any identical copies of this program in the same submission.
    pub copies: Vec<usize>,
    /// The first file of each program that could also have been meant. The choice of this program
    /// over them is a guess.
    pub passed_over: Vec<usize>,
    /// The directory in which `make` runs, if the program is built with `make`.
    pub project: Option<PathBuf>,
}

/// Why no program could be selected.
#[derive(Debug, PartialEq)]
pub enum ProgramDetectionError {
    Nothing,
    /// There is only one program, but its path matches both this problem and another problem.
    Ambiguous(usize),
    /// Several programs match equally well. The list holds the first file of each program.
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

impl DetectedProgram {
    /// Returns a program of only these files.
    pub fn new(language: Language, files: Vec<usize>) -> Self {
        Self {
            language,
            files,
            others: Vec::new(),
            optional_sources: Vec::new(),
            copies: Vec::new(),
            passed_over: Vec::new(),
            project: None,
        }
    }

    /// Returns the folder that holds all of the program's files, such as the student's folder.
    pub fn root<'a>(&'a self, sources: &'a ProgramSources) -> &'a Path {
        let names = self
            .files
            .iter()
            .chain(&self.others)
            .map(|&file| sources.files[file].name.as_str());
        self.project
            .as_deref()
            .unwrap_or_else(|| common_folder(names))
    }

    /// Returns the files that the problem adds to this program.
    pub fn provided<'a>(&self, sources: &ProgramSources, spec: &'a ProblemSpec) -> &'a [NamedBlob] {
        provided(&self.language, sources, spec)
    }
}
