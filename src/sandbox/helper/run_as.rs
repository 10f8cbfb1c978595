//! Implements `--run-as` in the sandbox helper. The `--run-as` user is granted access for one run,
//! and the access is revoked afterwards.
//!
//! Between runs that user owns nothing, has no process, and cannot enter any of minejudge's
//! directories.

use crate::sandbox::{ReadAccessRules, UnixUser};
use rustix::fs::FileType;
use std::collections::HashSet;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown, lchown};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use walkdir::WalkDir;

/// The world-writable directories. A program could save a secret test input in one of them, and
/// read it in a later run.
const SHARED_FOLDERS: [&str; 5] = ["/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock"];

/// The user that programs run as under `--run-as`.
pub struct RunAsUser {
    account: UnixUser,
    work: PathBuf,
    /// The files that the user already had in the shared directories. They are never removed.
    preexisting: HashSet<PathBuf>,
}

fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// Switches to `account` permanently, with no supplementary groups. The calling process must have
/// only one thread.
pub fn become_user(account: UnixUser) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::thread::set_no_new_privs(true)?;
    // SAFETY: these calls take only numbers, and an empty list.
    let is_done = unsafe {
        libc::setgroups(0, std::ptr::null()) == 0
            && libc::setgid(account.group()) == 0
            && libc::setuid(account.user()) == 0
    };
    is_done.then_some(()).ok_or_else(io::Error::last_os_error)
}

impl RunAsUser {
    pub fn new(account: UnixUser, work: &Path) -> Self {
        let mut run_as = Self {
            account,
            work: work.to_owned(),
            preexisting: HashSet::new(),
        };
        run_as.preexisting = run_as.leftover_files().collect();
        run_as
    }

    /// Lists the files that the user has left in the shared directories and in TMPDIR.
    fn leftover_files(&self) -> impl Iterator<Item = PathBuf> {
        let temporary = self.work.ancestors().nth(2);
        let folders = SHARED_FOLDERS.iter().map(Path::new).chain(temporary);
        let entries = folders.flat_map(fs::read_dir).flatten().flatten();
        let user = self.account.user();
        entries
            .filter(move |entry| entry.metadata().is_ok_and(|m| m.uid() == user))
            .map(|entry| entry.path())
            .filter(|path| !self.preexisting.contains(path))
    }

    /// Lists minejudge's own temporary directories that a job may read, such as the program's build
    /// directory.
    fn folders<'a>(&'a self, access: &'a ReadAccessRules) -> impl Iterator<Item = &'a Path> {
        (access.allowed()).filter(|path| path.parent() == self.work.parent())
    }

    /// Makes the user the owner of the work directory and the standard streams, and lets the user
    /// read the job's directories.
    pub fn grant_access(&self, access: &ReadAccessRules, stdio: &[OwnedFd]) -> io::Result<()> {
        let (user, group) = (Some(self.account.user()), Some(self.account.group()));
        for entry in WalkDir::new(&self.work) {
            lchown(entry?.path(), user, group)?;
        }
        for entry in self.folders(access).flat_map(WalkDir::new) {
            let entry = entry?;
            if !entry.file_type().is_symlink() {
                set_mode(entry.path(), 0o755)?;
            }
        }
        // The user must own the streams to reopen them through paths such as `/dev/stdout`.
        for file in stdio {
            let kind = FileType::from_raw_mode(rustix::fs::fstat(file)?.st_mode);
            if kind == FileType::Fifo || rustix::fs::fstat(file)?.st_nlink == 0 {
                fchown(file, user, group)?;
            }
        }
        Ok(())
    }

    /// Kills all of the user's processes with one signal, so that no process can escape by forking.
    /// Returns `false` on failure, for example if one of those processes first killed or stopped
    /// the process that sends the signal.
    pub fn kill_all(&self) -> bool {
        // SAFETY: this process has one thread, and the child never returns. The child sends the
        // signal only after it has become the `--run-as` user, who is never root and runs only
        // programs that minejudge started.
        unsafe {
            let killer = libc::fork();
            if killer == 0 {
                if become_user(self.account).is_ok() {
                    libc::kill(-1, libc::SIGKILL);
                    libc::_exit(0);
                }
                libc::_exit(1);
            }
            let mut status = 0;
            let has_ended = killer > 0 && libc::waitpid(killer, &mut status, libc::WUNTRACED) > 0;
            has_ended && status == 0
        }
    }

    /// Undoes `grant_access` and removes what the user left behind. The user's processes must be
    /// gone.
    pub fn revoke_access(&self, access: &ReadAccessRules) -> io::Result<()> {
        let close =
            |folder: &Path| lchown(folder, Some(0), Some(0)).and_then(|()| set_mode(folder, 0o700));
        self.folders(access)
            .chain([&*self.work])
            .try_for_each(close)?;
        // A modification time of 0 marks the work directory as unchanged. The program may have set
        // that time itself, so it is overwritten.
        File::open(&self.work)?.set_modified(SystemTime::now())?;
        for path in self.leftover_files() {
            // A directory that is too deep to remove is at least made inaccessible.
            let _ = match path.symlink_metadata().is_ok_and(|m| m.is_dir()) {
                true => close(&path).and_then(|()| fs::remove_dir_all(&path)),
                false => fs::remove_file(&path),
            };
        }
        Ok(())
    }
}
