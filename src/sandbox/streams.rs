//! The unnamed files that serve as a program's standard input and output.

use super::SupervisorKind;
use std::fs::{File, OpenOptions};
use std::io;

/// Creates a temporary file on disk, and opens it a second time with the options in `second`.
/// Returns both handles. The file is unlinked before anything is written.
fn on_disk(second: &OpenOptions) -> io::Result<(File, File)> {
    let file = tempfile::NamedTempFile::new()?;
    let second = second.open(file.path())?;
    Ok((file.into_file(), second))
}

/// Returns a read-only file that holds what `fill` writes. As standard input it supports seeking,
/// mapping and reopening through `/dev/stdin` like a real file, but it reveals no path.
pub fn memory_file<E: From<io::Error>>(
    fill: impl FnOnce(&mut File) -> Result<(), E>,
) -> Result<File, E> {
    match SupervisorKind::chosen() {
        #[cfg(target_os = "linux")]
        SupervisorKind::Linux => {
            use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
            let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
            let mut file = File::from(memfd_create("input", flags).map_err(io::Error::from)?);
            fill(&mut file)?;
            let seals = SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
            fcntl_add_seals(&file, seals).map_err(io::Error::from)?;
            io::Seek::rewind(&mut file)?;
            Ok(file)
        }
        SupervisorKind::Portable => {
            let (mut writer, reader) = on_disk(File::options().read(true))?;
            fill(&mut writer).map(|()| reader)
        }
    }
}

pub fn no_input() -> io::Result<File> {
    File::open("/dev/null")
}

/// Creates an output file, and returns one handle for minejudge and one for the program. The
/// program's handle is opened by path, because otherwise writes from several threads could
/// overwrite each other.
pub(super) fn output_file() -> io::Result<(File, File)> {
    match SupervisorKind::chosen() {
        #[cfg(target_os = "linux")]
        SupervisorKind::Linux => {
            use rustix::fs::{MemfdFlags, memfd_create};
            let file = File::from(memfd_create("output", MemfdFlags::CLOEXEC)?);
            let path = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&file));
            Ok((file, File::options().write(true).open(path)?))
        }
        SupervisorKind::Portable => on_disk(File::options().write(true)),
    }
}

/// Frees the memory of a part of the output that has already been read.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(super) fn release(output: &File, at: u64, count: u64) -> io::Result<()> {
    match SupervisorKind::chosen() {
        #[cfg(target_os = "linux")]
        SupervisorKind::Linux => {
            use rustix::fs::{FallocateFlags, fallocate};
            let hole = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
            Ok(fallocate(output, hole, at, count)?)
        }
        SupervisorKind::Portable => Ok(()),
    }
}
