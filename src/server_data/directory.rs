//! The data directory: the database, the uploaded files and the copies of the problems.

use super::database::Database;
use super::error::{DataError, Result};
use crate::files::ignored::{SERVER_DATABASE, is_server_data, is_system_file};
use crate::files::{Blob, BlobStore, Digest, atomic, real_path};
use rusqlite::{Connection, OpenFlags};
use std::fs::{self, DirBuilder, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const FILES: &str = "files";
const PROBLEMS: &str = "problems";
const LOCK: &str = "lock";
/// A command that reads the directory, or a server that has just been killed, may hold the lock briefly.
const LOCK_WAIT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct DataDirectory {
    pub path: PathBuf,
}

/// Makes sure that the names in a folder survive a power cut.
fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.sync_all()
}

fn sync_tree(top: &Path) -> io::Result<()> {
    let mut entries = walkdir::WalkDir::new(top).into_iter();
    entries.try_for_each(|entry| File::open(entry?.path())?.sync_all())?;
    sync_folder(top.parent().unwrap_or(top))
}

impl DataDirectory {
    /// Returns `None` if `path` is not a server's data directory.
    pub fn existing(path: &Path) -> Option<Self> {
        is_server_data(path).then(|| Self {
            path: real_path(path),
        })
    }

    /// Opens or creates the directory for a server. No other server can open it until the returned
    /// file is closed.
    pub fn open_locked(path: &Path) -> Result<(Self, File)> {
        let refuse = |why: &dyn std::fmt::Display| {
            DataError::Usage(format!("--data: {} {why}", path.display()))
        };
        let cannot_use = |error: io::Error| refuse(&format!("cannot be used: {error}"));
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(path)
            .map_err(cannot_use)?;
        let mut names = fs::read_dir(path)
            .map_err(cannot_use)?
            .flatten()
            .map(|entry| entry.file_name());
        if !is_server_data(path)
            && names.any(|name| name != LOCK && name != "lost+found" && !is_system_file(&name))
        {
            return Err(refuse(&"holds other files; name an empty or a new folder"));
        }
        fs::set_permissions(path, Permissions::from_mode(0o700)).map_err(cannot_use)?;
        let (lock, begun) = (
            File::create(path.join(LOCK)).map_err(cannot_use)?,
            Instant::now(),
        );
        loop {
            match lock.try_lock() {
                Ok(()) => {
                    return Ok((
                        Self {
                            path: real_path(path),
                        },
                        lock,
                    ));
                }
                Err(TryLockError::Error(error)) => return Err(cannot_use(error)),
                Err(_) if begun.elapsed() < LOCK_WAIT => {
                    std::thread::sleep(Duration::from_millis(20))
                }
                Err(_) => {
                    return Err(refuse(
                        &"is in use by another server; stop that one, or name another folder",
                    ));
                }
            }
        }
    }

    pub fn open_database(&self) -> Result<Database> {
        Database::open(&self.path.join(SERVER_DATABASE))
    }

    /// Copies the database into the empty `folder` and opens the copy. The directory is not changed,
    /// and a server may be running on it.
    pub fn copy_database(&self, folder: &Path) -> Result<Database> {
        let (own, copy) = (
            self.path.join(SERVER_DATABASE),
            folder.join(SERVER_DATABASE),
        );
        let lock = File::open(self.path.join(LOCK)).ok();
        if lock
            .as_ref()
            .is_some_and(|lock| lock.try_lock_shared().is_err())
        {
            let live = Connection::open_with_flags(own, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            live.execute("VACUUM INTO ?", [copy.to_string_lossy()])?;
        } else {
            // SQLite would create files beside the database even to read it. After a crash, the last
            // commits are only in the log.
            for name in [SERVER_DATABASE.to_owned(), format!("{SERVER_DATABASE}-wal")] {
                if self.path.join(&name).exists() {
                    io::copy(
                        &mut File::open(self.path.join(&name))?,
                        &mut File::create(folder.join(&name))?,
                    )?;
                }
            }
        }
        Database::open(&copy)
    }

    /// Writes a copy of the directory that a server can start on. It has no file of codes.
    pub fn back_up(&self, destination: &Path) -> Result<()> {
        let is_taken = destination
            .read_dir()
            .map_or(destination.exists(), |mut entries| entries.next().is_some());
        if is_taken || real_path(destination).starts_with(&self.path) {
            let what = format!(
                "--backup: {} must be a new or an empty folder outside the data directory",
                destination.display()
            );
            return Err(DataError::Usage(what));
        }
        atomic::write_folder(destination, |folder| {
            fs::set_permissions(folder, Permissions::from_mode(0o700))?;
            // The database goes first, because every file that it names was written before it.
            self.copy_database(folder).map_err(io::Error::other)?;
            for entry in [FILES, PROBLEMS]
                .iter()
                .flat_map(|part| fs::read_dir(self.path.join(part)))
                .flatten()
            {
                let entry = entry?;
                if !entry.file_name().as_encoded_bytes().starts_with(b".") {
                    self.copy_into(&entry.path(), folder)?;
                }
            }
            sync_tree(folder)
        })?;
        Ok(sync_folder(
            real_path(destination).parent().unwrap_or(destination),
        )?)
    }

    /// Copies a file or folder of this directory to the same place under `other`.
    fn copy_into(&self, path: &Path, other: &Path) -> io::Result<()> {
        for entry in walkdir::WalkDir::new(path) {
            let entry = entry?;
            if let (true, Ok(name)) = (
                entry.file_type().is_file(),
                entry.path().strip_prefix(&self.path),
            ) {
                fs::create_dir_all(other.join(name.parent().unwrap_or(name)))?;
                fs::copy(entry.path(), other.join(name))?;
            }
        }
        Ok(())
    }

    pub fn file(&self, digest: Digest) -> PathBuf {
        self.path.join(FILES).join(digest.to_string())
    }

    /// Stores a file under the digest of its content. It is on the disk when this returns.
    pub fn store_file(&self, path: &Path) -> io::Result<Digest> {
        let (blob, folder) = (Blob::at(path), self.path.join(FILES));
        let digest = blob
            .digest()
            .ok_or_else(|| io::Error::other(format!("cannot read {}", path.display())))?;
        let is_first = !folder.exists();
        BlobStore::at(&folder).put(&blob)?;
        sync_folder(&folder)?;
        if is_first {
            sync_folder(&self.path)?;
        }
        Ok(digest)
    }

    pub fn problem_folder(&self, digest: Digest) -> PathBuf {
        self.path.join(PROBLEMS).join(digest.to_string())
    }

    /// Has `write` create the folder for this copy of a problem, unless it exists.
    pub fn store_problem<E: From<io::Error>>(
        &self,
        digest: Digest,
        write: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<(), E> {
        let folder = self.problem_folder(digest);
        if !folder.exists() {
            write(&folder)?;
            sync_tree(&folder)?;
            sync_folder(&self.path)?;
        }
        Ok(())
    }

    /// Removes the copies of problems that are not in `used`.
    pub fn remove_old_problems(&self, used: &[Digest]) {
        for entry in fs::read_dir(self.path.join(PROBLEMS))
            .into_iter()
            .flatten()
            .flatten()
        {
            let digest = Digest::try_from(entry.file_name().to_string_lossy().into_owned());
            if digest.is_ok_and(|digest| !used.contains(&digest)) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}
