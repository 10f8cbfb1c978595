//! How `bless` and `gen` write a problem's files, and report what happened to each.

use crate::engine::SettledProblem;
use crate::files::Blob;
use crate::files::atomic::{self, IfExists};
use crate::model::{CaseResult, Fault, OutputDiff};
use crate::problem::Problem;
use crate::session::new_case::require_writable;
use crate::session::{Result, Session};
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteMode {
    /// Nothing is written.
    Check,
    WriteMissing,
    Overwrite,
}

pub struct FileChange {
    pub path: PathBuf,
    pub status: FileWriteStatus,
}

/// What happened to one input or answer file.
pub enum FileWriteStatus {
    Unchanged,
    Written,
    Overwritten,
    Missing,
    /// The existing file was kept, although the new content is different. The fields describe the
    /// difference.
    Differs(String, Option<OutputDiff>),
    /// A validator rejected the input, or the generator is not deterministic.
    Refused(String),
    ReferenceFailed(Box<CaseResult>),
    Failed(String),
    Interrupted,
}

/// Prints the changes to one problem.
pub type ShowChanges<'a> = &'a dyn Fn(&[FileChange]) -> Result<()>;

impl From<Fault> for FileWriteStatus {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Cancelled => Self::Interrupted,
            fault => Self::Failed(fault.to_string()),
        }
    }
}

impl FileWriteStatus {
    pub(super) fn invalid_input(reason: String) -> Self {
        Self::Refused(format!("the input is not valid: {reason}"))
    }

    pub(super) fn of(self, file: &Blob) -> FileChange {
        let path = file.path().into();
        FileChange { path, status: self }
    }
}

impl WriteMode {
    /// Writes `file` if this mode allows it. `differs` is set if the file exists with other content.
    pub(super) fn write(
        self,
        file: &Blob,
        differs: Option<FileWriteStatus>,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> FileWriteStatus {
        let (existing, done) = match (self, differs) {
            (Self::Check, None) => return FileWriteStatus::Missing,
            (Self::Check | Self::WriteMissing, Some(status)) => return status,
            (Self::Overwrite, Some(_)) => (IfExists::Replace, FileWriteStatus::Overwritten),
            (_, None) => (IfExists::Keep, FileWriteStatus::Written),
        };
        match atomic::write(file.path(), existing, fill) {
            Ok(()) => done,
            Err(error) => FileWriteStatus::Failed(format!("cannot write it: {error}")),
        }
    }
}

/// Calls `write` for each problem, and shows its changes before going on to the next problem.
pub(super) fn write_all(
    session: &Session,
    mut problems: Vec<Problem>,
    mode: WriteMode,
    write: impl Fn(&Problem, &SettledProblem) -> Result<Vec<FileChange>>,
    show: ShowChanges,
) -> Result<Vec<FileChange>> {
    problems.iter().try_for_each(require_writable)?;
    let settled = session.settle(&mut problems, None)?;
    let mut all_changes = Vec::new();
    for (problem, settled) in problems.iter().zip(&settled) {
        if mode != WriteMode::Check {
            let generated = problem.tools.to_generate.iter().map(|entry| &entry.case);
            let cases = problem.spec.cases.iter().chain(generated);
            let files = cases.flat_map(|case| [case.input().path(), case.answer().path()]);
            atomic::remove_stale_temp_files_beside(files);
        }
        let changes = write(problem, settled)?;
        show(&changes)?;
        all_changes.extend(changes);
    }
    Ok(all_changes)
}
