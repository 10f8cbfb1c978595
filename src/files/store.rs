//! A directory in which each file's name is the digest of its content. Engines use it to send files
//! (blobs) to each other.

use super::atomic::{self, IfExists};
use super::blob::Blob;
use super::digest::Digest;
use std::io;
use std::path::{Path, PathBuf};

pub struct BlobStore(PathBuf);

impl BlobStore {
    pub fn at(folder: &Path) -> Self {
        Self(folder.to_owned())
    }

    fn path(&self, digest: Digest) -> PathBuf {
        self.0.join(digest.to_string())
    }

    /// Copies a blob into the store, unless it is already there or cannot be read.
    pub fn put(&self, blob: &Blob) -> io::Result<()> {
        let Some(path) = blob.digest().map(|digest| self.path(digest)) else {
            return Ok(());
        };
        if path.exists() {
            return Ok(());
        }
        atomic::write(&path, IfExists::Replace, |out| {
            io::copy(&mut blob.open()?, out)?;
            match blob.is_unchanged() {
                true => Ok(()),
                false => Err(io::Error::other(format!(
                    "{} has changed",
                    blob.display_path()
                ))),
            }
        })
    }

    pub fn put_bytes(&self, bytes: &[u8]) -> io::Result<Digest> {
        let digest = Digest::of_bytes(bytes);
        if !self.path(digest).exists() {
            let fill = |out: &mut dyn io::Write| out.write_all(bytes);
            atomic::write(&self.path(digest), IfExists::Replace, fill)?;
        }
        Ok(digest)
    }

    pub fn bytes(&self, digest: Digest) -> io::Result<Vec<u8>> {
        std::fs::read(self.path(digest))
    }

    /// Sets the path of a blob that was received from another machine to the matching file in this
    /// store.
    pub fn locate(&self, blob: &Blob) -> io::Result<()> {
        if let Some(digest) = blob.digest() {
            self.path(digest).metadata()?;
            blob.set_path(self.path(digest));
        }
        Ok(())
    }
}
