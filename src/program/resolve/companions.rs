//! Finds which of the headers and modules in a program's folder the program uses.

use super::directives::includes;
use super::outline::{file_name, read_text, references, stem};
use crate::files::NamedBlob;
use crate::language::describe_file;
use crate::problem::ProgramSources;

/// Returns the files that the program includes or imports, directly or indirectly.
pub fn used_companions(sources: &ProgramSources) -> Vec<NamedBlob> {
    let mut unused: Vec<&NamedBlob> = sources.support_files.iter().collect();
    let modules = unused.iter().map(|&file| stem(&file.name)).collect();
    let mut pending = Vec::from_iter(sources.files.iter().map(|file| (&file.name, &file.blob)));
    let mut used = Vec::new();
    while let Some((name, blob)) = pending.pop() {
        let (language, text) = (describe_file(name), read_text(blob));
        let uses = references(language, &text, &modules).uses;
        let included = includes(if language.is_c_or_cpp() { &text } else { "" });
        let is_used = |file: &mut &NamedBlob| {
            uses.contains(stem(&file.name))
                || included
                    .iter()
                    .any(|include| file_name(&include.path) == file.name)
        };
        for file in unused.extract_if(.., is_used) {
            pending.push((&file.name, &file.blob));
            used.push(file.clone());
        }
    }
    used
}
