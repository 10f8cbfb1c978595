//! Finds the directories that a C or C++ program expects on its include path.

use super::directives::IncludeDirective;
use crate::files::normalized;
use crate::language::is_header;
use std::path::Path;

/// A directory for the include path, and its place relative to the system's directories.
pub enum IncludeFolder {
    BeforeSystem(String),
    /// The compiler takes a header from here only if the system has none of that name.
    AfterSystem(String),
}

/// Returns the directory to add to the include path so that the including file `user` finds
/// `include`. Returns `None` if no directory is needed, or if no file matches. If several of
/// `files` match, the first is used. `is_provided` says that the problem provides such a header.
pub fn folder_for(
    user: &str,
    include: &IncludeDirective,
    files: &[&str],
    is_provided: bool,
) -> Option<IncludeFolder> {
    let beside = normalized(&Path::new(user).with_file_name(&include.path));
    if include.is_quoted && files.iter().any(|file| Path::new(file) == beside) {
        return None;
    }
    let folders = files.iter().filter_map(|file| {
        let folder = file.strip_suffix(&include.path)?;
        (folder.is_empty() || folder.ends_with('/')).then(|| format!("./{folder}"))
    });
    // A student's own `string.h` must not be used instead of the system's `<string.h>`.
    let is_meant =
        |folder: &String| include.is_quoted || is_provided || folder.ends_with("/include/");
    let before = folders
        .clone()
        .find(is_meant)
        .map(IncludeFolder::BeforeSystem);
    let mut after = folders.filter(|_| is_header(&include.path));
    before.or_else(|| after.next().map(IncludeFolder::AfterSystem))
}
