//! Classifies the files that are not sources, by their names.

use super::names::{list_contains, stem_and_extension};
use crate::language::LanguageRegistry;

/// The extensions of notebooks, and of sources in languages that are not built in.
const OTHER_CODE: &str = "ipynb pyw cs fs vb rb php pl lua r rmd m jl swift scala hs ml pas dart ts \
    jsx tsx sh asm f90 lisp rkt scm zig nim jar";
const COMPILED: &str = "exe class pyc o obj";
/// The names, without extensions, of the files that a repository has before the student writes
/// anything.
const BOILERPLATE: &str = "readme license licence copying changelog contributing codeowners makefile \
    cmakelists requirements";

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Returns `a.py` for `a.py.txt`. Notepad adds `.txt` when it saves a source file.
pub fn disguised_source(name: &str) -> Option<&str> {
    let (inner, extension) = name.rsplit_once('.')?;
    let is_text = list_contains("txt rtf", extension);
    (is_text && LanguageRegistry::built_in().of_file(inner).is_some()).then_some(inner)
}

/// Returns whether a file contains code but is not a plain source, such as a notebook or `a.py.txt`.
pub fn is_other_code(name: &str) -> bool {
    disguised_source(name).is_some() || list_contains(OTHER_CODE, stem_and_extension(name).1)
}

pub fn is_compiled(name: &str) -> bool {
    let name = file_name(name);
    !name.starts_with('.')
        && (name == "a.out" || list_contains(COMPILED, stem_and_extension(name).1))
}

pub fn is_boilerplate(path: &str) -> bool {
    list_contains(BOILERPLATE, stem_and_extension(file_name(path)).0)
}
