//! The results of a build as one checksummed file, which is how the cache holds them.

use crate::sandbox::Sandbox;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

/// Only plain files are kept, and all as executable, since the compiler could not `chmod` them.
pub fn pack(work: &Path, scratch: &Path) -> io::Result<File> {
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut archive = ZipWriter::new(tempfile::tempfile_in(scratch)?);
    // Hidden folders are the caches that compilers keep under HOME.
    for entry in WalkDir::new(work)
        .min_depth(1)
        .into_iter()
        .filter_entry(|entry| !entry.is_hidden())
    {
        let entry = entry?;
        if entry.file_type().is_file() {
            archive.start_file(
                entry.relative_path().to_string_lossy(),
                options.unix_permissions(0o755),
            )?;
            io::copy(&mut File::open(entry.path())?, &mut archive)?;
        }
    }
    Ok(archive.finish()?)
}

pub fn unpack(bundle: File, sandbox: &Sandbox) -> io::Result<PathBuf> {
    let folder = sandbox.folder()?;
    ZipArchive::new(io::BufReader::new(bundle))?.extract(&folder)?;
    Ok(folder)
}
