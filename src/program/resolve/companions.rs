//! Tells which of the headers and modules beside a program it uses.

use super::outline::{file_name, outline, skim, stem};
use super::tokens::Family;
use crate::files::NamedBlob;
use crate::problem::Sources;

/// Those that it includes or imports, directly or through each other.
pub fn used_companions(sources: &Sources) -> Vec<NamedBlob> {
    let modules = sources
        .companions
        .iter()
        .map(|file| stem(&file.name))
        .collect();
    let mut unused: Vec<&NamedBlob> = sources.companions.iter().collect();
    let mut pending: Vec<_> = sources
        .files
        .iter()
        .map(|file| (&file.name, &file.blob))
        .collect();
    let mut used = Vec::new();
    while let Some((name, blob)) = pending.pop() {
        let found = outline(&skim(blob), Family::of(name), &modules);
        let is_used = |file: &mut &NamedBlob| {
            let mut includes = found.includes.iter();
            found.uses.contains(stem(&file.name))
                || includes.any(|include| file_name(&include.path) == file.name)
        };
        for file in unused.extract_if(.., is_used) {
            pending.push((&file.name, &file.blob));
            used.push(file.clone());
        }
    }
    used
}
