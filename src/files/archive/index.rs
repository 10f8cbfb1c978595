//! Lists the entries of a zip file, and reads an entry without trusting its stated size.

use super::{ArchiveEntryError, ArchiveError};
use crate::model::Bytes;
use encoding_rs::Encoding;
use std::cell::RefCell;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use zip::{CompressionMethod, ZipArchive, result::ZipError};
use zip::{read::Config, unstable::read::ZipIterable};

/// The flag that marks a zip entry's name as UTF-8. It is bit 11 (section 4.4.4 of APPNOTE, the zip
/// specification).
const MARKED_UTF8: u16 = 1 << 11;
const MAX_LINK_TARGET: Bytes = Bytes::kib(1);

/// An open zip file with the list of its entries.
pub struct Archive {
    zip: RefCell<ZipArchive<BufReader<File>>>,
    names: &'static Encoding,
    entries: Vec<ArchiveEntry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArchiveEntryKind {
    File,
    Folder,
    Link,
}

/// A file, directory or symbolic link in a zip file.
pub struct ArchiveEntry {
    /// The path as the archive gives it, so it may be absolute or contain `..`.
    pub path: PathBuf,
    pub kind: ArchiveEntryKind,
    pub size: Bytes,
    pub(super) executable: bool,
    /// Why the entry cannot be extracted. It is reported only if somebody tries to extract it.
    pub(super) reason: Option<ArchiveEntryError>,
    marked_utf8: bool,
    index: usize,
}

impl From<ZipError> for ArchiveError {
    fn from(error: ZipError) -> Self {
        Self::Damaged(match error {
            ZipError::InvalidArchive(cause) => cause.into_owned(),
            other => other.to_string(),
        })
    }
}

impl Archive {
    pub fn open(
        path: &Path,
        names: &'static Encoding,
        max_entries: usize,
    ) -> Result<Self, ArchiveError> {
        if !fs::metadata(path)?.is_file() {
            return Err(ArchiveError::Damaged("not a regular file".into()));
        }
        let reader = || File::open(path).map(BufReader::new);
        // `ZipIterable` is used first to count the entries, because `ZipArchive` loads the whole
        // list of entries into memory.
        let mut listing = ZipIterable::try_new(reader()?, Config::default())?;
        if listing.len() > max_entries {
            return Err(ArchiveError::TooMany(max_entries));
        }
        let zip = ZipArchive::new(reader()?)?;

        // If two entries have the same name, `ZipArchive` shows only the last of them.
        let (mut seen, mut repeated) = (HashSet::new(), HashSet::new());
        if zip.has_duplicate_names() {
            for entry in listing.files()? {
                repeated.extend(seen.replace(entry?.name_raw().to_vec()));
            }
        }

        let mut entries = Vec::with_capacity(zip.len());
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index)?;
            let marked_utf8 = entry.flags().as_u16() & MARKED_UTF8 != 0;
            let name = decode(entry.name_raw(), marked_utf8, names);
            let path: PathBuf = Path::new(OsStr::from_bytes(&name))
                .iter()
                .filter(|part| *part != ".")
                .collect();
            let kind = match name.last() {
                Some(b'/') => ArchiveEntryKind::Folder,
                _ if entry.is_symlink() => ArchiveEntryKind::Link,
                _ => ArchiveEntryKind::File,
            };
            let reason = match entry.compression() {
                _ if entry.encrypted() => Some(ArchiveEntryError::Encrypted),
                _ if repeated.contains(entry.name_raw()) => Some(ArchiveEntryError::Duplicate),
                CompressionMethod::Stored
                | CompressionMethod::Deflated
                | CompressionMethod::Deflate64 => None,
                other => Some(ArchiveEntryError::Method(method_name(other).into())),
            };
            // Some tools add an entry for the archive's own root.
            if path.parent().is_some() {
                entries.push(ArchiveEntry {
                    path,
                    kind,
                    size: Bytes(entry.size()),
                    executable: entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0),
                    reason,
                    marked_utf8,
                    index,
                });
            }
        }
        Ok(Self {
            zip: RefCell::new(zip),
            names,
            entries,
        })
    }

    pub fn entries(&self) -> &[ArchiveEntry] {
        &self.entries
    }

    /// Copies an entry's content. It writes no more than the stated size, which is what the limits
    /// were checked against.
    pub(super) fn copy(
        &self,
        entry: &ArchiveEntry,
        to: &mut impl Write,
    ) -> Result<(), ArchiveEntryError> {
        let mut zip = self.zip.borrow_mut();
        let mut content = zip.by_index(entry.index).map_err(io::Error::other)?;
        let copied = io::copy(&mut content.by_ref().take(entry.size.0), to)?;
        // Reading to the end also verifies the checksum.
        if copied < entry.size.0 || content.read(&mut [0])? > 0 {
            return Err(ArchiveEntryError::WrongSize);
        }
        Ok(())
    }

    pub(super) fn link_target(&self, entry: &ArchiveEntry) -> Result<PathBuf, ArchiveEntryError> {
        if entry.size > MAX_LINK_TARGET {
            return Err(ArchiveEntryError::Failed(format!(
                "its target is over {MAX_LINK_TARGET}"
            )));
        }
        let mut target = Vec::new();
        self.copy(entry, &mut target)?;
        Ok(OsStr::from_bytes(&decode(&target, entry.marked_utf8, self.names)).into())
    }
}

/// Decodes an entry's name, with `/` as the separator and without a drive letter. A name that does
/// not decode keeps its bytes, so that two such names stay distinct.
fn decode(raw: &[u8], marked_utf8: bool, names: &'static Encoding) -> Vec<u8> {
    let text = names.decode_without_bom_handling_and_without_replacement(raw);
    let name = match &text {
        Some(text) if !marked_utf8 => text.as_bytes(),
        _ => raw,
    };
    let name = match name {
        [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => &name[2..],
        _ => name,
    };
    name.iter()
        .map(|&b| if b == b'\\' { b'/' } else { b })
        .collect()
}

fn method_name(method: CompressionMethod) -> &'static str {
    match method {
        CompressionMethod::BZIP2 => "bzip2",
        CompressionMethod::LZMA => "LZMA",
        CompressionMethod::ZSTD => "Zstandard",
        CompressionMethod::XZ => "XZ",
        CompressionMethod::PPMD => "PPMd",
        _ => "an unusual method",
    }
}
