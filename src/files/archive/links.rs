//! Follows an archive's symbolic links on paper, before any of them exists on disk.

use super::Flaw;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows in one path.
const MAX_HOPS: usize = 40;

/// Whether `link` stays inside. Counting its `..` is not enough, because it may pass through
/// other links: `up -> ..` in a folder is harmless, and `out -> folder/up/..` is not.
pub fn check(link: &Path, targets: &BTreeMap<&Path, PathBuf>) -> Result<(), Flaw> {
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
                        return Err(Flaw::LinkLoops);
                    }
                    here.pop();
                    ahead.extend(target.components().rev());
                }
            }
            _ => return Err(Flaw::LinkLeaves),
        }
    }
    Ok(())
}
