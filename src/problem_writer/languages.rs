//! Rewrites a problem's `[languages]` tables for another machine, and collects the files that they
//! name.

use crate::files::ignored::is_system_file;
use crate::files::{Blob, NamedBlob};
use crate::language::LanguageConfig;
use crate::problem::{Problem, is_backup_or_history, is_problem};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use toml::{Table, Value};
use walkdir::{DirEntry, WalkDir};

/// What lies in these folders is installed software, which the other machine must install too.
const SYSTEM_FOLDERS: [&str; 11] = [
    "/bin", "/sbin", "/lib", "/lib64", "/usr", "/etc", "/opt", "/nix", "/dev", "/proc", "/sys",
];

/// Tells whether a file must be left out of the copy.
pub type IsSecret<'a> = &'a dyn Fn(&Path) -> bool;

/// `[languages]` tables in which paths are relative to the manifest, with the files at those paths.
#[derive(Default)]
pub struct PortableLanguages {
    pub tables: Table,
    /// The files, named by their paths inside the folder that they will be written to.
    pub files: Vec<NamedBlob>,
    /// The paths that were neither copied nor changed, and that are not part of the system.
    pub left_behind: BTreeSet<String>,
}

struct FileCollector<'a> {
    root: PathBuf,
    is_secret: IsSecret<'a>,
    files: BTreeMap<PathBuf, Blob>,
    left_behind: BTreeSet<String>,
}

/// What an export does with a path.
enum PathFate {
    Unchanged,
    Copied(PathBuf),
    /// The path holds nothing that may be copied.
    Empty(PathBuf),
}

impl FileCollector<'_> {
    /// Returns where the canonical path `real` goes, or `None` if it is not copied. Outside the
    /// problem, single files and the folders beside the problem are copied.
    fn target(&mut self, real: &Path) -> Option<PathBuf> {
        if let Ok(inner) = real.strip_prefix(&self.root) {
            return Some(inner.to_owned());
        }
        let mut around = self.root.ancestors().enumerate();
        let (levels, rest) = around.find_map(|(n, top)| Some((n, real.strip_prefix(top).ok()?)))?;
        let is_system = |top: &&str| real.starts_with(top) && !self.root.starts_with(top);
        if SYSTEM_FOLDERS.iter().any(is_system) {
            return None;
        }
        let is_beside = levels == 1 && !self.root.starts_with(real) && !is_problem(real);
        if real.is_file() || is_beside && !rest.iter().any(is_backup_or_history) {
            return Some(Path::new(&format!("outside-{levels}")).join(rest));
        }
        self.left_behind.insert(real.display().to_string());
        None
    }

    fn collect(&mut self, path: &Path) -> io::Result<PathFate> {
        let real = path.canonicalize().ok();
        let Some((target, real)) = real.and_then(|real| Some((self.target(&real)?, real))) else {
            return Ok(PathFate::Unchanged);
        };
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name();
            let is_clutter = is_backup_or_history(name) || is_system_file(name);
            let is_other_problem = || entry.file_type().is_dir() && is_problem(entry.path());
            entry.depth() == 0 || !is_clutter && !is_other_problem()
        };
        let mut is_empty = true;
        let walk = WalkDir::new(&real).follow_links(true).into_iter();
        for entry in walk.filter_entry(is_wanted) {
            let entry = match entry {
                Err(error) if error.path().is_some_and(|link| !link.exists()) => continue,
                entry => entry?,
            };
            if entry.file_type().is_file() && !(self.is_secret)(entry.path()) {
                let name = target.iter().chain(entry.relative_path()).collect();
                self.files.insert(name, Blob::at(entry.path()));
                is_empty = false;
            }
        }
        Ok(match is_empty {
            true => PathFate::Empty(target),
            false => PathFate::Copied(target),
        })
    }
}

impl PortableLanguages {
    /// `folder` is where the caller will put the files, as a path from the new manifest's folder.
    pub fn of(problem: &Problem, folder: &Path, is_secret: IsSecret) -> io::Result<Self> {
        let mut collector = FileCollector {
            root: problem.root.canonicalize()?,
            is_secret,
            files: BTreeMap::new(),
            left_behind: BTreeSet::new(),
        };
        let placed = |target: PathBuf| {
            let path: PathBuf = folder.iter().chain(&target).collect();
            path.to_string_lossy().into_owned()
        };
        let mut tables = Table::new();
        for (language, mut row) in problem.tools.languages.clone() {
            // The `include` folders are left out of `readable`, because reading the manifest adds them.
            if let (Some(readable), Some(include)) = (&mut row.readable, &row.include) {
                readable.retain(|path| !include.contains(path));
            }
            for paths in row.readable.iter_mut().chain(&mut row.include) {
                for path in std::mem::take(paths) {
                    match collector.collect(path.as_ref())? {
                        PathFate::Unchanged => paths.push(path),
                        PathFate::Copied(target) => paths.push(placed(target)),
                        PathFate::Empty(_) => {}
                    }
                }
            }
            let root = collector.root.clone();
            row.replace_paths(|path, is_command| {
                // A compiler does not work without the rest of its installation.
                if is_command && !path.canonicalize()?.starts_with(&root) {
                    return Ok(None);
                }
                Ok(match collector.collect(path)? {
                    PathFate::Unchanged => None,
                    PathFate::Copied(target) | PathFate::Empty(target) => {
                        Some(format!("{}/{}", LanguageConfig::HERE, placed(target)))
                    }
                })
            })?;
            let row = Value::try_from(row).map_err(io::Error::other)?;
            tables.insert(language.to_string(), row);
        }
        let named = |(name, blob): (PathBuf, Blob)| NamedBlob {
            name: name.to_string_lossy().into_owned(),
            blob,
        };
        Ok(Self {
            tables,
            files: collector.files.into_iter().map(named).collect(),
            left_behind: collector.left_behind,
        })
    }

    /// Returns the text of the manifest `original` with these tables in place of its own.
    pub fn put_into(&self, original: &str) -> io::Result<String> {
        let mut manifest: Table = original.parse().map_err(io::Error::other)?;
        manifest.insert("languages".into(), self.tables.clone().into());
        toml::to_string(&manifest).map_err(io::Error::other)
    }

    /// Returns a warning for each path that the other machine is unlikely to have.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.left_behind.iter().map(|path| {
            format!("[languages] names {path}, which is not exported; move it into the problem")
        })
    }
}
