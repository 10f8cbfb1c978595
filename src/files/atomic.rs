//! Writes a file atomically. A reader sees either the old or the new content and never a partly
//! written file, even after a crash.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

const TEMP_PREFIX: &str = ".minejudge-";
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
    let old = fs::metadata(path).ok();
    if existing == IfExists::Replace && old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe, such as /dev/stdout, is written to and not replaced.
        return fill(&mut fs::OpenOptions::new().write(true).open(path)?);
    }
    let path = destination(path)?;
    let folder = path.parent().unwrap_or(Path::new("/"));
    fs::create_dir_all(folder)?;
    let mut temp = create_temp_file(folder)?;
    if let Some(old) = old {
        temp.as_file().set_permissions(old.permissions())?;
    }
    let mut writer = BufWriter::new(temp.as_file_mut());
    fill(&mut writer)?;
    let file = writer.into_inner()?;
    if existing != IfExists::ReplaceWithoutSync {
        file.sync_data()?;
    }
    match existing {
        IfExists::Keep => temp.persist_noclobber(&path)?,
        IfExists::Replace | IfExists::ReplaceWithoutSync => temp.persist(&path)?,
    };
    Ok(())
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

/// Removes the temporary files that killed processes left in `folder`. Failures are harmless, and
/// are ignored.
pub fn remove_stale_temp_files(folder: &Path) {
    let is_temp_name = |name: &str| {
        name.strip_prefix(TEMP_PREFIX).is_some_and(|rest| {
            rest.len() == RANDOM_CHARACTERS && rest.bytes().all(|b| b.is_ascii_alphanumeric())
        })
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_temp_name)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(temp) = File::open(entry.path())
            && temp.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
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
