//! Resolves an archive's symbolic links in memory, before any of them exists on disk.

use super::ArchiveEntryError;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

/// Linux follows at most this many links in one path.
const MAX_HOPS: usize = 40;

/// Checks that the target of `link` stays inside the archive. Counting `..` components is not
/// enough, because the target may go through other links. For example, the link `folder/up -> ..`
/// is harmless, but `out -> folder/up/..` leaves the archive.
pub fn check(link: &Path, targets: &BTreeMap<&Path, PathBuf>) -> Result<(), ArchiveEntryError> {
    let mut here = PathBuf::new();
    let mut ahead: Vec<Component> = link.components().rev().collect();
    let mut hops = 0;
    while let Some(step) = ahead.pop() {
        match step {
            Component::CurDir => {}
            Component::ParentDir if here.pop() => {}
            Component::Normal(name) => {
                here.push(name);
                if let Some(target) = targets.get(here.as_path()) {
                    hops += 1;
                    if hops > MAX_HOPS {
                        return Err(ArchiveEntryError::LinkLoops);
                    }
                    here.pop();
                    ahead.extend(target.components().rev());
                }
            }
            _ => return Err(ArchiveEntryError::LinkEscapes),
        }
    }
    Ok(())
}
