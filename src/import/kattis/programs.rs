//! Finds the package's own programs among the entries of a folder.

use crate::language::is_header;
use crate::problem::{ProgramPath, walk};
use std::path::{Path, PathBuf};

fn is_header_or_note(path: &Path) -> bool {
    is_header(path) || path.extension().is_some_and(|e| e == "md" || e == "txt")
}

/// The files and folders in it that may be programs.
pub fn programs_in(folder: &Path) -> Vec<PathBuf> {
    let mut entries = walk::entries(folder);
    entries.retain(|path| !is_header_or_note(path));
    entries
}

/// A folder that holds only a shell script stands for that script.
pub fn program_at(path: PathBuf) -> ProgramPath {
    ProgramPath::with_neighbours(match &programs_in(&path)[..] {
        [only] if only.extension().is_some_and(|e| e == "sh") => only.clone(),
        _ => path,
    })
}
