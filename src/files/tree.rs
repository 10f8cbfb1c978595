//! Lists the files of a folder, and places files in one.

use super::blob::{Blob, NamedBlob};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Component, Path};
use walkdir::WalkDir;

/// The files under `folder` in a fixed order, named by their paths from it.
pub fn files_under(folder: &Path) -> io::Result<Vec<NamedBlob>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(NamedBlob {
                name: entry.relative_path().to_string_lossy().into_owned(),
                blob: Blob::at(entry.path()),
            });
        }
    }
    Ok(files)
}

/// Creates an executable file, and its folders. The name may come from another machine.
pub fn create_in(folder: &Path, name: &str) -> io::Result<File> {
    let is_plain = |part| matches!(part, Component::Normal(_));
    if !Path::new(name).components().all(is_plain) {
        return Err(io::Error::other(format!("{name} leaves its folder")));
    }
    let path = folder.join(name);
    if name.contains('/') {
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
    }
    let mut options = File::options();
    options.write(true).create(true).truncate(true).mode(0o755);
    options.open(path)
}
