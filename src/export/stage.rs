//! An export in a temporary folder, where it is assembled and checked before it is written out.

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

    fn add_as(&mut self, name: &Path, blob: &Blob, is_executable: bool) -> Result<()> {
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
        let mut file = blob.open().map_err(|error| refuse(&error))?;
        let copy = create(&self.folder().join(name), is_executable);
        io::copy(&mut file, &mut copy.map_err(|error| refuse(&error))?)?;
        self.files.insert(text.to_owned(), is_executable);
        Ok(())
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
