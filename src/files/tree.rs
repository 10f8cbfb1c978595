//! Lists and copies whole folders.

use std::path::{Path, PathBuf};
use std::{fs, io};
use walkdir::WalkDir;

/// The files under `folder` in a fixed order, as paths from it.
pub fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        files.extend(
            entry
                .file_type()
                .is_file()
                .then(|| entry.relative_path().to_owned()),
        );
    }
    Ok(files)
}

pub fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    for file in files_under(from)? {
        let target = to.join(&file);
        fs::create_dir_all(target.parent().unwrap_or(to))?;
        fs::copy(from.join(file), target)?;
    }
    Ok(())
}
