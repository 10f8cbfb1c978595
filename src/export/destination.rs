//! Writes an export as a zip file or a folder. The write is atomic, so an incomplete export never
//! appears.

use super::stage::{ExportContents, create};
use crate::files::atomic::{self, IfExists};
use crate::files::real_path;
use crate::problem::Problem;
use crate::session::{Error, Result};
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;
use zip::{ZipWriter, write::SimpleFileOptions};

pub struct ExportDestination<'a> {
    pub path: &'a Path,
    /// Whether an existing zip file is replaced. A folder with anything in it is never replaced.
    pub existing: IfExists,
}

impl ExportDestination<'_> {
    pub(super) fn is_zip(&self) -> bool {
        let extension = self.path.extension().unwrap_or_default();
        extension.eq_ignore_ascii_case("zip") && !self.path.is_dir()
    }

    pub(super) fn require_free(&self, problems: &[Problem]) -> Result<()> {
        let real = real_path(self.path);
        let is_taken = match self.path.read_dir() {
            Ok(mut entries) => entries.next().is_some(),
            Err(_) => self.path.symlink_metadata().is_ok(),
        };
        let why = if problems
            .iter()
            .any(|problem| real_path(&problem.user_path) == real)
        {
            "is the problem itself; choose another name"
        } else if !self.is_zip()
            && problems
                .iter()
                .any(|problem| real.starts_with(real_path(&problem.root)))
        {
            "lies in the problem, where it would be taken for cases; choose a folder outside it"
        } else if is_taken && !self.is_zip() {
            "exists and is not an empty folder; remove it, or choose another name"
        } else if is_taken && self.existing == IfExists::Keep {
            "exists; --force replaces it"
        } else {
            return Ok(());
        };
        Err(Error::Usage(format!("--to: {} {why}", self.path.display())))
    }

    pub fn write(&self, export: &ExportContents) -> Result<()> {
        let written = match self.is_zip() {
            true => self.write_zip(export),
            false => self.write_folder(export),
        };
        written
            .map_err(|error| Error::Usage(format!("cannot write {}: {error}", self.path.display())))
    }

    fn write_zip(&self, export: &ExportContents) -> io::Result<()> {
        // Some zip readers need each entry's size before its data, so the writer must be able to
        // seek.
        let mut zip = ZipWriter::new(tempfile::tempfile()?);
        let names = export.files.keys().filter(|_| export.lists_folders);
        let folders = names.flat_map(|name| name.match_indices('/').map(|(end, _)| &name[..end]));
        for folder in BTreeSet::from_iter(folders) {
            zip.add_directory(folder, SimpleFileOptions::default())?;
        }
        for (name, &is_executable) in &export.files {
            let mut file = File::open(export.folder().join(name))?;
            let options = SimpleFileOptions::default()
                .unix_permissions(if is_executable { 0o755 } else { 0o644 })
                .large_file(file.metadata()?.len() >= u64::from(u32::MAX));
            zip.start_file(name, options)?;
            io::copy(&mut file, &mut zip)?;
        }
        let mut file = zip.finish()?;
        file.rewind()?;
        atomic::write(self.path, self.existing, |out| {
            io::copy(&mut file, out).map(drop)
        })
    }

    fn write_folder(&self, export: &ExportContents) -> io::Result<()> {
        atomic::write_folder(&real_path(self.path), |folder| {
            for (name, &is_executable) in &export.files {
                let mut file = File::open(export.folder().join(name))?;
                io::copy(&mut file, &mut create(&folder.join(name), is_executable)?)?;
            }
            Ok(())
        })
    }
}
