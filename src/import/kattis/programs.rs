//! Finds the package's own programs among the entries of a folder.

use crate::import::values::with_neighbours;
use crate::import::walk::{self, has_extension};
use crate::language::is_header;
use crate::problem::ProgramPath;
use std::path::{Path, PathBuf};

/// Returns the files and folders in `folder` that may be programs: everything except headers, `.md`
/// files and `.txt` files.
pub fn programs_in(folder: &Path) -> Vec<PathBuf> {
    let mut entries = walk::entries(folder);
    entries.retain(|p| !is_header(p) && !has_extension(p, "md") && !has_extension(p, "txt"));
    entries
}

/// Returns the program at `path`. If `path` is a folder that contains only a shell script, returns
/// the script.
pub fn program_at(path: PathBuf) -> ProgramPath {
    with_neighbours(match &programs_in(&path)[..] {
        [only] if has_extension(only, "sh") => only.clone(),
        _ => path,
    })
}
