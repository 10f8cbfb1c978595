//! The reasons why an archive, or a file or directory in it, is refused.

use crate::model::{Bytes, printable, truncate};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

pub const MAX_PATH_DEPTH: usize = 32;

/// Why an archive is refused. Each message is worded to follow the archive's name and a colon.
#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error("it is not a zip file, or it is damaged ({0})")]
    Damaged(String),
    #[error("it goes past the limit of {0}, unpacked")]
    TooLarge(Bytes),
    #[error("it goes past the limit of {0} files and folders")]
    TooMany(usize),
    #[error("`{name}` {reason}")]
    Entry {
        name: String,
        reason: ArchiveEntryError,
    },
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Why one file or directory in an archive is refused. Each message is worded to follow the name of
/// that file or directory.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ArchiveEntryError {
    #[error("is a path that leaves the archive")]
    PathEscapes,
    #[error("is a symbolic link that leads outside")]
    LinkEscapes,
    #[error("is a symbolic link that leads in a circle")]
    LinkLoops,
    #[error("lies more than {MAX_PATH_DEPTH} folders deep")]
    TooDeep,
    #[error("is in the archive twice")]
    Duplicate,
    #[error("is encrypted; zip it again without a password")]
    Encrypted,
    #[error("is compressed with {0}, which is not supported; zip it again with Deflate")]
    Method(String),
    #[error("does not have the size that the archive states")]
    WrongSize,
    #[error("cannot be unpacked: {0}")]
    Failed(String),
}

impl ArchiveEntryError {
    /// Converts this error into an `ArchiveError` that names the archive entry at `path`.
    pub(super) fn at(self, path: &Path) -> ArchiveError {
        let name = truncate(&printable(path.as_os_str().as_bytes()), 120);
        ArchiveError::Entry { name, reason: self }
    }
}

impl From<io::Error> for ArchiveEntryError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::AlreadyExists => Self::Duplicate,
            _ => Self::Failed(error.to_string()),
        }
    }
}
