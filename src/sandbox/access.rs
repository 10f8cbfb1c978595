//! Decides which paths a sandboxed program may read.

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

/// The system paths that compilers and runtimes need. Directories such as `/usr/src` and
/// `/usr/local/src` are left out, because people keep their own work in them.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/ssl/openssl.cnf",
    "/etc/crypto-policies",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
];

/// The paths that a program may read besides the system paths, and those that are hidden from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReadAccessRules {
    readable: Vec<OsString>,
    hidden: BTreeSet<OsString>,
    listable: BTreeSet<OsString>,
}

impl ReadAccessRules {
    /// Makes a file or directory readable.
    pub fn allow(&mut self, path: &Path) {
        self.readable.push(path.into());
    }

    /// Hides a file or directory, even if it lies inside a readable directory. An explicitly
    /// allowed path inside a hidden directory stays readable, such as a toolchain in the home
    /// directory.
    pub fn hide(&mut self, path: &Path) {
        self.hidden.insert(path.into());
    }

    /// Lets a program that is allowed to read the canonical `folder` also list it, although it holds
    /// hidden paths. Python finds a module only in a folder that it can list.
    pub fn keep_listable(&mut self, folder: &Path) {
        self.listable.insert(folder.into());
    }

    /// Returns the allowed folders in which every name can be listed, even that of a hidden file.
    #[cfg(target_os = "linux")]
    pub(super) fn listable_paths(&self) -> impl Iterator<Item = PathBuf> {
        let allowed = self.allowed().filter(|_| !self.listable.is_empty());
        let real = allowed.filter_map(|path| fs::canonicalize(path).ok());
        real.filter(|path| self.listable.contains(path.as_os_str()))
    }

    /// Returns the paths that were passed to `allow`.
    pub(super) fn allowed(&self) -> impl Iterator<Item = &Path> {
        self.readable.iter().map(Path::new)
    }

    /// Returns a function that tells whether a canonical path is readable under the current rules.
    pub fn readable_test(&self) -> impl Fn(&Path) -> bool + use<> {
        let open = self.readable_paths();
        move |path| open.iter().any(|root| path.starts_with(root))
    }

    /// Returns canonical paths that together cover everything readable and nothing hidden. Landlock
    /// has no deny rules. So if a directory contains a hidden path, the directory's other children
    /// are listed instead of the directory.
    pub(super) fn readable_paths(&self) -> Vec<PathBuf> {
        let real = |path: &Path| fs::canonicalize(path).ok();
        let hidden: BTreeSet<PathBuf> =
            self.hidden.iter().map(Path::new).filter_map(real).collect();
        let around_hidden: BTreeSet<&Path> = hidden
            .iter()
            .flat_map(|path| path.ancestors().skip(1))
            .collect();
        let wanted = SYSTEM.iter().map(Path::new).chain(self.allowed());
        let mut pending: Vec<PathBuf> = wanted.filter_map(real).collect();
        pending.sort();
        pending.dedup();
        let mut open = Vec::new();
        while let Some(path) = pending.pop() {
            if !around_hidden.contains(&*path) {
                open.push(path);
                continue;
            }
            // A symbolic link needs no rule, because the kernel checks the path that the link
            // points to.
            let entries = fs::read_dir(&path).into_iter().flatten().flatten();
            let entries = entries.filter(|e| e.file_type().is_ok_and(|t| !t.is_symlink()));
            pending.extend(entries.map(|e| e.path()).filter(|p| !hidden.contains(p)));
        }
        open
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hidden_folder_is_cut_out_of_a_readable_one() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path().canonicalize().unwrap();
        for folder in ["lib/tool", "lib/course/cases/own", "lib/course/notes"] {
            fs::create_dir_all(root.join(folder)).unwrap();
        }
        std::os::unix::fs::symlink("course/cases", root.join("lib/link")).unwrap();
        let mut access = ReadAccessRules::default();
        access.allow(&root.join("lib"));
        access.allow(&root.join("lib/course/cases/own"));
        access.hide(&root);
        access.hide(&root.join("lib/course/cases"));
        let exposed = access.readable_test();
        assert!(exposed(&root.join("lib/tool/x")));
        assert!(exposed(&root.join("lib/course/notes/x")));
        assert!(exposed(&root.join("lib/course/cases/own/x")));
        assert!(!exposed(&root.join("lib/course/cases/1.out")));
        assert!(!exposed(&root.join("x")));
    }
}
