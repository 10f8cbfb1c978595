//! Creates, measures and removes the work directory, in which a program may write.

use super::SupervisorKind;
use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::Path;
use std::sync::LazyLock;
use std::time::UNIX_EPOCH;
use walkdir::WalkDir;

const MAX_ENTRIES: usize = 4096;
const MAX_LEVELS: usize = 32;

/// Creates the directory and sets its modification time to 0. Any change to the directory updates
/// that time, so one `stat` shows whether the next test case can reuse the directory.
pub fn create(folder: &Path) -> io::Result<()> {
    DirBuilder::new().mode(0o700).create(folder)?;
    File::open(folder)?.set_modified(UNIX_EPOCH)
}

/// Returns whether nothing has changed in the directory since `create`.
pub fn is_untouched(folder: &Path) -> bool {
    // The owner is checked too, because the `--run-as` user could reset the modification time.
    static OWNER: LazyLock<u32> = LazyLock::new(|| rustix::process::geteuid().as_raw());
    fs::symlink_metadata(folder)
        .is_ok_and(|m| m.mtime() == 0 && m.mode() & 0o777 == 0o700 && m.uid() == *OWNER)
}

/// Opens a file that a program has written. Anything but a regular file is refused, because it
/// could be a link to a secret, or a pipe that never ends.
pub fn open_result_file(path: &Path) -> io::Result<File> {
    let is_plain = fs::symlink_metadata(path)?.is_file() && path.canonicalize()? == path;
    match is_plain {
        true => File::open(path),
        false => Err(io::Error::other("it is not a regular file")),
    }
}

/// Returns the total size of the directory's contents in bytes, or `None` if it has too many files
/// or is nested too deeply.
pub fn size(folder: &Path) -> Option<u64> {
    if is_untouched(folder) {
        return Some(0);
    }
    let mut bytes = 0;
    for (count, entry) in WalkDir::new(folder).into_iter().flatten().enumerate() {
        if count > MAX_ENTRIES || entry.depth() > MAX_LEVELS {
            return None;
        }
        bytes += entry.metadata().map_or(0, |m| m.len());
    }
    Some(bytes)
}

/// Removes a directory, whatever its depth and permissions. Each subdirectory is moved next to
/// `folder` before it is emptied, so path lengths and the number of open descriptors do not grow
/// with the depth.
pub fn remove(folder: &Path) -> io::Result<()> {
    // A sandboxed helper must not call `chmod`. It never needs to, because sandboxed programs
    // cannot remove a directory's permissions.
    let unlock = |path: &Path| {
        if fs::symlink_metadata(path).is_ok_and(|m| m.mode() & 0o700 != 0o700) {
            let _ = fs::set_permissions(path, Permissions::from_mode(0o700));
        }
    };
    unlock(folder);
    let mut pending = vec![folder.to_owned()];
    let mut names = (0u64..).map(|number| folder.with_extension(format!("old{number}")));
    while let Some(current) = pending.pop() {
        for entry in fs::read_dir(&current)? {
            let entry = entry?;
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
            } else if let Some(moved) = names.next() {
                unlock(&entry.path());
                fs::rename(entry.path(), &moved)?;
                pending.push(moved);
            }
        }
        fs::remove_dir(&current)?;
    }
    Ok(())
}

/// Returns whether a program that wrote to `folder` may have failed because the disk is full.
pub fn is_disk_full(folder: &Path) -> bool {
    const MIN_FREE_BYTES: u64 = 64 * 1024;
    let is_full = |disk: rustix::fs::StatVfs| {
        disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < MIN_FREE_BYTES
    };
    let has_written = SupervisorKind::chosen() == SupervisorKind::Portable || !is_untouched(folder);
    has_written && rustix::fs::statvfs(folder).is_ok_and(is_full)
}
