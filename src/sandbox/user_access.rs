//! Checks what the `--run-as` user can read and write, by trying each access with that user's
//! permissions. Also reserves the user, so that no other minejudge process uses it.

use super::isolation::UnixUser;
use crate::files::real_path;
use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// While this value exists, no other minejudge process can run programs as the same user.
pub struct RunAsUserLock {
    _name: std::os::unix::net::UnixDatagram,
}

impl UnixUser {
    /// Returns the first of these files or directories that the user can read.
    pub fn first_readable<'a>(self, paths: &[&'a Path]) -> io::Result<Option<&'a Path>> {
        let real: Vec<PathBuf> = paths.iter().map(|path| real_path(path)).collect();
        let found =
            self.with_permissions(|| real.iter().position(|path| File::open(path).is_ok()))?;
        Ok(found.map(|at| paths[at]))
    }

    /// Returns the first of these paths that the user can write, create or replace. Also returns
    /// the file or directory whose permissions make that possible. No file is changed.
    pub fn first_writable<'a>(self, paths: &[&'a Path]) -> io::Result<Option<(&'a Path, PathBuf)>> {
        let real: Vec<PathBuf> = paths.iter().map(|path| real_path(path)).collect();
        self.with_permissions(|| {
            let mut tried = HashMap::new();
            let mut takes_files = |folder: &Path| {
                let entry = tried.entry(folder.to_owned());
                *entry.or_insert_with(|| tempfile::tempfile_in(folder).is_ok())
            };
            paths.iter().zip(&real).find_map(|(&path, real)| {
                let is_open = match real.is_dir() {
                    true => takes_files(real),
                    false => real.is_file() && File::options().write(true).open(real).is_ok(),
                };
                // Whoever can write to a directory above the path can replace the path.
                let mut steps = real.ancestors().zip(real.ancestors().skip(1));
                let above = steps.find(|(entry, folder)| {
                    takes_files(folder) && !self.is_sticky_protected(entry, folder)
                });
                let itself = is_open.then_some(real.as_path());
                Some((path, itself.or(above.map(|step| step.1))?.to_owned()))
            })
        })
    }

    /// Returns whether the sticky bit of `folder` prevents the user from moving `entry`. In a
    /// sticky directory, such as `/tmp`, users can move only the files and directories that they
    /// own.
    fn is_sticky_protected(self, entry: &Path, folder: &Path) -> bool {
        let is_foreign = |file: &Metadata| file.uid() != self.user();
        let is_sticky = |folder: Metadata| folder.mode() & 0o1000 != 0 && is_foreign(&folder);
        folder.metadata().is_ok_and(is_sticky)
            && entry.symlink_metadata().is_ok_and(|e| is_foreign(&e))
    }
}

#[cfg(target_os = "linux")]
impl UnixUser {
    /// Runs `attempt` with the user's permissions. On Linux each thread has its own credentials, so
    /// this uses a short-lived thread.
    fn with_permissions<T: Send>(self, attempt: impl FnOnce() -> T + Send) -> io::Result<T> {
        use rustix::process::{Gid, Uid};
        use rustix::thread::{set_thread_groups, set_thread_res_gid, set_thread_res_uid};
        let work = || {
            set_thread_groups(&[])?;
            set_thread_res_gid(Gid::ROOT, Gid::from_raw(self.group()), Gid::ROOT)?;
            set_thread_res_uid(Uid::ROOT, Uid::from_raw(self.user()), Uid::ROOT)?;
            Ok(attempt())
        };
        let ended = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().spawn_scoped(scope, work);
            thread.map(|thread| thread.join())
        });
        ended?.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// Reserves the user for this process, and checks that the user can reach `folder`. All of the
    /// user's processes are killed after each run, so the user must not have any running process
    /// yet.
    pub(super) fn reserve(self, folder: &Path) -> Result<RunAsUserLock, String> {
        use std::os::linux::net::SocketAddrExt;
        use std::os::unix::net::{SocketAddr, UnixDatagram};
        let user = self.user();
        if !rustix::process::geteuid().is_root() {
            return Err("only root can run programs as another user".into());
        }
        // An abstract socket name needs no file, and is released when its holder dies.
        let name = SocketAddr::from_abstract_name(format!("minejudge-user-{user}"));
        let name = name.and_then(|name| UnixDatagram::bind_addr(&name));
        let name = name.map_err(|error| match error.kind() {
            io::ErrorKind::AddrInUse => {
                format!("another minejudge is using user {user}; give each its own")
            }
            _ => format!("user {user} cannot be reserved: {error}"),
        })?;
        if let Some(pid) = super::tree::process_of_user(user) {
            return Err(format!(
                "user {user} already runs process {pid}, which would be killed; choose a user that nothing else uses"
            ));
        }
        match self.with_permissions(|| folder.join(".").exists()) {
            Ok(true) => Ok(RunAsUserLock { _name: name }),
            Ok(false) => Err(format!(
                "user {user} cannot reach {}; set TMPDIR to a folder that it may enter",
                folder.display()
            )),
            Err(error) => Err(format!("root cannot become user {user} here: {error}")),
        }
    }
}

#[cfg(not(target_os = "linux"))]
impl UnixUser {
    const UNSUPPORTED: &str = "it works on Linux only";

    fn with_permissions<T>(self, _attempt: impl FnOnce() -> T) -> io::Result<T> {
        Err(io::Error::other(Self::UNSUPPORTED))
    }

    pub(super) fn reserve(self, _folder: &Path) -> Result<RunAsUserLock, String> {
        Err(Self::UNSUPPORTED.into())
    }
}
