//! Reads the folders whose files are given to programs (`files` and `provided`), and checks that
//! they contain no secret file, such as an answer.

use crate::files::ignored::is_system_file;
use crate::files::{Blob, NamedBlob};
use crate::problem::{JuryProgram, ProblemDraft, Result};
use crate::user_config::TomlDocument;
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use toml::Spanned;
use walkdir::WalkDir;

const MAX_FILES: usize = 1000;
const MAX_LEVELS: usize = 16;

/// Checks that a relative path stays inside its base folder, and removes any `./`. `outer`
/// describes the base folder in the error message.
pub fn inner_path(written: &str, outer: &str) -> Result<String, String> {
    if written.contains(['\\', '\0']) {
        return Err("write the path with `/` between its folders".into());
    }
    let mut path = PathBuf::new();
    for part in Path::new(written).components() {
        match part {
            Component::CurDir => {}
            Component::Normal(name) => path.push(name),
            _ => {
                return Err(format!(
                    "`{written}` leaves {outer}; write a path inside it"
                ));
            }
        }
    }
    Ok(path.to_string_lossy().into_owned())
}

/// Joins a path to the problem's folder, and checks that no symbolic link in the path leads out of
/// that folder.
pub fn in_problem(root: &Path, written: &str) -> Result<PathBuf, String> {
    let path = root.join(inner_path(written, "the problem's folder")?);
    require_inside(root, &path).map(|()| path)
}

fn require_inside(root: &Path, path: &Path) -> Result<(), String> {
    let real = path.ancestors().find_map(|path| path.canonicalize().ok());
    match real.zip(root.canonicalize().ok()) {
        Some((real, root)) if !real.starts_with(&root) => Err(format!(
            "{} is a link that leaves the problem's folder; copy what it leads to",
            path.display()
        )),
        _ => Ok(()),
    }
}

/// Whether the files of a data folder are given to all cases or only to some cases.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum DataFolderScope {
    AllCases,
    SomeCases,
}

struct DataFolder {
    path: PathBuf,
    files: Vec<NamedBlob>,
    scope: DataFolderScope,
    /// The position in the manifest's text where the folder is named.
    span: Range<usize>,
}

/// The data folders of one manifest that have been read so far.
pub struct DataFolders<'a> {
    pub root: &'a Path,
    pub document: &'a TomlDocument,
    folders: Vec<DataFolder>,
    /// The position of each folder in `folders`.
    positions: HashMap<(PathBuf, DataFolderScope), usize>,
}

pub fn list(root: &Path, folder: &Path) -> Result<Vec<NamedBlob>, String> {
    if !folder.is_dir() {
        return Err(format!("there is no folder {}", folder.display()));
    }
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true);
    let walk = walk.sort_by_file_name().into_iter();
    let walk = walk.filter_entry(|entry| !is_system_file(entry.file_name()));
    let mut files = Vec::new();
    for (count, entry) in walk.enumerate() {
        let entry = entry.map_err(|error| error.to_string())?;
        if count == MAX_FILES || entry.depth() > MAX_LEVELS {
            let what = format!("the folder has more than {MAX_FILES} files or {MAX_LEVELS} levels");
            return Err(what);
        }
        require_inside(root, entry.path())?;
        if entry.file_type().is_file() {
            files.push(NamedBlob {
                name: entry.relative_path().to_string_lossy().into_owned(),
                blob: Blob::at(entry.path()),
            });
        }
    }
    Ok(files)
}

