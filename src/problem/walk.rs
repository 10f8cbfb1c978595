//! Lists the files of a problem, leaving out what is never part of one.

use super::{ProblemError, Result};
use crate::files::clutter::is_clutter;
use crate::model::printable;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

const SKIPPED_FOLDERS: [&str; 4] = ["submissions", "target", "node_modules", "__MACOSX"];
const SKIPPED_FILES: [&str; 2] = ["Makefile.in", "MANIFEST.in"];
const MAX_LEVELS: usize = 64;
const MAX_ENTRIES: usize = 1_000_000;

/// A path as a name to show and match: composed, as macOS does not store it, and safe to print.
pub fn name_of(path: &Path) -> String {
    printable(path.as_os_str().as_bytes()).nfc().collect()
}

/// What is directly in a folder, in order and without clutter. A missing folder is empty.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let wanted = entries.filter(|entry| !is_clutter(&entry.file_name(), entry.path().is_dir()));
    let mut paths: Vec<PathBuf> = wanted.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub fn is_skipped(path: &Path, is_folder: bool) -> bool {
    let name = path.file_name().unwrap_or_default();
    let skipped: &[&str] = if is_folder {
        &SKIPPED_FOLDERS
    } else {
        &SKIPPED_FILES
    };
    name.as_bytes().starts_with(b".") || skipped.iter().any(|s| name.eq_ignore_ascii_case(s))
}

/// The files under `root`, as paths from it. `enter` is asked about each folder.
pub fn files(root: &Path, mut enter: impl FnMut(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
    let mut found = Vec::new();
    let mut walk = WalkDir::new(root).follow_links(true).into_iter();
    let mut seen = 0;
    while let Some(entry) = walk.next() {
        seen += 1;
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let path = error.path().unwrap_or(root);
                let is_folder = path.is_dir();
                if path != root && (is_skipped(path, true) || is_folder && !enter(&relative(path)))
                {
                    continue;
                }
                match error.io_error() {
                    // A dangling link matters only if it is a case, which then names it.
                    Some(cause) if cause.kind() == std::io::ErrorKind::NotFound => {
                        found.push(relative(path));
                        continue;
                    }
                    Some(cause) => {
                        return Err(ProblemError::at(path, format!("cannot be read: {cause}")));
                    }
                    None => {
                        return Err(ProblemError::at(
                            path,
                            "this symbolic link makes a loop; remove it",
                        ));
                    }
                }
            }
        };
        if entry.depth() > MAX_LEVELS || seen > MAX_ENTRIES {
            let what = "has more than 64 levels or a million files; name the folder of the cases";
            return Err(ProblemError::at(root, what));
        }
        let (path, is_folder) = (relative(entry.path()), entry.file_type().is_dir());
        if entry.depth() == 0 {
            continue;
        } else if is_folder && (is_skipped(&path, true) || !enter(&path)) {
            walk.skip_current_dir();
        } else if !is_folder && !is_skipped(&path, false) {
            found.push(path);
        }
    }
    Ok(found)
}
