//! Runs as another user: what that user is lent for one run, and how all of it is taken back.
//!
//! Between runs the user owns nothing, has no process, and can enter none of our folders.

use crate::sandbox::{FileAccess, UserAccount};
use rustix::fs::FileType;
use std::collections::HashSet;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown, lchown};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use walkdir::WalkDir;

/// Where anyone may write, and so where a program could leave a hidden input for a later run.
const SHARED_FOLDERS: [&str; 5] = ["/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock"];

pub struct Tenant {
    account: UserAccount,
    work: PathBuf,
    /// What the user had in the shared folders beforehand, which stays.
    earlier: HashSet<PathBuf>,
}

fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// For good, and with no other group. It is for a process with one thread.
pub fn become_user(account: UserAccount) -> io::Result<()> {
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

impl Tenant {
    pub fn new(account: UserAccount, work: &Path) -> Self {
        let mut tenant = Self {
            account,
            work: work.to_owned(),
            earlier: HashSet::new(),
        };
        tenant.earlier = tenant.leavings().collect();
        tenant
    }

    fn leavings(&self) -> impl Iterator<Item = PathBuf> {
        let temporary = self.work.ancestors().nth(2);
        let folders = SHARED_FOLDERS.iter().map(Path::new).chain(temporary);
        let entries = folders.flat_map(fs::read_dir).flatten().flatten();
        entries
            .filter(|entry| {
                entry
                    .metadata()
                    .is_ok_and(|m| m.uid() == self.account.user())
            })
            .map(|entry| entry.path())
            .filter(|path| !self.earlier.contains(path))
    }

    /// The folders of ours that a job may read, such as that of its build.
    fn folders<'a>(&'a self, access: &'a FileAccess) -> impl Iterator<Item = &'a Path> {
        (access.allowed()).filter(|path| path.parent() == self.work.parent())
    }

    pub fn lend(&self, access: &FileAccess, stdio: &[OwnedFd]) -> io::Result<()> {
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
        // Otherwise the program could not open them again as `/dev/stdout` and the like.
        for file in stdio {
            let kind = FileType::from_raw_mode(rustix::fs::fstat(file)?.st_mode);
            if kind == FileType::Fifo || rustix::fs::fstat(file)?.st_nlink == 0 {
                fchown(file, user, group)?;
            }
        }
        Ok(())
    }

    /// Kills all of the user's processes at one stroke, which no `fork` can outrun. One of them may
    /// get at the killer first, so this says whether it was done.
    pub fn kill_all(&self) -> bool {
        // SAFETY: this process has one thread, and the child never returns. It signals only once it
        // is that user, who is never root and runs nothing but our programs.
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

    /// After its processes have gone.
    pub fn take_back(&self, access: &FileAccess) -> io::Result<()> {
        let close =
            |folder: &Path| lchown(folder, Some(0), Some(0)).and_then(|()| set_mode(folder, 0o700));
        self.folders(access)
            .chain([&*self.work])
            .try_for_each(close)?;
        // The program may have set the date that marks a folder as untouched.
        File::open(&self.work)?.set_modified(SystemTime::now())?;
        for path in self.leavings() {
            // A folder that is too deep to remove is at least closed.
            let _ = match path.symlink_metadata().is_ok_and(|m| m.is_dir()) {
                true => close(&path).and_then(|()| fs::remove_dir_all(&path)),
                false => fs::remove_file(&path),
            };
        }
        Ok(())
    }
}
