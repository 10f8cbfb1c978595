//! Writes a file atomically. A reader sees either the old or the new content and never a partly
//! written file, even after a crash.
//!
//! The content goes to a temporary file or folder first. A killed process leaves that behind, so
//! the next process that writes in the same folder removes it.

use crate::mutex::lock;
use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use tempfile::NamedTempFile;

const TEMP_PREFIX: &str = ".minejudge-";
/// A temporary folder is removed with all its content, so its name is one that nobody would choose.
const TEMP_FOLDER_PREFIX: &str = ".minejudge-unfinished-";
/// The most folders that a process remembers having cleared.
const MAX_CLEARED_FOLDERS: usize = 4096;
const RANDOM_CHARACTERS: usize = 6;

/// What to do if the file already exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfExists {
    /// Fails with `AlreadyExists`, even if the file appears during the write.
    Keep,
    Replace,
    /// Replaces the file without syncing it to disk. A power cut may damage the file, so use this
    /// only for a file that has its own checksum and can be created again.
    ReplaceWithoutSync,
}

/// Creates `path` and its parent directories, with the content that `fill` writes.
pub fn write(
    path: &Path,
    existing: IfExists,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if existing == IfExists::Replace && fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        // A device or a pipe, such as /dev/stdout, is written to and not replaced.
        return fill(&mut fs::OpenOptions::new().write(true).open(path)?);
    }
    let path = destination(path)?;
    let temp = write_temp_file(&path, existing, fill)?;
    match existing {
        IfExists::Keep => temp.persist_noclobber(&path)?,
        IfExists::Replace | IfExists::ReplaceWithoutSync => temp.persist(&path)?,
    };
    Ok(())
}

/// Creates all of `files`, or none of them if one exists or cannot be written. No file gets its name
/// until all are on disk, and then they get their names in order. An error names the file.
pub fn write_new_files(files: &[(&Path, &[u8])]) -> io::Result<()> {
    let blame = |path: &Path, error: io::Error| {
        io::Error::new(
            error.kind(),
            format!("cannot write {}: {error}", path.display()),
        )
    };
    let mut temps = Vec::new();
    for &(path, bytes) in files {
        let fill = |out: &mut dyn Write| out.write_all(bytes);
        let temp =
            std::path::absolute(path).and_then(|path| write_temp_file(&path, IfExists::Keep, fill));
        temps.push(temp.map_err(|error| blame(path, error))?);
    }
    for (at, temp) in temps.into_iter().enumerate() {
        if let Err(failure) = temp.persist_noclobber(files[at].0) {
            for (created, _) in &files[..at] {
                let _ = fs::remove_file(created);
            }
            return Err(blame(files[at].0, failure.error));
        }
    }
    Ok(())
}

/// Creates the folder `path`, with the files that `fill` puts into the folder that it is given. An
/// empty folder is replaced, and any other is an error.
pub fn write_folder(path: &Path, fill: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let path = destination(path)?;
    let parent = path.parent().unwrap_or(Path::new("/"));
    fs::create_dir_all(parent)?;
    remove_stale_temp_files(parent);
    loop {
        let mut temp = tempfile::Builder::new()
            .prefix(TEMP_FOLDER_PREFIX)
            .rand_bytes(RANDOM_CHARACTERS)
            .permissions(Permissions::from_mode(0o777))
            .tempdir_in(parent)?;
        // The folder is locked for the same reason as a temporary file.
        let _lock = File::open(temp.path()).and_then(|folder| folder.lock().map(|()| folder));
        if temp.path().try_exists()? {
            fill(temp.path())?;
            fs::rename(temp.path(), &path)?;
            temp.disable_cleanup(true);
            return Ok(());
        }
    }
}

/// Writes the content for the absolute `path` to a temporary file in the same folder.
fn write_temp_file(
    path: &Path,
    existing: IfExists,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("/"));
    fs::create_dir_all(folder)?;
    // Only the cache writes without a sync. Its folders are large, and it trims them itself.
    if existing != IfExists::ReplaceWithoutSync && is_first_write_in(folder) {
        remove_stale_temp_files(folder);
    }
    let mut temp = create_temp_file(folder)?;
    if let Ok(old) = fs::metadata(path) {
        temp.as_file().set_permissions(old.permissions())?;
    }
    let mut writer = BufWriter::new(temp.as_file_mut());
    fill(&mut writer)?;
    let file = writer.into_inner()?;
    if existing != IfExists::ReplaceWithoutSync {
        file.sync_data()?;
    }
    Ok(temp)
}

/// Returns whether this process has not yet written in `folder`. Listing a folder before every
/// write would take quadratic time.
fn is_first_write_in(folder: &Path) -> bool {
    static SEEN: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let mut seen = lock(&SEEN);
    if seen.len() == MAX_CLEARED_FOLDERS {
        seen.clear();
    }
    seen.insert(folder.to_owned())
}

/// Creates a temporary file. The file stays locked while the writing process lives, so an unlocked
/// temporary file is known to be abandoned.
fn create_temp_file(folder: &Path) -> io::Result<NamedTempFile> {
    loop {
        let temp = tempfile::Builder::new()
            .prefix(TEMP_PREFIX)
            .rand_bytes(RANDOM_CHARACTERS)
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        // On a file system without locks, temporary files are never cleaned up.
        let _ = temp.as_file().lock();
        // Another process may have removed the file before it was locked.
        if temp.path().try_exists()? {
            return Ok(temp);
        }
    }
}

/// Removes the temporary files and folders that killed processes left in `folder`. Failures are
/// harmless, and are ignored.
pub fn remove_stale_temp_files(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (prefix, is_folder) = match entry.file_type() {
            Ok(kind) if kind.is_file() => (TEMP_PREFIX, false),
            Ok(kind) if kind.is_dir() => (TEMP_FOLDER_PREFIX, true),
            _ => continue,
        };
        let name = entry.file_name();
        if let Some(rest) = name.to_str().and_then(|name| name.strip_prefix(prefix))
            && rest.len() == RANDOM_CHARACTERS
            && rest.bytes().all(|b| b.is_ascii_alphanumeric())
            && let Ok(temp) = File::open(entry.path())
            && temp.try_lock().is_ok()
        {
            let _ = match is_folder {
                true => fs::remove_dir_all(entry.path()),
                false => fs::remove_file(entry.path()),
            };
        }
    }
}

/// Removes abandoned temporary files from the parent directory of each of `files`.
pub fn remove_stale_temp_files_beside<'a>(files: impl IntoIterator<Item = &'a Path>) {
    let folders = files.into_iter().filter_map(|file| {
        let file = destination(file).ok()?;
        Some(file.parent()?.to_owned())
    });
    for folder in folders.collect::<BTreeSet<_>>() {
        remove_stale_temp_files(&folder);
    }
}

/// Returns the path to replace. Symbolic links are resolved, so that a link stays a link.
fn destination(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_not_left_without_its_input() {
        let folder = tempfile::tempdir().unwrap();
        let [answer, taken] = ["1.out", "taken"].map(|name| folder.path().join(name));
        fs::write(&taken, "mine").unwrap();
        // The first input cannot be written, and the second cannot get its name.
        for input in [taken.join("1.in"), taken.clone()] {
            write_new_files(&[(&answer, b"2"), (&input, b"1")]).unwrap_err();
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
            assert_eq!(fs::read(&taken).unwrap(), b"mine");
        }
    }
}
