//! Presents a download of submissions as a tree of files, whether the download is a folder or a zip
//! file. The tree can be divided among the students before anything is unpacked.

use super::class_reader::DownloadReader;
use super::kinds::{disguised_source, is_compiled};
use super::names::{list_contains, stem_and_extension};
use crate::files::archive::{
    Archive, ArchiveEntry, ArchiveEntryKind, ArchiveError, ArchiveLimits, ExtractionBudget,
};
use crate::files::ignored::{is_build_folder, is_ignored};
use crate::files::referenced;
use crate::language::is_header;
use crate::model::{Bytes, printable};
use crate::problem::Problem;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use unicode_normalization::UnicodeNormalization;

const DOWNLOAD_LIMITS: ArchiveLimits = ArchiveLimits {
    size: Bytes::mib(1024),
    entries: 200_000,
};
const OTHER_ARCHIVES: &str = "7z rar tar tgz gz bz2 xz zst egg alz";

/// What a file is, judging by its name alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SubmittedFileType {
    Source,
    Header,
    Zip,
    OtherArchive,
    Other,
}

impl DownloadReader<'_> {
    pub(super) fn file_type(&self, name: &str) -> SubmittedFileType {
        let is_source = |problem: &Problem| problem.spec.languages.of_file(name).is_some();
        match stem_and_extension(name).1.to_lowercase() {
            _ if is_header(name) => SubmittedFileType::Header,
            _ if self.problems.iter().any(is_source) => SubmittedFileType::Source,
            extension if extension == "zip" => SubmittedFileType::Zip,
            extension if list_contains(OTHER_ARCHIVES, &extension) => {
                SubmittedFileType::OtherArchive
            }
            _ => SubmittedFileType::Other,
        }
    }

    /// Returns a file name as printable text in Unicode NFC. Names on disk may need decoding too,
    /// because `unzip` leaves the names in a Windows archive in their original encoding.
    pub(super) fn decode_name(&self, name: &OsStr) -> String {
        let (bytes, encoding) = (name.as_bytes(), self.encoding);
        let decode = || encoding.decode_without_bom_handling_and_without_replacement(bytes);
        match name.to_str().map(Into::into).or_else(decode) {
            Some(text) => printable(text.nfc().collect::<String>()),
            None => printable(bytes),
        }
    }
}

/// A file or folder in the download.
#[derive(Clone)]
pub struct DownloadEntry {
    pub name: String,
    /// The entry's path from the top of the download.
    pub path: String,
    pub kind: ArchiveEntryKind,
    storage: EntryStorage,
}

#[derive(Clone)]
enum EntryStorage {
    Disk(PathBuf),
    Zipped(ZipSubtree),
}

/// The entries of an archive whose paths start with the same `depth` components.
#[derive(Clone)]
struct ZipSubtree {
    archive: Rc<Archive>,
    indices: Vec<usize>,
    depth: usize,
}

impl ZipSubtree {
    fn entries(&self) -> impl Iterator<Item = &ArchiveEntry> {
        self.indices.iter().map(|&at| &self.archive.entries()[at])
    }

    /// Groups the entries by the next component of their paths. An archive can have both a file
    /// and a folder with the same name.
    fn children(&self) -> Vec<(OsString, ArchiveEntryKind, EntryStorage)> {
        let mut groups = BTreeMap::new();
        for (&index, entry) in self.indices.iter().zip(self.entries()) {
            let mut rest = entry.path.iter().skip(self.depth);
            let Some(name) = rest.next() else { continue };
            let kind = rest.next().map_or(entry.kind, |_| ArchiveEntryKind::Folder);
            let group = groups.entry((name, kind == ArchiveEntryKind::Folder));
            group.or_insert((kind, Vec::new())).1.push(index);
        }
        let children = groups.into_iter().map(|((name, _), (kind, indices))| {
            let subtree = Self {
                archive: self.archive.clone(),
                indices,
                depth: self.depth + 1,
            };
            (name.into(), kind, EntryStorage::Zipped(subtree))
        });
        children.collect()
    }
}

