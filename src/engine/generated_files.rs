//! Stores generated test files, each under the digest of everything that it was generated from.

use crate::cache::DiskCache;
use crate::files::{Blob, Digest};
use crate::model::Fault;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Cases use copies in the engine's own directory, since the cache may be trimmed at any time.
pub struct GeneratedFiles<'a> {
    cache: &'a DiskCache,
    directory: PathBuf,
}

fn file_name(key: Digest) -> String {
    format!("{key}.test")
}

impl<'a> GeneratedFiles<'a> {
    pub fn new(cache: &'a DiskCache, scratch: &Path) -> io::Result<Self> {
        let directory = scratch.join("generated");
        fs::create_dir_all(&directory)?;
        Ok(Self { cache, directory })
    }

    /// Writes a copy of the file into the engine's directory. An existing copy is kept, since a
    /// case may be using it.
    fn write_copy(&self, key: Digest, mut content: impl Read) -> io::Result<Blob> {
        let path = self.directory.join(file_name(key));
        let mut temporary = NamedTempFile::new_in(&self.directory)?;
        io::copy(&mut content, temporary.as_file_mut())?;
        match temporary.persist_noclobber(&path) {
            Err(failed) if !path.exists() => Err(failed.error),
            _ => Ok(Blob::at(path)),
        }
    }

    pub fn find(&self, key: Digest) -> Option<Blob> {
        let path = self.directory.join(file_name(key));
        if path.exists() {
            return Some(Blob::at(path));
        }
        self.write_copy(key, self.cache.read(&file_name(key))?).ok()
    }

    pub fn store(&self, key: Digest, content: impl Read) -> Result<Blob, Fault> {
        let blob = self.write_copy(key, content)?;
        let mut file = File::open(blob.path())?;
        (self.cache).store(&file_name(key), |out| io::copy(&mut file, out).map(drop));
        Ok(blob)
    }
}
