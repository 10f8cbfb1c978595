//! Gives plain names to the folders around a program in the build directory. A teacher's command may
//! put `{source}` into a shell line, where a folder named `Week 7` would break it.

use super::outline::common_folder;
use super::staged_source::{BuildSourceFile, SourceRole};
use crate::program::plan::BuildPlan;
use std::path::{Path, PathBuf};

/// Replaces spaces and punctuation in the path of the folder that holds all of the program's
/// sources. Names inside that folder are kept, because the sources may refer to them.
pub fn simplify(texts: &mut [BuildSourceFile], plan: &mut BuildPlan) {
    let own = texts.iter().filter(|text| text.role == SourceRole::Own);
    let old = common_folder(own.map(|text| &*text.name)).to_owned();
    let is_odd = |c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && !"._-/".contains(c);
    let mut new = old.to_string_lossy().replace(is_odd, "_");
    if Path::new(&new) == old {
        return;
    }
    let names = || texts.iter().map(|text| &text.name).chain(plan.files.keys());
    while names().any(|name| Path::new(name).starts_with(&new)) {
        new.push('_');
    }
    let moved = |name: &str| -> Option<PathBuf> {
        Some(Path::new(&new).join(Path::new(name).strip_prefix(&old).ok()?))
    };
    for text in texts {
        if let Some(name) = moved(&text.name) {
            plan.source_info.original_names.rename(&mut text.name, name);
        }
    }
    let files = std::mem::take(&mut plan.files).into_iter();
    let renamed = |name: String| moved(&name).map_or(name, |path| path.to_string_lossy().into());
    plan.files = files.map(|(name, file)| (renamed(name), file)).collect();
}
