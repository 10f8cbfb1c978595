//! Reads the files of a program, and works out its language.

use super::{BuildError, Result};
use crate::files::clutter::is_clutter;
use crate::files::text::open_regular;
use crate::model::{Bytes, listed};
use crate::problem::{Problem, Source};
use std::collections::{BTreeSet, HashSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MOST_FILES: usize = 1000;
const MOST_BYTES: Bytes = Bytes::mib(16);
const MOST_LEVELS: usize = 32;

pub struct SourceFile {
    /// Its path within the program.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl SourceFile {
    pub fn extension(&self) -> &str {
        extension_of(&self.name)
    }
}

fn extension_of(name: &str) -> &str {
    Path::new(name)
        .extension()
        .and_then(|e| e.to_str())
        .unwrap_or_default()
}

pub fn unreadable(path: &Path, error: impl std::fmt::Display) -> BuildError {
    BuildError::Unrecognized(format!("{}: {error}", path.display()))
}

pub fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}

/// One of the problem's own files, or all that a folder of its holds.
pub fn read(path: &Path) -> Result<Vec<SourceFile>> {
    read_except(path, true, &HashSet::new())
}

/// A contestant's program. Its folder may hold the cases too, and those are not its to read.
pub fn read_contestant(path: &Path, problem: &Problem) -> Result<Vec<SourceFile>> {
    let (folder, root) = (path.canonicalize()?, problem.root.canonicalize()?);
    let overlaps = path.is_dir() && (root.starts_with(&folder) || folder.starts_with(&root));
    let files = problem
        .cases
        .iter()
        .filter(|_| overlaps)
        .flat_map(|case| [&case.input, &case.answer]);
    read_except(
        path,
        false,
        &files.filter_map(|file| file.canonicalize().ok()).collect(),
    )
}

fn read_except(
    path: &Path,
    follow_links: bool,
    secret: &HashSet<PathBuf>,
) -> Result<Vec<SourceFile>> {
    let too_large = || {
        BuildError::Rejected(format!(
            "the program is too large: the most is {MOST_BYTES} in {MOST_FILES} files, {MOST_LEVELS} folders deep"
        ))
    };
    let mut paths: Vec<(String, PathBuf)> = Vec::new();
    if path.is_dir() {
        let walk = WalkDir::new(path)
            .min_depth(1)
            .follow_links(follow_links)
            .sort_by_file_name();
        let wanted =
            |entry: &walkdir::DirEntry| !is_clutter(entry.file_name(), entry.file_type().is_dir());
        for entry in walk.into_iter().filter_entry(wanted) {
            let entry = entry.map_err(|error| {
                unreadable(
                    path,
                    error
                        .io_error()
                        .map_or(error.to_string(), ToString::to_string),
                )
            })?;
            if paths.len() == MOST_FILES || entry.depth() > MOST_LEVELS {
                return Err(too_large());
            }
            let stays_inside = || {
                Some(
                    entry
                        .path()
                        .canonicalize()
                        .ok()?
                        .starts_with(path.canonicalize().ok()?),
                )
            };
            if entry.file_type().is_symlink() && stays_inside() != Some(true) {
                return Err(unreadable(
                    entry.path(),
                    "this link leads outside the program's folder",
                ));
            }
            if entry.path().is_file() && !secret.contains(&entry.path().canonicalize()?) {
                paths.push((
                    entry.relative_path().to_string_lossy().into_owned(),
                    entry.into_path(),
                ));
            }
        }
    } else {
        paths.push((file_name(path), path.to_owned()));
    }
    let mut room = MOST_BYTES.0;
    let mut files = Vec::new();
    for (name, path) in paths {
        let mut bytes = Vec::new();
        let read = open_regular(&path).and_then(|file| file.take(room + 1).read_to_end(&mut bytes));
        room = room
            .checked_sub(read.map_err(|e| unreadable(&path, e))? as u64)
            .ok_or_else(too_large)?;
        files.push(SourceFile { name, bytes });
    }
    Ok(files)
}

/// The first line of a file, as far as it tells an executable or a script's interpreter.
pub fn first_line(path: &Path) -> io::Result<String> {
    let mut start = Vec::new();
    open_regular(path)?.take(256).read_to_end(&mut start)?;
    Ok(String::from_utf8_lossy(&start)
        .split('\n')
        .next()
        .unwrap_or_default()
        .to_owned())
}

/// Letter case matters only where it tells two languages apart, as `.C` from `.c`.
pub fn language_of_file<'a>(name: &str, problem: &'a Problem) -> Option<&'a str> {
    let built_in = crate::problem::built_in_languages();
    let claims = |extension: &str| {
        let rows = problem
            .languages
            .iter()
            .filter(|(_, row)| row.extensions().any(|e| e == extension));
        // The problem's own languages come first, and PyPy last.
        rows.map(|(name, _)| name.as_str())
            .min_by_key(|&name| (built_in.contains_key(name), name == "pypy"))
    };
    claims(extension_of(name)).or_else(|| claims(&extension_of(name).to_lowercase()))
}

pub fn language<'a>(
    source: &'a Source,
    files: &[SourceFile],
    problem: &'a Problem,
) -> Result<&'a str> {
    let known = || {
        problem
            .languages
            .keys()
            .cloned()
            .collect::<Vec<_>>()
            .join(", ")
    };
    let unclear =
        |what: String| BuildError::Unrecognized(format!("{}: {what}", file_name(&source.path)));
    if let Some(language) = &source.language {
        return match problem.languages.contains_key(language) {
            true => Ok(language),
            false => Err(unclear(format!(
                "the language `{language}` is not one of {}",
                known()
            ))),
        };
    }
    let mut found: BTreeSet<&str> = files
        .iter()
        .filter_map(|f| language_of_file(&f.name, problem))
        .collect();
    if found.contains("cpp") {
        found.remove("c");
    }
    match Vec::from_iter(found)[..] {
        [language] => Ok(language),
        [] => Err(unclear(format!(
            "it is neither an executable nor source code with a known extension; \
             pass --language with one of {}",
            known()
        ))),
        ref several => Err(unclear(format!(
            "it mixes {}; choose one with --language",
            listed(several)
        ))),
    }
}
