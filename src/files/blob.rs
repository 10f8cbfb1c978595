//! A file that is identified by the digest of its content when it is sent to another machine or
//! used as a cache key.
//!
//! The digest is computed when it is first needed, so a run that neither caches nor sends anything
//! reads each file only once. The file must not change after its digest is computed.
//! [`Blob::is_unchanged`] checks that.

use super::digest::Digest;
use super::text::open_regular;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A shared handle to a file, which serialises as the digest of its content.
#[derive(Clone, Debug)]
pub struct Blob(Arc<BlobInner>);

#[derive(Debug)]
struct BlobInner {
    /// The path on this machine. A blob received from another machine has no path until
    /// `BlobStore::locate` sets it.
    path: OnceLock<PathBuf>,
    /// The digest of the content (or why the file cannot be read), and the file's metadata at the
    /// time when the digest was computed.
    identity: OnceLock<Box<(DigestOrReadError, Option<FileStamp>)>>,
    /// The content, if it is written directly in the problem's manifest file at `path` and is not a
    /// separate file.
    inline: Option<Box<[u8]>>,
}

/// The serialised form of a blob: its digest, or why the file cannot be read. An unreadable file
/// therefore gives the same error on every machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum DigestOrReadError {
    Digest(Digest),
    Absent { path: String },
    Unreadable { path: String, reason: String },
}

/// File metadata that shows whether a file has changed. Any write updates the status change time
/// (ctime), and no program can set that back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileStamp {
    inode: u64,
    length: u64,
    changed: (i64, i64),
}

impl FileStamp {
    pub fn of(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok()?;
        Some(Self {
            inode: file.ino(),
            length: file.len(),
            changed: (file.ctime(), file.ctime_nsec()),
        })
    }

    pub fn is_later_than(self, other: Self) -> bool {
        self.changed > other.changed
    }
}

impl Blob {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(Arc::new(BlobInner {
            path: path.into().into(),
            identity: OnceLock::new(),
            inline: None,
        }))
    }

    /// Returns a blob for a text that is not a file of its own, such as a part of the manifest at `path`.
    pub fn inline(text: impl AsRef<[u8]>, path: &Path) -> Self {
        let content = DigestOrReadError::Digest(Digest::of_bytes(text.as_ref()));
        Self(Arc::new(BlobInner {
            path: path.to_owned().into(),
            identity: Box::new((content, None)).into(),
            inline: Some(text.as_ref().into()),
        }))
    }

    pub fn is_inline(&self) -> bool {
        self.0.inline.is_some()
    }

    /// Returns the file's path on this machine. The file need not exist.
    pub fn path(&self) -> &Path {
        self.0.path.get().map_or(Path::new(""), PathBuf::as_path)
    }

    fn known_content(&self) -> Option<&DigestOrReadError> {
        self.0.identity.get().map(|identity| &identity.0)
    }

    /// Returns the path to show in a message.
    pub fn display_path(&self) -> String {
        match self.known_content() {
            Some(
                DigestOrReadError::Absent { path } | DigestOrReadError::Unreadable { path, .. },
            ) => path.clone(),
            _ => self.path().display().to_string(),
        }
    }

    /// Returns whether the file exists. A dangling symbolic link exists, but cannot be read.
    pub fn exists(&self) -> bool {
        match self.known_content() {
            Some(content) => !matches!(content, DigestOrReadError::Absent { .. }),
            None => self.path().symlink_metadata().is_ok(),
        }
    }

    pub fn open(&self) -> io::Result<File> {
        if let Some(bytes) = &self.0.inline {
            let mut file = tempfile::tempfile()?;
            file.write_all(bytes)?;
            return file.rewind().map(|()| file);
        }
        match self.known_content() {
            Some(DigestOrReadError::Absent { .. }) => {
                Err(io::Error::from_raw_os_error(libc::ENOENT))
            }
            Some(DigestOrReadError::Unreadable { reason, .. }) => {
                Err(io::Error::other(reason.clone()))
            }
            _ => open_regular(self.path()),
        }
    }

    /// Returns the size in bytes, or 0 if the file cannot be read.
    pub fn size(&self) -> u64 {
        match &self.0.inline {
            Some(bytes) => bytes.len() as u64,
            None => self.path().metadata().map_or(0, |file| file.len()),
        }
    }

    fn content(&self) -> &DigestOrReadError {
        let name = || {
            let (stamp, path) = (FileStamp::of(self.path()), self.display_path());
            let content = match self.open().and_then(Digest::of_stream) {
                Ok(digest) => DigestOrReadError::Digest(digest),
                Err(_) if !self.exists() => DigestOrReadError::Absent { path },
                Err(error) => DigestOrReadError::Unreadable {
                    path,
                    reason: error.to_string(),
                },
            };
            Box::new((content, stamp))
        };
        &self.0.identity.get_or_init(name).0
    }

    /// Returns the digest of the content, or `None` if the file cannot be read.
    pub fn digest(&self) -> Option<Digest> {
        match self.content() {
            DigestOrReadError::Digest(digest) => Some(*digest),
            _ => None,
        }
    }

    /// Returns whether the file is unchanged since its digest was computed.
    pub fn is_unchanged(&self) -> bool {
        let stamp = self.0.identity.get().and_then(|identity| identity.1);
        stamp.is_none_or(|stamp| FileStamp::of(self.path()) == Some(stamp))
    }

    pub(super) fn set_path(&self, path: PathBuf) {
        self.0.path.get_or_init(|| path);
    }
}

impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.content().serialize(out)
    }
}

impl<'de> Deserialize<'de> for Blob {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Ok(Self(Arc::new(BlobInner {
            path: OnceLock::new(),
            identity: Box::new((DigestOrReadError::deserialize(source)?, None)).into(),
            inline: None,
        })))
    }
}

/// A file with its relative path in a directory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NamedBlob {
    pub name: String,
    pub blob: Blob,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digest_depends_only_on_the_content_and_a_change_is_detected() {
        let folder = tempfile::tempdir().unwrap();
        let blob = |name: &str, text: &str| {
            fs::write(folder.path().join(name), text).unwrap();
            Blob::at(folder.path().join(name))
        };
        let (one, copy, other) = (blob("a", "1"), blob("b", "1"), blob("c", "2"));
        assert_eq!(Digest::of(&one), Digest::of(&copy));
        assert_ne!(Digest::of(&one), Digest::of(&other));
        assert!(one.is_unchanged());
        blob("a", "10");
        assert!(!one.is_unchanged() && copy.is_unchanged());
    }

    #[test]
    fn a_missing_file_is_missing_wherever_it_is_sent() {
        let sent = serde_json::to_string(&Blob::at("no/such/1.out")).unwrap();
        let received: Blob = serde_json::from_str(&sent).unwrap();
        assert!(!received.exists() && received.open().is_err());
        assert_eq!(received.display_path(), "no/such/1.out");
    }
}
