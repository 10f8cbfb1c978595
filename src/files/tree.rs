//! Lists and creates the files of a directory, and normalises paths.

use super::blob::{Blob, NamedBlob};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Component, Path, PathBuf};
use walkdir::WalkDir;

/// Returns the files under `folder` in a fixed order, each named by its relative path.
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

/// Creates the executable file `name` in `folder`, with its parent directories. The name may come
/// from another machine, so a name that leads outside `folder` is refused.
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

/// Returns `path` as an absolute path. Symbolic links are resolved in the leading components that
/// exist.
pub fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_default();
    let resolve = |top: &Path| Some(top.canonicalize().ok()?.join(path.strip_prefix(top).ok()?));
    let resolved = path.ancestors().find_map(resolve).unwrap_or_default();
    resolved.components().collect()
}

/// Returns `path` with its `.` and `..` resolved, without looking at the disk.
pub fn normalized(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir if plain.pop() => {}
            Component::CurDir => {}
            part => plain.push(part),
        }
    }
    plain
}
