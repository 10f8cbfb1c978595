//! The naming conventions for input and answer files.

use super::short_layout;
use crate::import::walk;
use std::collections::HashSet;
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

/// How the files of a case are named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CaseLayout {
    /// `NAME.in`
    Extension,
    /// `NAME/input.txt`
    Folder,
    /// `sample_input.txt`, `input/3.txt`
    Word,
    /// `in_1.txt`, `in/1.txt`
    Short,
}

/// Which naming conventions ([`CaseLayout`]) a search for cases recognizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AllowedCaseLayouts {
    /// Every convention except [`CaseLayout::Short`], because unrelated files can have such short
    /// names by chance.
    Usual,
    All,
}

/// Returns a key for comparing paths without regard to letter case.
pub fn folded(path: &Path) -> String {
    walk::name_of(path).to_lowercase()
}

fn is_input_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    name.eq_ignore_ascii_case("input") || name.eq_ignore_ascii_case("inputs")
}

fn usual_layout_of(file: &Path) -> Option<CaseLayout> {
    let name = folded(file.file_name()?.as_ref());
    let in_input_folder = file.ancestors().skip(1).any(is_input_folder);
    match &*name {
        "input.txt" => Some(CaseLayout::Folder),
        _ if name.ends_with(".in") => Some(CaseLayout::Extension),
        _ if !name.ends_with(".txt") || name.contains("output") || name == "expected.txt" => None,
        _ => (name.contains("input") || in_input_folder).then_some(CaseLayout::Word),
    }
}

/// Returns whether a file is an input in one of the usual naming conventions, which exclude
/// [`CaseLayout::Short`].
pub fn is_input(file: &Path) -> bool {
    usual_layout_of(file).is_some()
}

/// Replaces each `input` in a path with `output`, keeping the letter case.
pub fn with_output_for_input(path: &Path) -> PathBuf {
    let mut rest = path.as_os_str().as_bytes();
    let mut changed = Vec::new();
    let is_input = |word: &[u8]| word.eq_ignore_ascii_case(b"input");
    while let Some(at) = rest.windows(5).position(is_input) {
        changed.extend(&rest[..at]);
        changed.extend(match &rest[at..at + 2] {
            b"IN" => b"OUTPUT",
            b"In" => b"Output",
            _ => b"output",
        });
        rest = &rest[at + 5..];
    }
    OsString::from_vec([&changed, rest].concat()).into()
}

/// Returns the folder to search for the answer of an input that was named on the command line.
pub fn folder_of_lone_input(file: &Path) -> &Path {
    let folder = file.parent().unwrap_or(file);
    let is_nested = match CaseLayout::of(file) {
        Some(CaseLayout::Folder) => true,
        Some(CaseLayout::Short) => short_layout::is_in_folder(file),
        _ => is_input_folder(folder),
    };
    match folder.parent() {
        Some(outer) if is_nested && folder.file_name().is_some() => outer,
        _ => folder,
    }
}

impl CaseLayout {
    pub fn of(file: &Path) -> Option<Self> {
        usual_layout_of(file).or_else(|| short_layout::is_input(file).then_some(Self::Short))
    }

    pub fn case_name(self, input: &Path) -> String {
        match input.parent() {
            Some(folder) if self == Self::Folder && folder != Path::new("") => {
                walk::name_of(folder)
            }
            _ if self == Self::Short && !folded(input).ends_with(".txt") => walk::name_of(input),
            _ => walk::name_of(input.with_extension("")),
        }
    }

    /// Returns the paths where the answer of `input` may be, with the preferred path first.
    pub fn answers(self, input: &Path) -> Vec<PathBuf> {
        let mut paths = match self {
            Self::Extension => vec![input.with_extension("out"), input.with_extension("ans")],
            Self::Folder => {
                Vec::from(["expected.txt", "output.txt"].map(|n| input.with_file_name(n)))
            }
            Self::Word => Vec::new(),
            Self::Short => short_layout::answers(input),
        };
        if matches!(self, Self::Folder | Self::Word) {
            let name = with_output_for_input(input.file_name().unwrap_or_default().as_ref());
            paths.extend([with_output_for_input(input), input.with_file_name(name)]);
        }
        let mut seen = HashSet::from([folded(input)]);
        paths.retain(|path| seen.insert(folded(path)));
        paths
    }
}

pub fn looks_like_answer(file: &Path) -> bool {
    let path = folded(file);
    let name = path.rsplit('/').next().unwrap_or_default();
    let is_text_answer =
        name == "expected.txt" || name.ends_with(".txt") && path.contains("output");
    name != "a.out" && (name.ends_with(".out") || name.ends_with(".ans") || is_text_answer)
}
