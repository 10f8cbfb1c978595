//! An export in a temporary folder, where it is assembled and checked before it is written out.

use crate::files::text::copy_normalized;
use crate::files::{Blob, Digest};
use crate::import::{self, ProblemOverrides, ProblemQuery};
use crate::problem::{Problem, RequiredTestData};
use crate::session::{Error, Result, Session};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub struct ExportContents {
    folder: TempDir,
    /// Maps the path of each file in the export to whether it is executable.
    pub files: BTreeMap<String, bool>,
    /// One line for each problem.
    pub summary: Vec<String>,
    pub warnings: Vec<String>,
    /// Whether a zip also gets an entry for each folder. DOMjudge finds a submission of several files
    /// by that entry.
    pub lists_folders: bool,
}

/// Creates a new file, and any missing parent folders.
pub(super) fn create(path: &Path, is_executable: bool) -> io::Result<File> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mode = if is_executable { 0o777 } else { 0o666 };
    File::options()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(path)
}

impl ExportContents {
    pub(super) fn new(session: &Session) -> Result<Self> {
        Ok(Self {
            folder: session.engine.new_temp_dir()?,
            files: BTreeMap::new(),
            summary: Vec::new(),
            warnings: Vec::new(),
            lists_folders: false,
        })
    }

    /// Returns a digest of the names, modes and contents of all files.
    pub fn digest(&self) -> Digest {
        let blob = |name| Blob::at(self.folder().join(name));
        Digest::of(&(&self.files, Vec::from_iter(self.files.keys().map(blob))))
    }

    pub(super) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(super) fn add(&mut self, name: &Path, blob: &Blob) -> Result<()> {
        let mode = blob
            .path()
            .metadata()
            .map_or(0, |file| file.permissions().mode());
        self.add_as(name, blob, mode & 0o100 != 0)
    }

    pub(super) fn add_script(&mut self, name: &str, text: &str) -> Result<()> {
        self.add_as(name.as_ref(), &Blob::inline(text, name.as_ref()), true)
    }

    /// Adds a file as a program reads it: decoded, with LF line ends and a last newline.
    pub(super) fn add_normalized(&mut self, name: &Path, blob: &Blob) -> Result<()> {
        self.add_with(name, blob, false, copy_normalized)
    }

    pub(super) fn add_as(&mut self, name: &Path, blob: &Blob, is_executable: bool) -> Result<()> {
        self.add_with(name, blob, is_executable, |mut from, to| {
            io::copy(&mut from, to).map(drop)
        })
    }

    fn add_with(
        &mut self,
        name: &Path,
        blob: &Blob,
        is_executable: bool,
        copy: impl FnOnce(File, &mut File) -> io::Result<()>,
    ) -> Result<()> {
        let refuse = |why: &dyn std::fmt::Display| {
            Error::Usage(format!(
                "cannot export {} as {}: {why}",
                blob.display_path(),
                name.display()
            ))
        };
        let text = name
            .to_str()
            .ok_or_else(|| refuse(&"the name is not UTF-8; rename it"))?;
        let file = blob.open().map_err(|error| refuse(&error))?;
        let created = create(&self.folder().join(name), is_executable);
        copy(file, &mut created.map_err(|error| refuse(&error))?)?;
        self.files.insert(text.to_owned(), is_executable);
        Ok(())
    }

    /// Takes a file, or all files of a folder, out of what is written.
    pub(super) fn leave_out(&mut self, path: &Path) {
        self.files
            .retain(|name, _| !Path::new(name).starts_with(path));
    }

    /// Loads the problems from the export, in the same way as the person who receives it will.
    pub(super) fn read_back(
        &self,
        session: &Session,
        paths: &[PathBuf],
        overrides: &ProblemOverrides,
    ) -> Result<Vec<Problem>> {
        let paths: Vec<PathBuf> = paths.iter().map(|path| self.folder().join(path)).collect();
        let found = import::find(&ProblemQuery {
            paths: &paths,
            source: None,
            cases: None,
            overrides,
            need: RequiredTestData::Cases,
            scratch: session.engine.scratch(),
            discover: &|problem| session.engine.discover_tests(problem),
        });
        found.map_err(|error| {
            let what = error
                .to_string()
                .replace(&format!("{}/", self.folder().display()), "");
            Error::Usage(format!("the export would not work by itself: {what}"))
        })
    }
}
