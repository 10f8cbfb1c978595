//! Which paths an isolated program may read.

use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

/// What compilers and runtimes need from the system. `/usr/src`, `/usr/local/src` and the like
/// are left out, because people keep their own work there.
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

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileAccess {
    readable: Vec<OsString>,
    hidden: Vec<OsString>,
}

impl FileAccess {
    /// Opens a file or folder, beside the system's.
    pub fn allow(&mut self, path: &Path) {
        self.readable.push(path.into());
    }

    /// Closes a file or folder that may lie inside a readable one. What is allowed inside it,
    /// such as a toolchain in the home folder, stays open.
    pub fn hide(&mut self, path: &Path) {
        self.hidden.push(path.into());
    }

    /// What is opened beside the system's files.
    pub(super) fn allowed(&self) -> impl Iterator<Item = &Path> {
        self.readable.iter().map(Path::new)
    }

    /// Whether the real path `path` would be readable if nothing more were hidden.
    pub fn exposure(&self) -> impl Fn(&Path) -> bool + use<> {
        let open = self.open_paths();
        move |path| open.iter().any(|root| path.starts_with(root))
    }

    /// Real paths that together hold all that is readable and nothing that is hidden. Landlock
    /// can only allow, so a folder with something hidden in it is replaced by its other entries.
    pub(super) fn open_paths(&self) -> Vec<PathBuf> {
        let real = |path: &Path| fs::canonicalize(path).ok();
        let hidden: Vec<PathBuf> = self
            .hidden
            .iter()
            .filter_map(|p| real(p.as_ref()))
            .collect();
        let wanted = SYSTEM.iter().map(Path::new);
        let wanted = wanted.chain(self.readable.iter().map(Path::new));
        let mut pending: Vec<PathBuf> = wanted.filter_map(real).collect();
        pending.sort();
        pending.dedup();
        let mut open = Vec::new();
        while let Some(path) = pending.pop() {
            if !hidden.iter().any(|h| h.starts_with(&path) && *h != path) {
                open.push(path);
                continue;
            }
            // A link needs no rule: the kernel checks the file that it leads to.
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
        let mut access = FileAccess::default();
        access.allow(&root.join("lib"));
        access.allow(&root.join("lib/course/cases/own"));
        access.hide(&root);
        access.hide(&root.join("lib/course/cases"));
        let exposed = access.exposure();
        assert!(exposed(&root.join("lib/tool/x")));
        assert!(exposed(&root.join("lib/course/notes/x")));
        assert!(exposed(&root.join("lib/course/cases/own/x")));
        assert!(!exposed(&root.join("lib/course/cases/1.out")));
        assert!(!exposed(&root.join("x")));
    }
}
