//! A cache directory that all minejudge processes of one user share. File names are derived from
//! content.
//!
//! Each cache entry is one file. It is written under a temporary name and then renamed, so no
//! reader sees a half-written entry. Removing an entry does not affect a process that has it open.
//! So no locks are needed.

use crate::files::Digest;
use crate::files::atomic::{self, IfExists};
use crate::model::Bytes;
use crate::sandbox::SupervisorKind;
use etcetera::base_strategy::{BaseStrategy, Xdg};
use serde::{Serialize, de::DeserializeOwned};
use std::collections::HashSet;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;
use tracing::debug;

/// The least disk space that a file takes.
const BLOCK: u64 = 4096;

/// The cache on disk. When it grows too large, the least recently used entries are removed.
pub struct DiskCache {
    /// It is empty if the cache is disabled.
    folder: PathBuf,
    max_size: Bytes,
    /// The number of bytes added since the cache was last trimmed.
    growth: AtomicU64,
    /// In refresh mode, the names whose old entries have already been removed.
    refreshed: Option<Mutex<HashSet<String>>>,
}

impl DiskCache {
    pub const DEFAULT_SIZE: Bytes = Bytes::mib(1024);

    /// Returns the user's cache directory, by the XDG convention.
    pub fn default_folder() -> Option<PathBuf> {
        Some(Xdg::new().ok()?.cache_dir().join("minejudge"))
    }

    /// Returns the cache key for a result that is computed from `inputs`. The key also depends on
    /// this build of minejudge, and on the process supervisor in use, because the supervisor
    /// affects measurements.
    pub fn key(inputs: &impl Serialize) -> Digest {
        Digest::of(&(
            env!("MINEJUDGE_FINGERPRINT"),
            SupervisorKind::chosen(),
            inputs,
        ))
    }

    pub fn open(folder: &Path, max_size: Bytes) -> io::Result<Self> {
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(folder)?;
        rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?;
        Ok(Self {
            folder: folder.canonicalize()?,
            max_size,
            growth: AtomicU64::new(0),
            refreshed: None,
        })
    }

    /// Returns a cache that stores nothing and finds nothing.
    pub const fn disabled() -> Self {
        Self {
            folder: PathBuf::new(),
            max_size: Bytes(0),
            growth: AtomicU64::new(0),
            refreshed: None,
        }
    }

    pub fn is_enabled(&self) -> bool {
        !self.folder.as_os_str().is_empty()
    }

    /// Turns on refresh mode, in which an old entry is removed when its name is first used.
    pub fn refreshing(mut self) -> Self {
        self.refreshed = Some(Mutex::default());
        self
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Returns the path of an entry. In refresh mode, the first call for a name removes its entry.
    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.folder.join(name);
        if let Some(Ok(mut refreshed)) = self.refreshed.as_ref().map(Mutex::lock)
            && refreshed.insert(name.to_owned())
        {
            let _ = fs::remove_file(&path);
        }
        path
    }

    pub fn read(&self, name: &str) -> Option<File> {
        if !self.is_enabled() {
            return None;
        }
        let file = File::open(self.path(name)).ok()?;
        // The modification time records when the entry was last used.
        let _ = file.set_modified(SystemTime::now());
        Some(file)
    }

    /// Returns an entry that holds JSON, or `None` if it is missing or damaged.
    pub fn read_json<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_reader(io::BufReader::new(self.read(name)?)).ok()
    }

    /// Stores an entry. A failed write only makes later runs slower, so the error is logged and not
    /// returned.
    pub fn store(&self, name: &str, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        self.write(name, IfExists::Replace, fill);
    }

    /// Stores an entry without syncing it to the disk. Use this only for formats in which a reader
    /// detects damage, such as zip files and JSON.
    pub fn store_without_sync(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) {
        self.write(name, IfExists::ReplaceWithoutSync, fill);
    }

    fn write(
        &self,
        name: &str,
        existing: IfExists,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) {
        if !self.is_enabled() {
            return;
        }
        if let Err(error) = atomic::write(&self.path(name), existing, fill) {
            debug!(name, %error, "cannot write a cache entry");
        }
        let size = self.path(name).metadata().map_or(0, |file| file.len());
        self.grow(size.max(BLOCK));
    }

    /// Appends a record to a cache entry in one write. A crash can leave an incomplete record,
    /// which readers must skip.
    pub fn append(&self, name: &str, record: &[u8]) {
        if !self.is_enabled() {
            return;
        }
        let path = self.path(name);
        let log = File::options().append(true).create(true).open(path);
        if let Err(error) = log.and_then(|mut log| log.write_all(&[b"\n", record].concat())) {
            debug!(name, %error, "cannot append to a cache entry");
        }
        self.grow((record.len() as u64).max(BLOCK));
    }

    /// Counts added bytes. Trimming lists the whole directory, so it happens only after an eighth
    /// of the maximum size has been added.
    fn grow(&self, bytes: u64) {
        if self.growth.fetch_add(bytes, Ordering::Relaxed) + bytes > self.max_size.0 / 8 {
            self.trim();
        }
    }

    /// Removes the least recently used entries until the cache is within its maximum size.
    fn trim(&self) {
        if self.growth.swap(0, Ordering::Relaxed) == 0 {
            return;
        }
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let entries = entries.filter_map(|entry| Some((entry.metadata().ok()?, entry.path())));
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|(file, _)| std::cmp::Reverse(file.modified().ok()));
        let (mut total, mut removed) = (0, 0);
        for (file, path) in entries {
            total += file.len().max(BLOCK);
            if total > self.max_size.0 && fs::remove_file(path).is_ok() {
                removed += 1;
            }
        }
        debug!(bytes_before = total, removed, "trimmed the cache");
    }
}

impl Drop for DiskCache {
    fn drop(&mut self) {
        self.trim();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_stays_near_its_maximum_size() {
        let folder = tempfile::tempdir().unwrap();
        let cache = DiskCache::open(folder.path(), Bytes(16 * BLOCK)).unwrap();
        for number in 0..200 {
            cache.append(&format!("{number}.results"), b"record");
            assert!(fs::read_dir(folder.path()).unwrap().count() <= 18);
        }
        assert!(fs::read_dir(folder.path()).unwrap().count() >= 16);
    }
}
