//! Packs the output of a build into a bundle: one zip file with checksums, which the cache stores.

use super::plan::BuildPlan;
use crate::files::Digest;
use std::fs::File;
use std::io;
use std::path::Path;
use tempfile::SpooledTempFile;
use walkdir::WalkDir;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

const MAX_IN_MEMORY_BYTES: usize = 1 << 20;

/// Packs the regular files that the compiler created or changed, and its links to files in `work`.
/// All are marked as executable, since `chmod` has no effect in the sandbox.
pub fn pack(work: &Path, plan: &BuildPlan, scratch: &Path) -> io::Result<SpooledTempFile> {
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut archive = ZipWriter::new(tempfile::spooled_tempfile_in(MAX_IN_MEMORY_BYTES, scratch));
    // Skip hidden directories, which hold the caches that compilers keep under HOME.
    let entries = WalkDir::new(work).min_depth(1).into_iter();
    for entry in entries.filter_entry(|entry| !entry.is_hidden()) {
        let entry = entry?;
        let name = entry.relative_path().to_string_lossy();
        let is_as_staged = || {
            let staged = plan.files.get(&*name)?.digest()?;
            Some(File::open(entry.path()).and_then(Digest::of_stream).ok()? == staged)
        };
        if entry.file_type().is_file() && is_as_staged() != Some(true) {
            archive.start_file(&name, options.unix_permissions(0o755))?;
            io::copy(&mut File::open(entry.path())?, &mut archive)?;
        } else if entry.file_type().is_symlink()
            && !plan.files.contains_key(&*name)
            && let Ok(target) = entry.path().canonicalize()
            && let Ok(inside) = target.strip_prefix(work.canonicalize()?)
            && target.is_file()
            && !inside
                .iter()
                .any(|part| part.as_encoded_bytes().starts_with(b"."))
        {
            // The link becomes relative, because the bundle is unpacked into another directory.
            let target = format!("{}{}", "../".repeat(entry.depth() - 1), inside.display());
            archive.add_symlink(&name, target, options)?;
        }
    }
    Ok(archive.finish()?)
}

/// Packs the caches that a compiler has left under HOME.
pub fn pack_home(work: &Path, scratch: &Path) -> io::Result<File> {
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut archive = ZipWriter::new(tempfile::tempfile_in(scratch)?);
    for entry in WalkDir::new(work.join(".cache")) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = format!(".cache/{}", entry.relative_path().display());
            archive.start_file(name, options)?;
            io::copy(&mut File::open(entry.path())?, &mut archive)?;
        }
    }
    Ok(archive.finish()?)
}

pub fn unpack(bundle: impl io::Read + io::Seek, workspace: &Path) -> io::Result<()> {
    Ok(ZipArchive::new(io::BufReader::new(bundle))?.extract(workspace)?)
}
