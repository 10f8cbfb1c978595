//! Unpacks untrusted zip files, within limits and never outside the given directory.

mod error;
#[cfg(test)]
pub mod fixture;
mod index;
mod links;
#[cfg(test)]
mod tests;

pub use error::{ArchiveEntryError, ArchiveError, MAX_PATH_DEPTH};
pub use index::{Archive, ArchiveEntry, ArchiveEntryKind};

use crate::model::Bytes;
use encoding_rs::Encoding;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, OpenOptions};
use std::io;
use std::os::unix::{fs::OpenOptionsExt, fs::symlink};
use std::path::{Component, Path, PathBuf};

/// The limits on how much may be unpacked from an archive.
#[derive(Clone, Copy, Debug)]
pub struct ArchiveLimits {
    /// The total size of all files, unpacked.
    pub size: Bytes,
    pub entries: usize,
}

/// Tracks the size and the number of entries unpacked so far, and checks them against the limits.
/// Nested archives share one budget, so nesting cannot multiply the limits.
pub struct ExtractionBudget {
    limits: ArchiveLimits,
    size: Bytes,
    entries: usize,
}

impl ExtractionBudget {
    pub fn new(limits: ArchiveLimits) -> Self {
        Self {
            limits,
            size: Bytes(0),
            entries: 0,
        }
    }

    /// Adds a size and a number of entries to the totals. If a total would exceed its limit, this
    /// fails and changes nothing, so that a small archive can still be unpacked after a zip bomb
    /// was refused.
    pub fn charge(&mut self, size: Bytes, entries: usize) -> Result<(), ArchiveError> {
        let (size, entries) = (self.size + size, self.entries.saturating_add(entries));
        if size > self.limits.size {
            return Err(ArchiveError::TooLarge(self.limits.size));
        }
        if entries > self.limits.entries {
            return Err(ArchiveError::TooMany(self.limits.entries));
        }
        (self.size, self.entries) = (size, entries);
        Ok(())
    }
}

/// Unpacks `zip` into a directory that is empty or does not exist yet. If unpacking fails, no file
/// is left behind. `names` is the encoding of the file names that are not marked as UTF-8.
pub fn unpack(
    zip: &Path,
    into: &Path,
    names: &'static Encoding,
    limits: ArchiveLimits,
) -> Result<(), ArchiveError> {
    let archive = Archive::open(zip, names, limits.entries)?;
    let everything: Vec<&ArchiveEntry> = archive.entries().iter().collect();
    archive.extract(&everything, 0, into, &mut ExtractionBudget::new(limits))
}

impl Archive {
    /// Like [`unpack`], but for the given entries. The first `strip` components of each path are
    /// dropped.
    pub fn extract(
        &self,
        entries: &[&ArchiveEntry],
        strip: usize,
        into: &Path,
        budget: &mut ExtractionBudget,
    ) -> Result<(), ArchiveError> {
        let plan = ExtractionPlan::new(entries, strip, budget)?;
        let existed = into.exists();
        fs::create_dir_all(into)?;
        if fs::read_dir(into)?.next().is_some() {
            return Err(io::Error::from(io::ErrorKind::DirectoryNotEmpty).into());
        }
        let outcome = self.write(&plan, into);
        if outcome.is_err() {
            for written in fs::read_dir(into)? {
                let path = written?.path();
                fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path))?;
            }
            if !existed {
                fs::remove_dir(into)?;
            }
        }
        outcome
    }

    /// Writes the directories and files that `plan` lists. Symbolic links are created last, so that
    /// nothing is ever written through a link.
    fn write(&self, plan: &ExtractionPlan, into: &Path) -> Result<(), ArchiveError> {
        for folder in &plan.folders {
            fs::create_dir(into.join(folder))
                .map_err(|error| ArchiveEntryError::from(error).at(folder))?;
        }
        let mut links = BTreeMap::new();
        for (path, entry) in &plan.files {
            if entry.kind == ArchiveEntryKind::Link {
                let target = self.link_target(entry).map_err(|reason| reason.at(path))?;
                links.insert(path.as_path(), target);
            } else {
                let mode = if entry.executable { 0o755 } else { 0o644 };
                let mut options = OpenOptions::new();
                options.write(true).create_new(true).mode(mode);
                (options
                    .open(into.join(path))
                    .map_err(ArchiveEntryError::from))
                .and_then(|mut file| self.copy(entry, &mut file))
                .map_err(|reason| reason.at(path))?;
            }
        }
        for (path, target) in &links {
            links::check(path, &links)
                .and_then(|()| Ok(symlink(target, into.join(path))?))
                .map_err(|reason| reason.at(path))?;
        }
        Ok(())
    }
}

/// The directories and files to write, checked against the limits before anything is written.
struct ExtractionPlan<'a> {
    /// The directories to create. The set is sorted, so a parent comes before its children.
    folders: BTreeSet<PathBuf>,
    files: BTreeMap<PathBuf, &'a ArchiveEntry>,
}

impl<'a> ExtractionPlan<'a> {
    fn new(
        entries: &[&'a ArchiveEntry],
        strip: usize,
        budget: &mut ExtractionBudget,
    ) -> Result<Self, ArchiveError> {
        let (mut folders, mut files) = (BTreeSet::new(), BTreeMap::new());
        let mut size = Bytes(0);
        for &entry in entries {
            let path: PathBuf = entry.path.iter().skip(strip).collect();
            if !path.components().all(|c| matches!(c, Component::Normal(_))) {
                return Err(ArchiveEntryError::PathEscapes.at(&entry.path));
            }
            if path.iter().count() > MAX_PATH_DEPTH {
                return Err(ArchiveEntryError::TooDeep.at(&path));
            }
            let is_file = entry.kind != ArchiveEntryKind::Folder;
            let parents = path.ancestors().skip(is_file.into());
            let named_parents = parents.filter(|parent| parent.file_name().is_some());
            folders.extend(named_parents.map(Path::to_owned));
            if is_file {
                if let Some(reason) = &entry.reason {
                    return Err(reason.clone().at(&path));
                }
                if files.insert(path.clone(), entry).is_some() {
                    return Err(ArchiveEntryError::Duplicate.at(&path));
                }
                size = size + entry.size;
            }
            if folders.len() + files.len() > budget.limits.entries {
                break;
            }
        }
        budget.charge(size, folders.len() + files.len())?;
        Ok(Self { folders, files })
    }
}