impl DownloadEntry {
    /// Opens the folder or zip file at `path` as the top of a download.
    pub fn root(reader: &DownloadReader, path: &Path) -> Result<Self, ArchiveError> {
        let path = fs::canonicalize(path)?;
        let root = Self {
            name: reader.decode_name(path.file_name().unwrap_or_default()),
            path: String::new(),
            kind: if path.is_dir() {
                ArchiveEntryKind::Folder
            } else {
                ArchiveEntryKind::File
            },
            storage: EntryStorage::Disk(path),
        };
        root.opened(reader)
    }

    /// Returns the name, without the extension if this is a file.
    pub fn title(&self) -> &str {
        match self.kind {
            ArchiveEntryKind::Folder => &self.name,
            _ => stem_and_extension(disguised_source(&self.name).unwrap_or(&self.name)).0,
        }
    }

    /// Opens a zip file as a folder. A folder is returned unchanged.
    pub fn opened(&self, reader: &DownloadReader) -> Result<Self, ArchiveError> {
        if self.kind == ArchiveEntryKind::Folder {
            return Ok(self.clone());
        }
        // The archive stays readable after this temporary folder is removed, because the archive
        // keeps its file open.
        let holder = tempfile::tempdir_in(reader.temp_dir)?;
        let path = self.fetch(
            reader,
            holder.path(),
            &mut ExtractionBudget::new(DOWNLOAD_LIMITS),
        )?;
        let archive = Rc::new(Archive::open(
            &path,
            reader.encoding,
            DOWNLOAD_LIMITS.entries,
        )?);
        let subtree = ZipSubtree {
            indices: (0..archive.entries().len()).collect(),
            archive,
            depth: 0,
        };
        Ok(Self {
            name: self.title().into(),
            path: self.path.clone(),
            kind: ArchiveEntryKind::Folder,
            storage: EntryStorage::Zipped(subtree),
        })
    }

    /// Returns the entries of this folder sorted by name, including clutter such as `.git`.
    pub fn children(&self, reader: &DownloadReader) -> Result<Vec<Self>, ArchiveError> {
        let found = match &self.storage {
            EntryStorage::Disk(path) => children_on_disk(path)?,
            EntryStorage::Zipped(subtree) => subtree.children(),
        };
        let children = found.into_iter().map(|(name, kind, storage)| {
            let name = reader.decode_name(&name);
            let path = match self.path.as_str() {
                "" => name.clone(),
                parent => format!("{parent}/{name}"),
            };
            Self {
                name,
                path,
                kind,
                storage,
            }
        });
        Ok(children.collect())
    }

    pub fn is_git_clone(&self) -> bool {
        match &self.storage {
            EntryStorage::Disk(path) => path.join(".git").symlink_metadata().is_ok(),
            EntryStorage::Zipped(subtree) => {
                subtree.children().iter().any(|(name, ..)| name == ".git")
            }
        }
    }

    /// Returns the compiled files that [`Self::fetch`] does not unpack from an archive.
    pub fn compiled(&self) -> Vec<PathBuf> {
        match &self.storage {
            EntryStorage::Disk(_) => Vec::new(),
            EntryStorage::Zipped(subtree) => compiled(subtree.entries(), subtree.depth),
        }
    }

    /// Unpacks the ignored files that [`Self::fetch`] leaves out but a program may refer to.
    pub fn fetch_ignored(&self, into: &Path) {
        if let (EntryStorage::Zipped(subtree), ArchiveEntryKind::Folder) =
            (&self.storage, self.kind)
        {
            unpack_ignored(&subtree.archive, subtree.entries(), subtree.depth, into);
        }
    }

