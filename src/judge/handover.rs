//! Keeps files that a checker or interactor leaves, for its next run or for the caller.

use crate::files::create_in;
use crate::mutex::lock;
use crate::sandbox::read_result;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use tempfile::TempDir;
use walkdir::WalkDir;

/// It serves one run. A run that is repeated starts from the same files, and replaces what was kept.
pub struct Handover {
    /// The file or folder, within the work folder, that is kept.
    part: &'static str,
    scratch: PathBuf,
    earlier: Option<TempDir>,
    kept: Mutex<Option<TempDir>>,
}

/// Links are left behind, since a sandboxed program must not choose what the harness reads.
fn copy(part: &str, from: &Path, to: &Path) -> io::Result<()> {
    let walk = WalkDir::new(from.join(part.trim_end_matches('/'))).follow_root_links(false);
    for entry in walk.into_iter().flatten() {
        let name = entry.path().strip_prefix(from).unwrap_or(entry.path());
        if entry.file_type().is_dir() {
            std::fs::create_dir_all(to.join(name))?;
        } else if let Ok(mut file) = read_result(entry.path()) {
            io::copy(&mut file, &mut create_in(to, &name.to_string_lossy())?)?;
        }
    }
    Ok(())
}

impl Handover {
    pub fn new(part: &'static str, scratch: &Path, earlier: Option<TempDir>) -> Self {
        Self {
            part,
            scratch: scratch.to_owned(),
            earlier,
            kept: Mutex::new(None),
        }
    }

    pub fn restore(&self, work: &Path) -> io::Result<()> {
        let earlier = self.earlier.as_ref();
        earlier.map_or(Ok(()), |earlier| copy(self.part, earlier.path(), work))
    }

    pub fn keep(&self, work: &Path) -> io::Result<()> {
        let folder = TempDir::new_in(&self.scratch)?;
        copy(self.part, work, folder.path())?;
        *lock(&self.kept) = Some(folder);
        Ok(())
    }

    /// A copy of that part of the work folder. There is none if the checker did not run.
    pub fn into_kept(self) -> Option<TempDir> {
        (self.kept.into_inner()).unwrap_or_else(PoisonError::into_inner)
    }
}
