//! Turns a teaching assistant's download into students, and each one's program for each problem.
//!
//! `layout` tells whose each part of the download is, `gather` collects one student's sources,
//! `programs` joins them into programs, `choose` gives each problem its program, and `enrol` sets
//! the students against the roster.

mod choose;
mod download;
mod enrol;
mod found;
mod gather;
mod layout;
mod names;
mod platform;
mod programs;
mod roster;
mod sheet;
mod source;
mod submitter;
#[cfg(test)]
mod tests;
mod wrapper;

use crate::files::archive::ArchiveError;
use encoding_rs::Encoding;
use std::io;
use std::path::{Path, PathBuf};

/// One problem, as students refer to it.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: String,
    pub aliases: Vec<String>,
}

pub struct Intake<'a> {
    pub problems: &'a [Assignment],
    /// Of source files: lower case, without the dot.
    pub extensions: &'a [String],
    /// Of names that are not UTF-8, and of a roster without a BOM.
    pub encoding: &'static Encoding,
    pub roster: Option<&'a Path>,
    /// An empty private folder. The programs are copied into it; the caller removes it.
    pub scratch: &'a Path,
}

#[derive(Debug)]
pub struct Class {
    /// In natural order.
    pub students: Vec<Student>,
    pub strays: Vec<Stray>,
}

#[derive(Debug)]
pub struct Student {
    /// Printable, in NFC, and unique even where letter case is ignored.
    pub label: String,
    pub id: Option<String>,
    /// One for each problem, in order.
    pub work: Vec<Work>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Work {
    Missing,
    Program {
        /// A source file, or a folder with one program's sources and nothing else.
        path: PathBuf,
        /// Its place in the download.
        shown: String,
        late: bool,
    },
    /// The reason speaks only of this student's own files.
    Undecided {
        reason: String,
    },
}

/// Something for the assistant to look at.
#[derive(Debug)]
pub struct Stray {
    pub shown: String,
    pub reason: String,
}

impl Stray {
    fn new(shown: impl Into<String>, reason: impl Into<String>) -> Self {
        Self {
            shown: shown.into(),
            reason: reason.into(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ClassError {
    #[error("cannot read the submissions in {}: {cause}", path.display())]
    Download { path: PathBuf, cause: ArchiveError },
    #[error("no submissions in {}: {hint}", path.display())]
    Empty { path: PathBuf, hint: String },
    #[error("roster {}: {cause}", path.display())]
    Roster {
        path: PathBuf,
        cause: roster::RosterError,
    },
    #[error("cannot write to the temporary folder: {0}")]
    Scratch(io::Error),
}

impl Intake<'_> {
    /// `submissions` is a folder or a zip file.
    pub fn read(&self, submissions: &Path) -> Result<Class, ClassError> {
        let read_roster = |path: &Path| {
            roster::read(path, self.encoding).map_err(|cause| ClassError::Roster {
                path: path.into(),
                cause,
            })
        };
        let roster = self.roster.map(read_roster).transpose()?;
        let names = names::ProblemNames::new(self.problems);
        let mut strays = Vec::new();
        let submitters = layout::find(self, &names, submissions, &mut strays).map_err(|cause| {
            ClassError::Download {
                path: submissions.into(),
                cause,
            }
        })?;
        if submitters.is_empty() {
            let hint = match strays.first() {
                Some(stray) => format!("`{}`: {}", stray.shown, stray.reason),
                None => "expected a folder, a zip file or a source file for each student".into(),
            };
            return Err(ClassError::Empty {
                path: submissions.into(),
                hint,
            });
        }

        let mut handed_in = Vec::with_capacity(submitters.len());
        for (number, submitter) in submitters.into_iter().enumerate() {
            let unpacked = tempfile::tempdir_in(self.scratch).map_err(ClassError::Scratch)?;
            let found = gather::gather(self, &names, &submitter.parts, unpacked.path());
            let stage = self.scratch.join(number.to_string());
            let work = choose::choose(self.problems, found, &stage, &mut strays);
            handed_in.push((submitter.who, work));
        }
        let students = enrol::enrol(handed_in, roster, self.problems.len(), &mut strays);
        Ok(Class { students, strays })
    }
}
