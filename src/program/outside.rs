//! The files outside a program that its build or its runs may read, as a part of its key.
//!
//! They count by their stamps and not by their bytes. A stamp never comes back once a file has
//! changed, so whatever was stored while it changed can never be found again.

use crate::files::{Digest, Stamp};
use crate::language::LanguageConfig;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use walkdir::WalkDir;

/// Past this many, nothing is cached, since looking at them would cost more than it saves.
const MAX_FILES: usize = 200_000;
/// A survey serves for this many times as long as it took, so that surveys take little of a run.
const REUSE: u32 = 20;
/// The toolchain's identity stands for these.
const COMPILER_S_OWN: [&str; 2] = ["/usr/include/c++/", "/usr/lib/gcc/"];

/// A key under which nothing is ever found.
pub fn unique_key() -> Digest {
    Digest::of(&[0, 1].map(|half| RandomState::new().hash_one(half)))
}

/// What a language opens with `readable`, and what its commands name by an absolute path.
pub fn named_paths(row: &LanguageConfig) -> Vec<PathBuf> {
    let commands = row.compile.iter().chain(&row.run);
    let words = commands.flat_map(|command| command.0.iter().skip(1));
    // A path may follow a flag, as in `-I/lib`, stand in a list, or be a word of a shell's line.
    let pieces = words.flat_map(|word| word.split([' ', '=', ':', ',', '"', '\'', '@']));
    let named = pieces.filter_map(|piece| {
        let (before, path) = piece.split_at(piece.find('/')?);
        let is_system = ["/dev/", "/proc/", "/sys/"]
            .iter()
            .any(|top| path.starts_with(top));
        ((before.is_empty() || before.starts_with('-')) && path.len() > 1 && !is_system)
            .then_some(path)
    });
    let readable = row.readable.iter().flatten().map(String::as_str);
    readable.chain(named).map(PathBuf::from).collect()
}

/// The state of all that lies under some paths.
#[derive(Clone)]
pub struct Survey {
    pub key: Digest,
    good_until: Instant,
}

impl Survey {
    pub fn of(paths: &[PathBuf]) -> Self {
        let begun = Instant::now();
        let walk = |path| WalkDir::new(path).follow_links(true).sort_by_file_name();
        let entries = paths.iter().flat_map(walk).flatten().take(MAX_FILES);
        let stamps: Vec<Option<Stamp>> = entries.map(|entry| Stamp::of(entry.path())).collect();
        Self {
            key: match stamps.len() {
                MAX_FILES => unique_key(),
                _ => Digest::of(&stamps),
            },
            good_until: Instant::now()
                + begun.elapsed().saturating_sub(Duration::from_millis(1)) * REUSE,
        }
    }

    pub fn is_recent(&self) -> bool {
        Instant::now() < self.good_until
    }
}

/// The headers that a compiler says it read, outside the folder that it worked in.
#[derive(Default)]
pub struct Headers(pub BTreeSet<PathBuf>);

impl Headers {
    /// GCC appends a rule for `make` to the file that this variable names, whatever starts it.
    pub const VARIABLE: &str = "SUNPRO_DEPENDENCIES";
    pub const FILE: &str = ".headers";

    /// `ours` are the folders that hold only minejudge's own files.
    pub fn add_rules(&mut self, rules: &str, ours: &[&Path]) {
        let joined = rules.replace("\\\n", " ").replace("\\ ", "\0");
        let words = joined.split_ascii_whitespace();
        let paths = words.map(|word| {
            word.replace('\0', " ")
                .replace("\\#", "#")
                .replace("$$", "$")
        });
        self.0.extend(paths.map(PathBuf::from).filter(|path| {
            let is_ours = ours.iter().any(|folder| path.starts_with(folder));
            path.is_absolute()
                && !is_ours
                && !COMPILER_S_OWN.iter().any(|own| path.starts_with(own))
        }));
    }

    /// `base`, with these files as they are now.
    pub fn key(&self, base: Digest) -> Digest {
        let stamped = |path: &PathBuf| (path.as_os_str().as_bytes().to_vec(), Stamp::of(path));
        Digest::of(&(base, self.0.iter().map(stamped).collect::<Vec<_>>()))
    }

    /// Whether one of them is newer than `moment`, so that a compiler started then may have missed it.
    pub fn changed_since(&self, moment: Option<Stamp>) -> bool {
        let stamps = self.0.iter().filter_map(|path| Stamp::of(path));
        stamps
            .into_iter()
            .any(|stamp| moment.is_none_or(|moment| stamp.is_later_than(moment)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_found_wherever_a_command_has_them() {
        let row = "compile = '/bin/cc -I/a/include /b/driver.c -o {dir}/x src/y.c --sysroot=/c'\nrun = 'java -cp {dir}:/d.jar /dev/null'";
        let expected = ["/a/include", "/b/driver.c", "/c", "/d.jar"].map(PathBuf::from);
        assert_eq!(named_paths(&toml::from_str(row).unwrap()), expected);
    }

    #[test]
    fn a_rule_gives_its_outside_headers() {
        let mut headers = Headers::default();
        let rule = "main.o: own.h /usr/include/c++/12/map \\\n /my\\ lib/a.h /work/b.h\n";
        headers.add_rules(rule, &["/work".as_ref()]);
        assert_eq!(Vec::from_iter(headers.0), [Path::new("/my lib/a.h")]);
    }
}
