//! Finds the folders that a C or C++ program expects on its include path.

use super::directives::Include;
use crate::files::normalized;
use std::path::Path;

/// The folder in which `user` would find what it includes, unless it needs none or there is none.
/// Of several, the one that comes first among `files`.
pub fn folder_for(user: &str, include: &Include, files: &[&str]) -> Option<String> {
    let beside = normalized(&Path::new(user).with_file_name(&include.path));
    if include.is_quoted && files.iter().any(|file| Path::new(file) == beside) {
        return None;
    }
    let mut folders = files.iter().filter_map(|file| {
        let folder = file.strip_suffix(&include.path)?;
        (folder.is_empty() || folder.ends_with('/')).then(|| format!("./{folder}"))
    });
    // A student's own `string.h` must not stand in for the system's `<string.h>`.
    folders.find(|folder| include.is_quoted || folder.ends_with("/include/"))
}
