//! Holds the test files that were generated, each under the digest of what it was made from.

use crate::cache::Cache;
use crate::files::{Blob, Digest};
use crate::model::Fault;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Cases use copies in the engine's own folder, since the cache may be trimmed at any time.
pub struct MadeFiles<'a> {
    cache: &'a Cache,
    folder: PathBuf,
}

impl<'a> MadeFiles<'a> {
    pub fn new(cache: &'a Cache, scratch: &Path) -> io::Result<Self> {
        let folder = scratch.join("generated");
        fs::create_dir_all(&folder)?;
        Ok(Self { cache, folder })
    }

    fn name(key: Digest) -> String {
        format!("{key}.test")
    }

    pub fn draft(&self) -> io::Result<NamedTempFile> {
        NamedTempFile::new_in(&self.folder)
    }

    /// A file that is there may be in use, and so it stays.
    fn place(&self, key: Digest, draft: NamedTempFile) -> io::Result<Blob> {
        let path = self.folder.join(Self::name(key));
        match draft.persist_noclobber(&path) {
            Err(failed) if !path.exists() => Err(failed.error),
            _ => Ok(Blob::at(path)),
        }
    }

    pub fn find(&self, key: Digest) -> Option<Blob> {
        let path = self.folder.join(Self::name(key));
        if path.exists() {
            return Some(Blob::at(path));
        }
        let mut entry = self.cache.read(&Self::name(key))?;
        let mut draft = self.draft().ok()?;
        io::copy(&mut entry, draft.as_file_mut()).ok()?;
        self.place(key, draft).ok()
    }

    pub fn keep(&self, key: Digest, draft: NamedTempFile) -> Result<Blob, Fault> {
        let blob = self.place(key, draft)?;
        let mut file = File::open(blob.path())?;
        (self.cache).store(&Self::name(key), |out| io::copy(&mut file, out).map(drop));
        Ok(blob)
    }
}
