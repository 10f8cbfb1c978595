//! Unpacks zip files that other people made: within limits, and never outside the given folder.

mod error;
#[cfg(test)]
pub mod fixture;
mod index;
mod links;
#[cfg(test)]
mod tests;

pub use error::{ArchiveError, DEEPEST_PATH, Flaw};
pub use index::{Archive, Entry, Kind};

use crate::model::Bytes;
use encoding_rs::Encoding;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, OpenOptions};
use std::io;
use std::os::unix::{fs::OpenOptionsExt, fs::symlink};
use std::path::{Component, Path, PathBuf};

#[derive(Clone, Copy, Debug)]
pub struct ArchiveLimits {
    /// Of all files together, unpacked.
    pub size: Bytes,
    pub entries: usize,
}

/// What is left of the limits. Archives that share one cannot multiply them by nesting.
pub struct Allowance {
    limits: ArchiveLimits,
    size: Bytes,
    entries: usize,
}

impl Allowance {
    pub fn new(limits: ArchiveLimits) -> Self {
        Self {
            limits,
            size: Bytes(0),
            entries: 0,
        }
    }

    /// Takes nothing when it refuses, so that a small archive still fits after a bomb.
    pub fn spend(&mut self, size: Bytes, entries: usize) -> Result<(), ArchiveError> {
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

/// Unpacks all of `zip`, or nothing, into a folder that is empty or not there yet.
/// `names` decodes the names that are not marked as UTF-8.
pub fn unpack(
    zip: &Path,
    into: &Path,
    names: &'static Encoding,
    limits: ArchiveLimits,
) -> Result<(), ArchiveError> {
    let archive = Archive::open(zip, names, limits.entries)?;
    let everything: Vec<&Entry> = archive.entries().iter().collect();
    archive.extract(&everything, 0, into, &mut Allowance::new(limits))
}

impl Archive {
    /// Like [`unpack`] for some entries, each without the first `strip` folders of its path.
    pub fn extract(
        &self,
        entries: &[&Entry],
        strip: usize,
        into: &Path,
        allowance: &mut Allowance,
    ) -> Result<(), ArchiveError> {
        let plan = Plan::new(entries, strip, allowance)?;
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

    /// Links come last, so that nothing is ever written through one.
    fn write(&self, plan: &Plan, into: &Path) -> Result<(), ArchiveError> {
        for folder in &plan.folders {
            fs::create_dir(into.join(folder)).map_err(|error| Flaw::from(error).at(folder))?;
        }
        let mut links = BTreeMap::new();
        for (path, entry) in &plan.files {
            if entry.kind == Kind::Link {
                let target = self.link_target(entry).map_err(|flaw| flaw.at(path))?;
                links.insert(path.as_path(), target);
            } else {
                let mode = if entry.executable { 0o755 } else { 0o644 };
                let mut options = OpenOptions::new();
                let file = options
                    .write(true)
                    .create_new(true)
                    .mode(mode)
                    .open(into.join(path));
                file.map_err(Flaw::from)
                    .and_then(|mut file| self.copy(entry, &mut file))
                    .map_err(|flaw| flaw.at(path))?;
            }
        }
        for (path, target) in &links {
            links::check(path, &links)
                .and_then(|()| Ok(symlink(target, into.join(path))?))
                .map_err(|flaw| flaw.at(path))?;
        }
        Ok(())
    }
}

/// What to write, checked against the limits before the first byte is.
struct Plan<'a> {
    /// Parents sort before their children.
    folders: BTreeSet<PathBuf>,
    files: BTreeMap<PathBuf, &'a Entry>,
}

impl<'a> Plan<'a> {
    fn new(
        entries: &[&'a Entry],
        strip: usize,
        allowance: &mut Allowance,
    ) -> Result<Self, ArchiveError> {
        let (mut folders, mut files) = (BTreeSet::new(), BTreeMap::new());
        let mut size = Bytes(0);
        for &entry in entries {
            let path: PathBuf = entry.path.iter().skip(strip).collect();
            if !path.components().all(|c| matches!(c, Component::Normal(_))) {
                return Err(Flaw::Leaves.at(&entry.path));
            }
            if path.iter().count() > DEEPEST_PATH {
                return Err(Flaw::TooDeep.at(&path));
            }
            let is_file = entry.kind != Kind::Folder;
            let parents = path.ancestors().skip(is_file.into());
            folders.extend(
                parents
                    .filter(|p| p.file_name().is_some())
                    .map(Path::to_owned),
            );
            if is_file {
                if let Some(flaw) = &entry.flaw {
                    return Err(flaw.clone().at(&path));
                }
                if files.insert(path.clone(), entry).is_some() {
                    return Err(Flaw::Twice.at(&path));
                }
                size = size + entry.size;
            }
            if folders.len() + files.len() > allowance.limits.entries {
                break;
            }
        }
        allowance.spend(size, folders.len() + files.len())?;
        Ok(Self { folders, files })
    }
}
