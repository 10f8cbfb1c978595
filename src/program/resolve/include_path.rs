//! Finds the directories that a C or C++ program expects on its include path.

use super::directives::IncludeDirective;
use crate::files::normalized;
use std::path::Path;

/// Returns the directory to add to the include path so that the including file `user` finds
/// `include`. Returns `None` if no directory is needed, or if no file matches. If several of
/// `files` match, the first is used. `is_provided` says that the problem provides such a header.
pub fn folder_for(
    user: &str,
    include: &IncludeDirective,
    files: &[&str],
    is_provided: bool,
) -> Option<String> {
    let beside = normalized(&Path::new(user).with_file_name(&include.path));
    if include.is_quoted && files.iter().any(|file| Path::new(file) == beside) {
        return None;
    }
    let mut folders = files.iter().filter_map(|file| {
        let folder = file.strip_suffix(&include.path)?;
        (folder.is_empty() || folder.ends_with('/')).then(|| format!("./{folder}"))
    });
    // A student's own `string.h` must not be used instead of the system's `<string.h>`.
    folders.find(|folder| include.is_quoted || is_provided || folder.ends_with("/include/"))
}
