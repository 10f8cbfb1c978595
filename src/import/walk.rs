//! Lists a problem's files and converts their paths to names. Files that are never part of a
//! problem are skipped.

use crate::files::ignored::{is_ignored, is_server_data};
use crate::files::text::read_settings;
use crate::model::printable;
use crate::problem::{ProblemError, Result};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

const SKIPPED_FOLDERS: [&str; 4] = ["submissions", "target", "node_modules", "__MACOSX"];
const SKIPPED_FILES: [&str; 2] = ["Makefile.in", "MANIFEST.in"];
const MAX_LEVELS: usize = 64;
const MAX_ENTRIES: usize = 1_000_000;

/// Converts a path to a name for display and matching. The name is safe to print. It is in Unicode
/// NFC, although macOS stores file names in NFD.
pub fn name_of(path: impl AsRef<Path>) -> String {
    let bytes = path.as_ref().as_os_str().as_bytes();
    printable(bytes).nfc().collect()
}

/// Returns the last component of a path, converted by [`name_of`].
pub fn base_name(path: &Path) -> String {
    name_of(path.file_name().unwrap_or_default())
}

/// Returns the last component of a path without its extension, converted by [`name_of`].
pub fn stem(path: &Path) -> String {
    name_of(path.file_stem().unwrap_or_default())
}

/// Returns the last component of a path as it is spelled on disk, unlike [`base_name`].
pub fn raw_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

pub fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|found| found == extension)
}

/// Returns the folder of a file, which is `.` for a bare file name.
pub fn folder_of(file: &Path) -> &Path {
    let folder = file.parent().filter(|folder| *folder != Path::new(""));
    folder.unwrap_or(Path::new("."))
}

/// Reads a settings file. An error names the file.
pub fn read_text(path: &Path) -> Result<String> {
    read_settings(path).map_err(|error| ProblemError::at(path, error))
}

/// Returns the sorted files and subfolders of a folder, without ignored ones such as `.git`.
/// Returns an empty list if the folder is missing.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    entries_where(folder, |_| true)
}

/// Works like [`entries`], but returns only those whose name before its first dot is in `stems`, a
/// whitespace-separated list. It is much faster in a folder that has thousands of cases.
pub fn entries_with_stem(folder: &Path, stems: &str) -> Vec<PathBuf> {
    let stems = Vec::from_iter(stems.split_whitespace().map(first_part));
    entries_where(folder, |name| stems.contains(&first_part(name)))
}

fn first_part(name: &(impl AsRef<OsStr> + ?Sized)) -> Option<&OsStr> {
    Path::new(name).file_prefix()
}

fn entries_where(folder: &Path, is_wanted: impl Fn(&OsStr) -> bool) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let wanted = entries.filter(|entry| {
        let name = entry.file_name();
        is_wanted(&name) && !is_ignored(&name, entry.path().is_dir())
    });
    let mut paths: Vec<PathBuf> = wanted.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Returns whether the search for cases leaves out a file or folder with this name.
pub fn is_skipped(path: &Path, is_folder: bool) -> bool {
    let name = path.file_name().unwrap_or_default();
    let skipped: &[&str] = match is_folder {
        true => &SKIPPED_FOLDERS,
        false => &SKIPPED_FILES,
    };
    name.as_bytes().starts_with(b".") || skipped.iter().any(|s| name.eq_ignore_ascii_case(s))
}

/// Returns the files under `root`, relative to it. `enter` decides which folders are searched.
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
                let is_left_out = is_skipped(path, true);
                if path != root && (is_left_out || path.is_dir() && !enter(&relative(path))) {
                    continue;
                }
                let what = match error.io_error() {
                    // A broken symbolic link matters only if it is a file of a case, and that case
                    // then reports the error.
                    Some(cause) if cause.kind() == std::io::ErrorKind::NotFound => {
                        found.push(relative(path));
                        continue;
                    }
                    Some(cause) => format!("cannot be read: {cause}"),
                    None => "this symbolic link makes a loop; remove it".into(),
                };
                return Err(ProblemError::at(path, what));
            }
        };
        if entry.depth() > MAX_LEVELS || seen > MAX_ENTRIES {
            let what = "has more than 64 levels or a million files; name the folder of the cases";
            return Err(ProblemError::at(root, what));
        }
        let (path, is_folder) = (relative(entry.path()), entry.file_type().is_dir());
        if entry.depth() == 0 {
            continue;
        } else if is_folder
            && (is_skipped(&path, true) || is_server_data(entry.path()) || !enter(&path))
        {
            walk.skip_current_dir();
        } else if !is_folder && !is_skipped(&path, false) {
            found.push(path);
        }
    }
    Ok(found)
}