    /// Returns the entry's path on disk. A zipped entry is first unpacked into the empty folder
    /// `into`.
    pub fn fetch(
        &self,
        reader: &DownloadReader,
        into: &Path,
        allowance: &mut ExtractionBudget,
    ) -> Result<PathBuf, ArchiveError> {
        let subtree = match &self.storage {
            EntryStorage::Disk(path) => return Ok(path.clone()),
            EntryStorage::Zipped(subtree) => subtree,
        };
        let (archive, depth) = (&subtree.archive, subtree.depth);
        let wanted = without_clutter(reader, subtree.entries(), depth);
        if self.kind == ArchiveEntryKind::Folder {
            archive.extract(&wanted, depth, into, allowance)?;
            return Ok(into.into());
        }
        archive.extract(&wanted, depth - 1, into, allowance)?;
        Ok(into.join(wanted[0].path.file_name().unwrap_or_default()))
    }
}

fn children_on_disk(
    folder: &Path,
) -> std::io::Result<Vec<(OsString, ArchiveEntryKind, EntryStorage)>> {
    let mut children = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let kind = match entry.file_type()? {
            kind if kind.is_dir() => ArchiveEntryKind::Folder,
            kind if kind.is_symlink() => ArchiveEntryKind::Link,
            _ => ArchiveEntryKind::File,
        };
        children.push((entry.file_name(), kind, EntryStorage::Disk(entry.path())));
    }
    children.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(children)
}

/// Returns the archive entries to unpack. Files that tools generate are left out, because a `.vs`
/// folder alone can exceed the size limit, and a `venv` has links to the system's Python.
pub fn without_clutter<'a>(
    reader: &DownloadReader,
    entries: impl Iterator<Item = &'a ArchiveEntry>,
    depth: usize,
) -> Vec<&'a ArchiveEntry> {
    let is_wanted = |entry: &&ArchiveEntry| {
        let last = entry.path.iter().count() - 1;
        let mut parts = entry.path.iter().enumerate().skip(depth);
        // A source file directly inside a build folder may be the student's work. The file is
        // unpacked so that a notice can mention it.
        let is_source =
            reader.file_type(&entry.path.to_string_lossy()) == SubmittedFileType::Source;
        parts.all(|(at, part)| {
            !is_ignored(part, at < last || entry.kind == ArchiveEntryKind::Folder)
                || is_source && at + 1 == last && is_build_folder(part)
        })
    };
    entries.filter(is_wanted).collect()
}

/// Unpacks the ignored files that a program may refer to. They do not count toward the student's
/// limits, and if they cannot be unpacked, they stay ignored.
pub fn unpack_ignored<'a>(
    archive: &Archive,
    entries: impl Iterator<Item = &'a ArchiveEntry>,
    depth: usize,
    into: &Path,
) {
    let is_wanted = |entry: &&ArchiveEntry| {
        entry.kind == ArchiveEntryKind::File
            && entry.size <= referenced::MAX_FILE_SIZE
            && referenced::is_candidate(&PathBuf::from_iter(entry.path.iter().skip(depth)))
    };
    let mut wanted = Vec::from_iter(entries.filter(is_wanted));
    wanted.sort_by_key(|entry| &entry.path);
    wanted.truncate(referenced::MAX_FILES);
    if !wanted.is_empty() {
        let _ = archive.extract(
            &wanted,
            depth,
            into,
            &mut ExtractionBudget::new(DOWNLOAD_LIMITS),
        );
    }
}

/// Returns the paths of the compiled files, without their first `depth` components. Files in
/// ignored folders such as `.git` are left out.
pub fn compiled<'a>(entries: impl Iterator<Item = &'a ArchiveEntry>, depth: usize) -> Vec<PathBuf> {
    let files = entries.filter(|entry| entry.kind == ArchiveEntryKind::File);
    let paths = files.map(|entry| entry.path.iter().skip(depth).collect::<PathBuf>());
    let is_in_clutter = |path: &Path| path.iter().rev().skip(1).any(|part| is_ignored(part, true));
    let is_wanted = |path: &PathBuf| is_compiled(&path.to_string_lossy()) && !is_in_clutter(path);
    paths.filter(is_wanted).collect()
}
