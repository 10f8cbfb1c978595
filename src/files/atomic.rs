//! Writes a file so that a reader, or a crash, finds the old content or the new and never a part.

use std::fs::{self, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// Fail with `AlreadyExists`, also when the file appears while we write.
    Keep,
    Replace,
}

/// Creates `path`, and its folders, with what `fill` writes.
pub fn write(
    path: &Path,
    existing: Existing,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if existing == Existing::Replace && old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe, such as /dev/stdout, is written to and not replaced.
        return fill(&mut fs::OpenOptions::new().write(true).open(path)?);
    }
    // A symbolic link keeps pointing at the file.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(Path::new("/"));
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new()
        .prefix(".minejudge-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    let mut writer = BufWriter::new(draft.as_file_mut());
    fill(&mut writer)?;
    writer.into_inner()?.sync_data()?;
    match existing {
        Existing::Keep => draft.persist_noclobber(&path)?,
        Existing::Replace => draft.persist(&path)?,
    };
    Ok(())
}
