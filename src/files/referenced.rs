//! Finds the ignored files that a program needs after all, such as `build/rules.mk` when the
//! Makefile includes it.

use super::blob::Blob;
use super::ignored::{is_build_folder, is_ignored, is_never_used};
use crate::model::Bytes;
use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The number of ignored files that are considered for one submission. Any others stay ignored, so
/// that no amount of them can get a submission refused.
pub const MAX_FILES: usize = 200;
/// A larger ignored file stays ignored.
pub const MAX_FILE_SIZE: Bytes = Bytes::kib(256);
/// How much of each file is searched for the names of ignored files.
const MAX_SEARCHED_SIZE: Bytes = Bytes::mib(4);

/// Returns whether the file at the relative `path` is ignored, but is used if a program refers to it.
pub fn is_candidate(path: &Path) -> bool {
    let parts = || path.iter().rev().enumerate();
    parts().any(|(at, name)| is_ignored(name, at > 0))
        && !parts().any(|(at, name)| is_never_used(name, at > 0))
}

/// Lists the regular files at or under the ignored `path` that are used if a program refers to them.
pub fn candidates_under(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let walk = WalkDir::new(path)
        .follow_root_links(false)
        .sort_by_file_name();
    let entries = walk
        .into_iter()
        .filter_entry(|entry| !is_never_used(entry.file_name(), entry.file_type().is_dir()));
    let is_small = |size: u64| size <= MAX_FILE_SIZE.0;
    (entries.flatten().take(10 * MAX_FILES))
        .filter(move |entry| (entry.metadata()).is_ok_and(|it| it.is_file() && is_small(it.len())))
        .map(|entry| entry.into_path())
}

/// The names of the files that `make` reads by default.
pub const MAKEFILE_NAMES: [&str; 3] = ["Makefile", "makefile", "GNUmakefile"];

/// Returns whether a file with this name tells a build tool what to do.
fn is_build_script(name: &str) -> bool {
    let name = name.rsplit('/').next().unwrap_or(name).to_lowercase();
    let mut known = MAKEFILE_NAMES.iter().chain(&["CMakeLists.txt"]);
    known.any(|known| known.eq_ignore_ascii_case(&name)) || name.ends_with(".mk")
}

/// A way in which a text can refer to an ignored file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mention<'a> {
    /// By its name, as in `rules.mk`.
    File(&'a str),
    /// As a module or class in its folder, as in `debug.Logger` or `./out/print`.
    Module(&'a str, &'a str),
    /// By a path into its folder, as in `nbproject/Makefile-${CONF}.mk`. This does not count for a
    /// folder such as `build`, because every Makefile names the folder that it writes to.
    Folder(&'a str),
}

fn ways_to_mention(name: &str) -> Vec<Mention<'_>> {
    let mut parts = name.rsplit('/');
    let file = parts.next().unwrap_or(name);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let module = parts.clone().next().map(|up| Mention::Module(up, stem));
    let folders = parts.filter(|folder| is_ignored(folder.as_ref(), true));
    let folders = folders.filter(|folder| !is_build_folder(folder.as_ref()));
    let ways = [Mention::File(file)].into_iter().chain(module);
    ways.chain(folders.map(Mention::Folder)).collect()
}

/// Lists the ways in which the text may refer to files. A build script imports no modules.
fn mentions_in(text: &str, is_build_script: bool) -> impl Iterator<Item = Mention<'_>> {
    let paths = text.split(|c: char| !c.is_alphanumeric() && !"._-/".contains(c));
    paths.flat_map(move |path| {
        let mut parts = path.rsplit('/');
        let (file, names) = (parts.next(), path.split(['/', '.']));
        let modules = names
            .clone()
            .zip(names.skip(1))
            .filter(move |_| !is_build_script);
        (modules.map(|(folder, stem)| Mention::Module(folder, stem)))
            .chain(file.map(Mention::File))
            .chain(parts.map(Mention::Folder))
    })
}

/// Returns the `ignored` files that a source or a build script among `files` refers to, directly or
/// through other ignored files. `describe` gives a file's name in the submission, and its content.
pub fn used<T>(
    files: &[T],
    ignored: Vec<T>,
    describe: impl Fn(&T) -> (&str, &Blob),
    is_source: impl Fn(&str) -> bool,
) -> Vec<T> {
    let located = |file| {
        let (name, blob) = describe(file);
        (name, blob.path())
    };
    let searched = files.iter().map(located);
    let searched = searched.filter(|(name, _)| is_source(name) || is_build_script(name));
    let is_used = find(
        searched.map(|(_, path)| path).collect(),
        &Vec::from_iter(ignored.iter().map(located)),
    );
    let ignored = ignored.into_iter().zip(is_used);
    ignored
        .filter_map(|(file, used)| used.then_some(file))
        .collect()
}

/// Returns, for each of the `ignored` files, whether one of the `searched` files refers to it. A
/// file that a Makefile has a rule for is a product of an earlier build, and does not count.
fn find<'a>(mut searched: Vec<&'a Path>, ignored: &[(&str, &'a Path)]) -> Vec<bool> {
    let mut by_mention: HashMap<Mention, Vec<usize>> = HashMap::new();
    for (at, (name, _)) in ignored.iter().enumerate() {
        for mention in ways_to_mention(name) {
            by_mention.entry(mention).or_default().push(at);
        }
    }
    let (mut is_used, mut is_made) = (vec![false; ignored.len()], vec![false; ignored.len()]);
    while let Some(path) = searched.pop().filter(|_| !ignored.is_empty()) {
        let mut bytes = Vec::new();
        // An unreadable source is reported when the program is built.
        let _ = File::open(path)
            .and_then(|file| file.take(MAX_SEARCHED_SIZE.0).read_to_end(&mut bytes));
        let text = String::from_utf8_lossy(&bytes);
        let is_script = is_build_script(&path.to_string_lossy());
        for &at in mentions_in(&text, is_script)
            .filter_map(|it| by_mention.get(&it))
            .flatten()
        {
            if !std::mem::replace(&mut is_used[at], true) {
                searched.push(ignored[at].1);
            }
        }
        if is_script {
            let rules = text.lines().filter(|line| !line.starts_with(['\t', '#']));
            let rules = rules.filter_map(|line| line.split_once(':'));
            let targets =
                rules.filter(|(left, right)| !left.contains('=') && !right.starts_with('='));
            let files = targets.flat_map(|(targets, _)| mentions_in(targets, true));
            let files = files.filter(|mention| matches!(mention, Mention::File(_)));
            for &at in files.filter_map(|it| by_mention.get(&it)).flatten() {
                is_made[at] = true;
            }
        }
    }
    Vec::from_iter(
        is_used
            .iter()
            .zip(is_made)
            .map(|(&used, made)| used && !made),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_mentioned_by_its_name_its_module_or_a_folder_that_is_no_build_folder() {
        for (text, name, expected) in [
            ("include build/rules.mk", "p/build/rules.mk", true),
            ("include .config.mk", ".config.mk", true),
            ("include my.config.mk", ".config.mk", false),
            (
                "include nbproject/Makefile-${CONF}.mk",
                "nbproject/Makefile-Debug.mk",
                true,
            ),
            ("gcc -o build/add add.c", "build/add.d", false),
            ("import app.debug.Logger;", "app/debug/Logger.java", true),
            ("System.out.println(new Main());", "out/Main.java", false),
        ] {
            let (ways, is_script) = (ways_to_mention(name), !name.ends_with(".java"));
            assert_eq!(
                mentions_in(text, is_script).any(|it| ways.contains(&it)),
                expected,
                "{text}"
            );
        }
    }
}
