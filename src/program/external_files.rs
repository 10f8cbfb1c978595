//! Makes a program's cache key depend on the external files that its build or its runs may read.
//!
//! The key uses each file's metadata (its [`FileStamp`]) instead of its contents. After a file
//! changes, its metadata never returns to an earlier value. So a result that was cached while the
//! file was changing can never be found again.

use crate::files::{Digest, FileStamp};
use crate::language::LanguageConfig;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use walkdir::WalkDir;

/// If the number of external files reaches this limit, caching is disabled, because checking the
/// files would take more time than the cache saves.
const MAX_FILES: usize = 200_000;
/// A scan of the external files stays valid for its own duration multiplied by this factor. So
/// scanning takes only a small share of the total time.
const REUSE_FACTOR: u32 = 20;
/// Headers in these directories are not tracked, because they belong to the compiler, whose version
/// is already in the cache key.
const COMPILER_HEADER_FOLDERS: [&str; 2] = ["/usr/include/c++/", "/usr/lib/gcc/"];

/// Returns a random key, which never matches a cache entry.
pub fn unique_key() -> Digest {
    Digest::of(&[0, 1].map(|half| RandomState::new().hash_one(half)))
}

/// Returns a language's `readable` paths, and the absolute paths in its commands.
pub fn external_paths(config: &LanguageConfig) -> Vec<PathBuf> {
    let commands = config.compile.iter().chain(&config.run);
    let words = commands.flat_map(|command| command.0.iter().skip(1));
    // A path may follow a flag, as in `-I/lib`, or be part of a list or of a shell command.
    let pieces = words.flat_map(|word| word.split([' ', '=', ':', ',', '"', '\'', '@']));
    let named = pieces.filter_map(|piece| {
        let (before, path) = piece.split_at(piece.find('/')?);
        let system = ["/dev/", "/proc/", "/sys/"];
        let is_system = system.iter().any(|top| path.starts_with(top));
        ((before.is_empty() || before.starts_with('-')) && path.len() > 1 && !is_system)
            .then_some(path)
    });
    let readable = config.readable.iter().flatten().map(String::as_str);
    readable.chain(named).map(PathBuf::from).collect()
}

/// A digest of the metadata of all files under some paths, taken at one moment.
#[derive(Clone)]
pub struct ExternalFilesDigest {
    pub key: Digest,
    valid_until: Instant,
}

impl ExternalFilesDigest {
    pub fn of(paths: &[PathBuf]) -> Self {
        let begun = Instant::now();
        let walk = |path| WalkDir::new(path).follow_links(true).sort_by_file_name();
        let entries = paths.iter().flat_map(walk).flatten().take(MAX_FILES);
        let stamps: Vec<Option<FileStamp>> =
            entries.map(|entry| FileStamp::of(entry.path())).collect();
        Self {
            key: match stamps.len() {
                MAX_FILES => unique_key(),
                _ => Digest::of(&stamps),
            },
            valid_until: Instant::now()
                + begun.elapsed().saturating_sub(Duration::from_millis(1)) * REUSE_FACTOR,
        }
    }

    pub fn is_recent(&self) -> bool {
        Instant::now() < self.valid_until
    }
}

/// The headers that the compiler reported reading, except those in its work directory.
#[derive(Default)]
pub struct IncludedHeaders(pub BTreeSet<PathBuf>);

impl IncludedHeaders {
    /// When this environment variable names a file, GCC appends a `make` dependency rule to that
    /// file. This works whichever command starts GCC.
    pub const VARIABLE: &str = "SUNPRO_DEPENDENCIES";
    pub const FILE: &str = ".headers";

    /// Adds the headers that the `make` dependency rules list. Skips those under `ours`, which are
    /// minejudge's own directories.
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
                && !COMPILER_HEADER_FOLDERS
                    .iter()
                    .any(|own| path.starts_with(own))
        }));
    }

    /// Returns a digest of `base` and the current file metadata of these headers.
    pub fn key(&self, base: Digest) -> Digest {
        let stamped = |path: &PathBuf| (path.as_os_str().as_bytes().to_vec(), FileStamp::of(path));
        Digest::of(&(base, self.0.iter().map(stamped).collect::<Vec<_>>()))
    }

    /// Returns whether any header changed after `moment`. If so, a compiler that started at
    /// `moment` may have read the old version.
    pub fn changed_since(&self, moment: Option<FileStamp>) -> bool {
        let mut stamps = self.0.iter().filter_map(|path| FileStamp::of(path));
        stamps.any(|stamp| moment.is_none_or(|moment| stamp.is_later_than(moment)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_found_wherever_a_command_has_them() {
        let config = "compile = '/bin/cc -I/a/include /b/driver.c -o {dir}/x src/y.c --sysroot=/c'\nrun = 'java -cp {dir}:/d.jar /dev/null'";
        let expected = ["/a/include", "/b/driver.c", "/c", "/d.jar"].map(PathBuf::from);
        assert_eq!(external_paths(&toml::from_str(config).unwrap()), expected);
    }

    #[test]
    fn a_rule_gives_its_outside_headers() {
        let mut headers = IncludedHeaders::default();
        let rule = "main.o: own.h /usr/include/c++/12/map \\\n /my\\ lib/a.h /work/b.h\n";
        headers.add_rules(rule, &["/work".as_ref()]);
        assert_eq!(Vec::from_iter(headers.0), [Path::new("/my lib/a.h")]);
    }
}
