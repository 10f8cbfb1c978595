//! Carries a checker's feedback directory from one pass of a multi-pass case to the next.

use crate::files::create_in;
use crate::sandbox::open_result_file;
use std::cell::RefCell;
use std::io;
use std::path::Path;
use tempfile::TempDir;
use walkdir::WalkDir;

/// The directory, inside a checker's work directory, in which the checker leaves its messages.
pub const FEEDBACK: &str = "feedback/";

/// The feedback directory of one pass. If the pass is retried, it starts from the same files again.
#[derive(Default)]
pub struct FeedbackDir {
    /// A copy of the feedback directory as it was at the end of the previous pass.
    pub previous: Option<TempDir>,
    /// A copy of the feedback directory as it is at the end of this pass. It stays `None` if the
    /// checker did not run.
    pub saved: RefCell<Option<TempDir>>,
}

/// Copies a directory without its links, since a link would let a sandboxed program choose which
/// files minejudge reads.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let walk = WalkDir::new(from.join(FEEDBACK.trim_end_matches('/'))).follow_root_links(false);
    for entry in walk.into_iter().flatten() {
        let name = entry.path().strip_prefix(from).unwrap_or(entry.path());
        if entry.file_type().is_dir() {
            std::fs::create_dir_all(to.join(name))?;
        } else if let Ok(mut file) = open_result_file(entry.path()) {
            io::copy(&mut file, &mut create_in(to, &name.to_string_lossy())?)?;
        }
    }
    Ok(())
}

impl FeedbackDir {
    /// Puts the files of the previous pass into the checker's work directory.
    pub fn restore(&self, work: &Path) -> io::Result<()> {
        let previous = self.previous.as_ref();
        previous.map_or(Ok(()), |previous| copy(previous.path(), work))
    }

    /// Copies the feedback directory out of the checker's work directory.
    pub fn save(&self, work: &Path, scratch: &Path) -> io::Result<()> {
        let saved = TempDir::new_in(scratch)?;
        copy(work, saved.path())?;
        self.saved.replace(Some(saved));
        Ok(())
    }
}
