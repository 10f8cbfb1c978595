//! One view of a download, on disk or zipped, so that it can be divided among the students before
//! anything is unpacked.

use super::intake::Intake;
use super::kinds::{disguised_source, is_compiled};
use super::names::{is_among, stem_and_extension};
use crate::files::archive::{Allowance, Archive, ArchiveError, ArchiveLimits, Entry, Kind};
use crate::files::clutter::{is_build_folder, is_clutter};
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

const DOWNLOAD: ArchiveLimits = ArchiveLimits {
    size: Bytes::mib(1024),
    entries: 200_000,
};
const OTHER_ARCHIVES: &str = "7z rar tar tgz gz bz2 xz zst egg alz";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileType {
    Source,
    Header,
    Zip,
    OtherArchive,
    Other,
}

impl Intake<'_> {
    pub(super) fn file_type(&self, name: &str) -> FileType {
        let is_source = |problem: &Problem| problem.spec.languages.of_file(name).is_some();
        match stem_and_extension(name).1.to_lowercase() {
            _ if is_header(name) => FileType::Header,
            _ if self.problems.iter().any(is_source) => FileType::Source,
            extension if extension == "zip" => FileType::Zip,
            extension if is_among(OTHER_ARCHIVES, &extension) => FileType::OtherArchive,
            _ => FileType::Other,
        }
    }

    /// Printable and composed. `unzip` leaves the names of a Windows archive as they were, so
    /// names on disk need decoding too.
    pub(super) fn text_of(&self, name: &OsStr) -> String {
        let decode = || {
            self.encoding
                .decode_without_bom_handling_and_without_replacement(name.as_bytes())
        };
        match name.to_str().map(Into::into).or_else(decode) {
            Some(text) => printable(text.nfc().collect::<String>()),
            None => printable(name.as_bytes()),
        }
    }
}

#[derive(Clone)]
pub struct Node {
    pub name: String,
    /// Its path from the top of the download.
    pub shown: String,
    pub kind: Kind,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Disk(PathBuf),
    /// The entries whose paths start with the same `depth` parts.
    Zipped {
        archive: Rc<Archive>,
        entries: Vec<usize>,
        depth: usize,
    },
}

impl Node {
    pub fn root(intake: &Intake, path: &Path) -> Result<Self, ArchiveError> {
        let path = fs::canonicalize(path)?;
        let name = intake.text_of(path.file_name().unwrap_or_default());
        let kind = if path.is_dir() {
            Kind::Folder
        } else {
            Kind::File
        };
        Self {
            name,
            shown: String::new(),
            kind,
            place: Place::Disk(path),
        }
        .opened(intake)
    }

    /// Its name without a file's extension.
    pub fn title(&self) -> &str {
        match self.kind {
            Kind::Folder => &self.name,
            _ => stem_and_extension(disguised_source(&self.name).unwrap_or(&self.name)).0,
        }
    }

    /// A folder as it is, or a zip file as a folder.
    pub fn opened(&self, intake: &Intake) -> Result<Self, ArchiveError> {
        if self.kind == Kind::Folder {
            return Ok(self.clone());
        }
        // The open archive outlives its file.
        let holder = tempfile::tempdir_in(intake.scratch)?;
        let path = self.fetch(intake, holder.path(), &mut Allowance::new(DOWNLOAD))?;
        let archive = Rc::new(Archive::open(&path, intake.encoding, DOWNLOAD.entries)?);
        let entries = (0..archive.entries().len()).collect();
        Ok(Self {
            name: self.title().into(),
            shown: self.shown.clone(),
            kind: Kind::Folder,
            place: Place::Zipped {
                archive,
                entries,
                depth: 0,
            },
        })
    }

