//! Finds the user's own headers that a C or C++ program includes, but that are not among the
//! program's files.
//!
//! The search uses the same directories as the compiler, and follows every `#include` regardless of
//! `#if` conditions. The sandbox then lets the compiler read these headers, and no other files of
//! the user.

use super::directives::{IncludeDirective, includes, token_lines};
use super::outline::read_text;
use crate::files::{Blob, FileStamp};
use crate::language::{describe_file, is_header};
use crate::problem::UserBuildConfig;
use crate::program::plan::{CompileErrorVerdict, Compiled, UserHeaders};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const MAX_HEADERS: usize = 2000;

/// The directories to search for the user's own headers, and the rules that decide which headers
/// the compiler may read.
pub struct HeaderSearch<'a> {
    pub user_config: &'a UserBuildConfig,
    /// The canonical path of the source that starts the program.
    pub source: PathBuf,
    /// The canonical paths of the files that are copied into the build directory.
    pub staged: HashSet<PathBuf>,
    pub include: Vec<PathBuf>,
    /// The canonical paths that the user has explicitly made readable.
    pub readable: Vec<PathBuf>,
}

pub fn text_of(file: &Path) -> String {
    read_text(&Blob::at(file))
}

/// Returns whether a file is a header. If the file has no header extension, its first lines decide.
/// A file without an extension, such as `atcoder/all`, may start with an `#include`. A library's
/// `.cpp` file must start with an include guard, which a solution never has.
fn looks_like_header(file: &Path) -> bool {
    let is_source = describe_file(&file.to_string_lossy()).is_c_or_cpp();
    let is_hidden =
        (file.file_name()).is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    if is_header(file) || !is_source && (file.extension().is_some() || is_hidden) {
        return is_header(file);
    }
    let text = text_of(file);
    let lines: Vec<Vec<&str>> = token_lines(&text).take(2).collect();
    match &lines.iter().map(Vec::as_slice).collect::<Vec<_>>()[..] {
        [["#", "pragma", "once"], ..] => true,
        [["#", "ifndef", guard], ["#", "define", name, ..]] => guard == name,
        [["#", "include", first, ..], ..] => !is_source && first.starts_with(['"', '<']),
        _ => false,
    }
}

impl HeaderSearch<'_> {
    pub fn may_open(&self, real: &Path) -> bool {
        let is_opened = self.readable.iter().any(|open| real.starts_with(open));
        !self.user_config.is_secret(real, &self.source) && (is_opened || looks_like_header(real))
    }

    /// Returns the paths that the compiler tries for `include`, in order. `user` is the file that
    /// contains the `#include`.
    pub fn places(&self, user: &Path, include: &IncludeDirective) -> Vec<PathBuf> {
        let own = [user.parent(), self.source.parent()].into_iter().flatten();
        let own = own.filter(|_| include.is_quoted);
        let folders = own.chain(self.include.iter().map(PathBuf::as_path));
        let mut places: Vec<PathBuf> = folders.map(|folder| folder.join(&include.path)).collect();
        if include.path.starts_with('/') {
            places.push((&include.path).into());
        }
        places
    }

    /// Returns the headers that these sources include, and the paths at which a new or changed file
    /// would change the build.
    pub fn search(&self, sources: Vec<PathBuf>) -> Compiled<(UserHeaders, Vec<PathBuf>)> {
        let (mut found, mut watched) = (UserHeaders::default(), Vec::new());
        let mut seen = HashSet::new();
        let is_own = |file: &Path| file.canonicalize().is_ok_and(|f| self.staged.contains(&f));
        let with_origin = |file: PathBuf| (is_own(&file), file);
        let mut pending: Vec<(bool, PathBuf)> = sources.into_iter().map(with_origin).collect();
        while let Some((is_staged, user)) = pending.pop() {
            let Ok(real) = user.canonicalize() else {
                continue;
            };
            if !is_staged {
                watched.push(user.clone());
                if !self.may_open(&real) {
                    continue;
                }
                found
                    .files
                    .insert(real.clone().into(), FileStamp::of(&real));
            }
            if !seen.insert((is_staged, real)) {
                continue;
            } else if found.files.len() > MAX_HEADERS {
                let what =
                    format!("the program includes more than {MAX_HEADERS} headers of your own");
                return Err(CompileErrorVerdict(what));
            }
            for include in includes(&text_of(&user)) {
                let places = self.places(&user, &include);
                let Some(at) = places.iter().position(|place| place.is_file()) else {
                    watched.extend(places.into_iter().filter(|_| include.is_quoted));
                    continue;
                };
                let is_relative = !include.path.starts_with('/');
                let is_beside = is_staged && include.is_quoted && is_relative && at == 0;
                let has_copy = is_beside && is_own(&places[at]);
                if let (true, false, Some(folder)) = (is_beside, has_copy, user.parent()) {
                    found.quote_folders.insert(folder.into());
                }
                pending.push((has_copy, places[at].clone()));
            }
        }
        Ok((found, watched))
    }
}
