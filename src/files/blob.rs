//! A file that is named by its content wherever it is sent or used as a key.
//!
//! The digest is taken when it is first needed, so a run that neither caches nor sends anything
//! reads each file once. From then on the file must not change, which [`Blob::is_intact`] tells.

use super::digest::Digest;
use super::text::open_regular;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

#[derive(Clone, Debug)]
pub struct Blob(Arc<State>);

#[derive(Debug)]
struct State {
    /// Empty in a blob that was received, until a store says where it is.
    path: OnceLock<PathBuf>,
    named: OnceLock<Box<(Content, Option<Stamp>)>>,
    /// The bytes, where they stand in the file at `path` among other things.
    inline: Option<Box<[u8]>>,
}

/// What a blob serialises as. A file that cannot be read fails alike wherever it is judged.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Content {
    Digest(Digest),
    Absent { path: String },
    Unreadable { path: String, reason: String },
}

/// Any write changes the time of the last status change, and no program can set that back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    inode: u64,
    length: u64,
    changed: (i64, i64),
}

impl Stamp {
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
        Self(Arc::new(State {
            path: path.into().into(),
            named: OnceLock::new(),
            inline: None,
        }))
    }

    /// A text that the manifest at `path` spells out.
    pub fn inline(text: &str, path: &Path) -> Self {
        let content = Content::Digest(Digest::of_bytes(text.as_bytes()));
        Self(Arc::new(State {
            path: path.to_owned().into(),
            named: Box::new((content, None)).into(),
            inline: Some(text.as_bytes().into()),
        }))
    }

    pub fn is_inline(&self) -> bool {
        self.0.inline.is_some()
    }

    /// Where it is on this machine, or would be.
    pub fn path(&self) -> &Path {
        self.0.path.get().map_or(Path::new(""), PathBuf::as_path)
    }

    fn known_content(&self) -> Option<&Content> {
        self.0.named.get().map(|named| &named.0)
    }

    /// Its path, for a message.
    pub fn shown(&self) -> String {
        match self.known_content() {
            Some(Content::Absent { path } | Content::Unreadable { path, .. }) => path.clone(),
            _ => self.path().display().to_string(),
        }
    }

    /// A link that leads nowhere exists, and cannot be read.
    pub fn exists(&self) -> bool {
        match self.known_content() {
            Some(content) => !matches!(content, Content::Absent { .. }),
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
            Some(Content::Absent { .. }) => Err(io::Error::from_raw_os_error(libc::ENOENT)),
            Some(Content::Unreadable { reason, .. }) => Err(io::Error::other(reason.clone())),
            _ => open_regular(self.path()),
        }
    }

    /// 0 for a file that cannot be read.
    pub fn size(&self) -> u64 {
        match &self.0.inline {
            Some(bytes) => bytes.len() as u64,
            None => self.path().metadata().map_or(0, |file| file.len()),
        }
    }

    fn content(&self) -> &Content {
        let name = || {
            let (stamp, path) = (Stamp::of(self.path()), self.shown());
            let content = match self.open().and_then(Digest::of_stream) {
                Ok(digest) => Content::Digest(digest),
                Err(_) if !self.exists() => Content::Absent { path },
                Err(error) => Content::Unreadable {
                    path,
                    reason: error.to_string(),
                },
            };
            Box::new((content, stamp))
        };
        &self.0.named.get_or_init(name).0
    }

    /// `None` for a file that cannot be read.
    pub fn digest(&self) -> Option<Digest> {
        match self.content() {
            Content::Digest(digest) => Some(*digest),
            _ => None,
        }
    }

    /// Whether it has stayed as it was when its digest was taken.
    pub fn is_intact(&self) -> bool {
        let stamp = self.0.named.get().and_then(|named| named.1);
        stamp.is_none_or(|stamp| Stamp::of(self.path()) == Some(stamp))
    }

    pub(super) fn place_at(&self, path: PathBuf) {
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
        Ok(Self(Arc::new(State {
            path: OnceLock::new(),
            named: Box::new((Content::deserialize(source)?, None)).into(),
            inline: None,
        })))
    }
}

/// A file with its path in a folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NamedBlob {
    pub name: String,
    pub blob: Blob,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_depends_on_the_content_alone_and_a_change_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let blob = |name: &str, text: &str| {
            fs::write(folder.path().join(name), text).unwrap();
            Blob::at(folder.path().join(name))
        };
        let (one, copy, other) = (blob("a", "1"), blob("b", "1"), blob("c", "2"));
        assert_eq!(Digest::of(&one), Digest::of(&copy));
        assert_ne!(Digest::of(&one), Digest::of(&other));
        assert!(one.is_intact());
        blob("a", "10");
        assert!(!one.is_intact() && copy.is_intact());
    }

    #[test]
    fn a_missing_file_is_missing_wherever_it_is_sent() {
        let sent = serde_json::to_string(&Blob::at("no/such/1.out")).unwrap();
        let received: Blob = serde_json::from_str(&sent).unwrap();
        assert!(!received.exists() && received.open().is_err());
        assert_eq!(received.shown(), "no/such/1.out");
    }
}
