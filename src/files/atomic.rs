//! Writes a file so that a reader, or a crash, finds the old content or the new and never a part.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

const DRAFT_PREFIX: &str = ".minejudge-";
const RANDOM_CHARACTERS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// Fail with `AlreadyExists`, also when the file appears while we write.
    Keep,
    Replace,
    /// Replace, without waiting for the disk. After a power cut the file may be damaged, so it is
    /// for one that has its own checksum and can be made again.
    ReplaceQuickly,
}

/// Creates `path`, and its folders, with what `fill` writes.
pub fn write(
    path: &Path,
    existing: Existing,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if existing == Existing::Replace && old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe, such as /dev/stdout, is written to and not replaced.
        return fill(&mut fs::OpenOptions::new().write(true).open(path)?);
    }
    let path = destination(path)?;
    let folder = path.parent().unwrap_or(Path::new("/"));
    fs::create_dir_all(folder)?;
    let mut draft = new_draft(folder)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    let mut writer = BufWriter::new(draft.as_file_mut());
    fill(&mut writer)?;
    let file = writer.into_inner()?;
    if existing != Existing::ReplaceQuickly {
        file.sync_data()?;
    }
    match existing {
        Existing::Keep => draft.persist_noclobber(&path)?,
        Existing::Replace | Existing::ReplaceQuickly => draft.persist(&path)?,
    };
    Ok(())
}

/// A draft is locked for as long as its writer lives, which tells it from an abandoned one.
fn new_draft(folder: &Path) -> io::Result<NamedTempFile> {
    loop {
        let draft = tempfile::Builder::new()
            .prefix(DRAFT_PREFIX)
            .rand_bytes(RANDOM_CHARACTERS)
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        // Where there are no locks, no draft is ever cleared.
        let _ = draft.as_file().lock();
        // Another process may have cleared it before it was locked.
        if draft.path().try_exists()? {
            return Ok(draft);
        }
    }
}

/// Removes the drafts that killed processes left in `folder`. One that cannot go does no harm.
pub fn clear_drafts(folder: &Path) {
    let is_draft = |name: &str| {
        name.strip_prefix(DRAFT_PREFIX).is_some_and(|rest| {
            rest.len() == RANDOM_CHARACTERS && rest.bytes().all(|b| b.is_ascii_alphanumeric())
        })
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_draft)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(draft) = File::open(entry.path())
            && draft.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Clears the folders that hold these files, each once.
pub fn clear_drafts_beside<'a>(files: impl IntoIterator<Item = &'a Path>) {
    let folders = files.into_iter().filter_map(|file| {
        let file = destination(file).ok()?;
        Some(file.parent()?.to_owned())
    });
    for folder in folders.collect::<BTreeSet<_>>() {
        clear_drafts(&folder);
    }
}

/// A symbolic link keeps pointing at the file.
fn destination(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
}
