//! The folder in `TMPDIR` that holds all temporary files of one minejudge process.
//!
//! If the process is killed, a sandbox helper removes the folder. A command that has started no
//! helper, such as `export`, leaves it behind, and the next process removes it.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use tempfile::{NamedTempFile, TempDir};

const PREFIX: &str = "minejudge-";
/// The owner of a folder keeps this file in it locked. A folder without the file may be the user's,
/// and is never removed.
const LOCK_FILE: &str = "minejudge-temporary-folder.lock";

pub struct ProcessTempFolder {
    folder: TempDir,
    _lock: File,
}

/// Returns a builder of temporary directories that only their owner can enter.
pub fn private_folder_builder() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.permissions(Permissions::from_mode(0o700));
    builder
}

impl ProcessTempFolder {
    pub fn new() -> io::Result<Self> {
        let parent = std::env::temp_dir().canonicalize()?;
        remove_abandoned(&parent);
        let folder = private_folder_builder().prefix(PREFIX).tempdir_in(parent)?;
        // The file gets its name only once it is locked. On a file system without locks, other
        // processes cannot lock it either, and so they leave the folder alone.
        let lock = NamedTempFile::new_in(&folder)?;
        let _ = lock.as_file().lock();
        let _lock = lock.persist(folder.path().join(LOCK_FILE))?;
        Ok(Self { folder, _lock })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes this user's folders whose process has ended. Failures are harmless, and are ignored.
fn remove_abandoned(parent: &Path) {
    let user = rustix::process::geteuid().as_raw();
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(|it| it.is_dir() && it.uid() == user)
            // Over NFS, only a file that is open for writing can be locked.
            && let Ok(lock) = File::options().write(true).open(entry.path().join(LOCK_FILE))
            && lock.try_lock().is_ok()
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