/// Returns the canonical path of each file that programs must not read, with its description.
pub fn secrets(problem: &ProblemDraft, manifest: &Path) -> HashMap<PathBuf, String> {
    let mut secrets = vec![(manifest, "problem.toml".to_owned())];
    if let Some(JuryProgram::Program(reference)) = &problem.tools.reference {
        secrets.push((&reference.path, "the reference".into()));
    }
    let tests = problem.tools.program_tests.folders.iter();
    secrets.extend(tests.map(|path| (&**path, "a test of the validator or the checker".into())));
    for example in &problem.tools.examples {
        let what = format!("the example {}", example.name);
        secrets.push((&example.program.path, what));
    }
    for case in &problem.spec.cases {
        let answers = case.expectation.blobs().map(|blob| (blob, "an answer"));
        for (blob, what) in [(case.input(), "the input")].into_iter().chain(answers) {
            if !blob.is_inline() {
                secrets.push((blob.path(), format!("{what} of the case `{}`", case.name)));
            }
        }
    }
    let real = |(path, what): (&Path, String)| Some((path.canonicalize().ok()?, what));
    secrets.into_iter().filter_map(real).collect()
}

impl<'a> DataFolders<'a> {
    pub fn new(root: &'a Path, document: &'a TomlDocument) -> Self {
        Self {
            root,
            document,
            folders: Vec::new(),
            positions: HashMap::new(),
        }
    }

    /// Returns the files of the folder that a key names. A missing key gives no files.
    pub fn read(
        &mut self,
        key: &Option<Spanned<String>>,
        scope: DataFolderScope,
    ) -> Result<Vec<NamedBlob>> {
        let Some(key) = key else {
            return Ok(Vec::new());
        };
        let blame = |what| self.document.error(key.span(), what);
        let path = in_problem(self.root, key.get_ref()).map_err(blame)?;
        if let Some(&at) = self.positions.get(&(path.clone(), scope)) {
            return Ok(self.folders[at].files.clone());
        }
        let files = list(self.root, &path).map_err(blame)?;
        self.positions
            .insert((path.clone(), scope), self.folders.len());
        self.folders.push(DataFolder {
            path,
            files: files.clone(),
            scope,
            span: key.span(),
        });
        Ok(files)
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.folders.iter().map(|folder| &folder.path)
    }

    pub fn contains(&self, file: &Path) -> bool {
        let scopes = [DataFolderScope::AllCases, DataFolderScope::SomeCases];
        let mut keys = file
            .ancestors()
            .flat_map(|path| scopes.map(|scope| (path.to_owned(), scope)));
        keys.any(|key| self.positions.contains_key(&key))
    }

    /// Fails if a data folder contains a secret file, such as an answer, or contains files that are
    /// meant for another case.
    pub fn require_no_secret(&self, problem: &ProblemDraft) -> Result<()> {
        if self.folders.is_empty() {
            return Ok(());
        }
        let mut secrets = secrets(problem, self.document.path());
        let tests = problem.spec.suite.iter().flat_map(|suite| &suite.files);
        let tests = tests.filter_map(|file| file.blob.path().canonicalize().ok());
        secrets.extend(tests.map(|path| (path, "part of the test suite".into())));
        let per_case: HashMap<PathBuf, usize> = (self.folders.iter().enumerate())
            .filter(|(_, folder)| folder.scope == DataFolderScope::SomeCases)
            .filter_map(|(at, folder)| Some((folder.path.canonicalize().ok()?, at)))
            .collect();
        for (at, folder) in self.folders.iter().enumerate() {
            let top = folder.path.canonicalize().unwrap_or_default();
            for file in &folder.files {
                let real = file.blob.path().canonicalize().unwrap_or_default();
                let secret = real.ancestors().find_map(|path| match per_case.get(path) {
                    // One case's folder may be a subfolder of another case's folder. That is not an
                    // error for the case with the subfolder.
                    Some(&owner) if owner != at && (path == top || !top.starts_with(path)) => {
                        Some("one of another case's files")
                    }
                    _ => secrets.get(path).map(String::as_str),
                });
                if let Some(what) = secret {
                    let what = format!(
                        "programs can read all of this folder, and its {} is {what}; give them a folder of their own",
                        file.name
                    );
                    return Err(self.document.error(folder.span.clone(), what));
                }
            }
        }
        Ok(())
    }
}
