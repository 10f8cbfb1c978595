//! A folder of files named by content, shared by all minejudge processes of one user.
//!
//! An entry is a single file that appears by a rename, so no reader sees half of one, and removing
//! it harms nobody who has it open. No locks are needed.

use crate::files::Digest;
use crate::files::atomic::{self, Existing};
use crate::model::Bytes;
use crate::sandbox::Supervisor;
use etcetera::base_strategy::{BaseStrategy, Xdg};
use serde::Serialize;
use std::collections::HashSet;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

/// The least room that a file takes.
const BLOCK: u64 = 4096;

pub struct Cache {
    folder: PathBuf,
    most: Bytes,
    /// The bytes that were added since it was last trimmed.
    growth: AtomicU64,
    /// When refreshing, the names whose earlier entries have been dropped.
    refreshed: Option<Mutex<HashSet<String>>>,
}

impl Cache {
    pub const USUAL_SIZE: Bytes = Bytes::mib(1024);

    /// The user's cache folder, by the XDG convention.
    pub fn usual_folder() -> Option<PathBuf> {
        Some(Xdg::new().ok()?.cache_dir().join("minejudge"))
    }

    /// The name for what follows from `inputs` under this build of minejudge, as it measures here.
    pub fn key(inputs: &impl Serialize) -> Digest {
        Digest::of(&(env!("MINEJUDGE_FINGERPRINT"), Supervisor::chosen(), inputs))
    }

    pub fn open(folder: &Path, most: Bytes) -> io::Result<Self> {
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(folder)?;
        rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?;
        Ok(Self {
            folder: folder.canonicalize()?,
            most,
            growth: AtomicU64::new(0),
            refreshed: None,
        })
    }

    /// From now on, an entry that was stored earlier goes when its name is first used.
    pub fn refreshing(mut self) -> Self {
        self.refreshed = Some(Mutex::default());
        self
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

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
        let file = File::open(self.path(name)).ok()?;
        // The date says when it was last of use.
        let _ = file.set_modified(SystemTime::now());
        Some(file)
    }

    /// A cache that cannot be written only costs time, so failures are not reported.
    pub fn store(&self, name: &str, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        self.write(name, Existing::Replace, fill);
    }

    /// For an entry that shows any damage when it is read, as a bundle and JSON do. It need not wait for the disk.
    pub fn store_quickly(&self, name: &str, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        self.write(name, Existing::ReplaceQuickly, fill);
    }

    fn write(
        &self,
        name: &str,
        existing: Existing,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) {
        let _ = atomic::write(&self.path(name), existing, fill);
        self.grow(
            self.path(name)
                .metadata()
                .map_or(0, |file| file.len())
                .max(BLOCK),
        );
    }

    /// Adds a record to a log in one write. Readers must skip a record that a crash cut short.
    pub fn append(&self, name: &str, record: &[u8]) {
        let log = File::options()
            .append(true)
            .create(true)
            .open(self.path(name));
        let _ = log.and_then(|mut log| log.write_all(&[b"\n", record].concat()));
        self.grow((record.len() as u64).max(BLOCK));
    }

    /// Trimming lists the whole folder, so it waits until an eighth of the size has been added.
    fn grow(&self, bytes: u64) {
        if self.growth.fetch_add(bytes, Ordering::Relaxed) + bytes > self.most.0 / 8 {
            self.trim();
        }
    }

    /// Removes the entries that have gone unused for longest, until the rest fit.
    fn trim(&self) {
        if self.growth.swap(0, Ordering::Relaxed) == 0 {
            return;
        }
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let entries = entries.filter_map(|entry| Some((entry.metadata().ok()?, entry.path())));
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|(file, _)| std::cmp::Reverse(file.modified().ok()));
        let mut total = 0;
        for (file, path) in entries {
            total += file.len().max(BLOCK);
            if total > self.most.0 {
                let _ = fs::remove_file(path);
            }
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        self.trim();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_stays_near_its_size_while_it_is_open() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::open(folder.path(), Bytes(16 * BLOCK)).unwrap();
        for number in 0..200 {
            cache.append(&format!("{number}.results"), b"record");
            assert!(fs::read_dir(folder.path()).unwrap().count() <= 18);
        }
        assert!(fs::read_dir(folder.path()).unwrap().count() >= 16);
    }
}