    /// In order of name, clutter included.
    pub fn children(&self, intake: &Intake) -> Result<Vec<Self>, ArchiveError> {
        let mut found: BTreeMap<(OsString, bool), (Kind, Place)> = BTreeMap::new();
        match &self.place {
            Place::Disk(path) => {
                for entry in fs::read_dir(path)? {
                    let entry = entry?;
                    let kind = match entry.file_type()? {
                        kind if kind.is_dir() => Kind::Folder,
                        kind if kind.is_symlink() => Kind::Link,
                        _ => Kind::File,
                    };
                    found.insert(
                        (entry.file_name(), false),
                        (kind, Place::Disk(entry.path())),
                    );
                }
            }
            Place::Zipped {
                archive,
                entries,
                depth,
            } => {
                for &index in entries {
                    let entry = &archive.entries()[index];
                    let mut rest = entry.path.iter().skip(*depth);
                    let Some(name) = rest.next() else { continue };
                    let kind = rest.next().map_or(entry.kind, |_| Kind::Folder);
                    let child = found
                        .entry((name.into(), kind == Kind::Folder))
                        .or_insert_with(|| {
                            let (archive, depth) = (archive.clone(), depth + 1);
                            (
                                kind,
                                Place::Zipped {
                                    archive,
                                    entries: Vec::new(),
                                    depth,
                                },
                            )
                        });
                    if let (_, Place::Zipped { entries, .. }) = child {
                        entries.push(index);
                    }
                }
            }
        }
        let nodes = found.into_iter().map(|((name, _), (kind, place))| {
            let name = intake.text_of(&name);
            let shown = match self.shown.as_str() {
                "" => name.clone(),
                parent => format!("{parent}/{name}"),
            };
            Self {
                name,
                shown,
                kind,
                place,
            }
        });
        Ok(nodes.collect())
    }

    pub fn is_git_clone(&self) -> bool {
        match &self.place {
            Place::Disk(path) => path.join(".git").symlink_metadata().is_ok(),
            Place::Zipped {
                archive,
                entries,
                depth,
            } => entries.iter().any(|&index| {
                archive.entries()[index].path.iter().nth(*depth) == Some(".git".as_ref())
            }),
        }
    }

    /// The compiled files that [`Self::fetch`] leaves in the archive.
    pub fn compiled(&self) -> Vec<PathBuf> {
        match &self.place {
            Place::Disk(_) => Vec::new(),
            Place::Zipped {
                archive,
                entries,
                depth,
            } => compiled(
                entries.iter().map(|&index| &archive.entries()[index]),
                *depth,
            ),
        }
    }

    /// Where it is on disk, after unpacking it into the empty folder `into` if need be.
    pub fn fetch(
        &self,
        intake: &Intake,
        into: &Path,
        allowance: &mut Allowance,
    ) -> Result<PathBuf, ArchiveError> {
        match &self.place {
            Place::Disk(path) => Ok(path.clone()),
            Place::Zipped {
                archive,
                entries,
                depth,
            } => {
                let entries = entries.iter().map(|&index| &archive.entries()[index]);
                let wanted = without_clutter(intake, entries, *depth);
                if self.kind == Kind::Folder {
                    archive.extract(&wanted, *depth, into, allowance)?;
                    return Ok(into.into());
                }
                archive.extract(&wanted, depth - 1, into, allowance)?;
                Ok(into.join(wanted[0].path.file_name().unwrap_or_default()))
            }
        }
    }
}

/// A `.vs` folder alone can be over the size limit, and a `venv` links to the system's Python.
pub fn without_clutter<'a>(
    intake: &Intake,
    entries: impl Iterator<Item = &'a Entry>,
    depth: usize,
) -> Vec<&'a Entry> {
    let is_wanted = |entry: &&Entry| {
        let last = entry.path.iter().count() - 1;
        let mut parts = entry.path.iter().enumerate().skip(depth);
        // A source right inside a build folder may be the student's work, so the walk must see it.
        let is_source = intake.file_type(&entry.path.to_string_lossy()) == FileType::Source;
        parts.all(|(at, part)| {
            !is_clutter(part, at < last || entry.kind == Kind::Folder)
                || is_source && at + 1 == last && is_build_folder(part)
        })
    };
    entries.filter(is_wanted).collect()
}

/// The compiled files outside ignored folders, each by its path below `depth`.
pub fn compiled<'a>(entries: impl Iterator<Item = &'a Entry>, depth: usize) -> Vec<PathBuf> {
    let files = entries.filter(|entry| entry.kind == Kind::File);
    let paths = files.map(|entry| entry.path.iter().skip(depth).collect::<PathBuf>());
    let is_in_sight = |path: &PathBuf| {
        path.iter()
            .rev()
            .skip(1)
            .all(|part| !is_clutter(part, true))
    };
    paths
        .filter(|path| is_compiled(&path.to_string_lossy()) && is_in_sight(path))
        .collect()
}
