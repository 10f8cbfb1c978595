//! The files that are given as a program. `program::resolve` decides which of them are compiled.

use crate::files::ignored::is_ignored;
use crate::files::{Blob, NamedBlob, referenced};
use crate::language::{Language, LanguageRegistry, is_header};
use crate::model::Fault;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MAX_ENTRIES: usize = 20_000;
const MAX_LEVELS: usize = 32;

/// All the files that were given as one program, before it is decided which of them are compiled.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProgramSources {
    /// The name that messages use for the program.
    pub name: String,
    pub role: ProgramRole,
    pub layout: SourceLayout,
    pub files: Vec<SourceFile>,
    pub language: LanguageChoice,
    /// The file or the Java class that starts the program, if one was specified.
    pub entry: Option<String>,
    /// The file that the teacher chose to grade. Unlike `entry`, it does not replace a driver.
    pub chosen: Option<String>,
    /// Headers and modules from outside `files` that the program may include.
    pub support_files: Vec<NamedBlob>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceFile {
    /// The file's original path, relative to the program's folder.
    pub name: String,
    pub blob: Blob,
    pub problem_match: PathProblemMatch,
}

impl SourceFile {
    /// Returns the file's path relative to the folder `root`, as builds and reports name it.
    pub fn name_under(&self, root: &Path) -> String {
        let name = Path::new(&self.name);
        // Undecodable bytes in a file name were escaped with backslashes. Replace the backslashes,
        // because they confuse compilers.
        name.strip_prefix(root)
            .unwrap_or(name)
            .to_string_lossy()
            .replace('\\', "_")
    }
}

/// Whose program this is. The role decides which rules, flags and limits apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProgramRole {
    #[default]
    Contestant,
    /// One of the problem's example solutions.
    Example,
    /// The solution that writes the answers. The submission rules do not apply to it.
    Reference,
    /// A checker, interactor, validator or generator.
    Jury,
}

/// How the files of a program were given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SourceLayout {
    /// A single file that was named explicitly. It is the program, whatever its extension.
    File,
    /// All the files are meant for this problem.
    Folder,
    /// The files are meant for several problems, so the program's path must contain the name of
    /// this problem.
    SharedFolder,
}

/// What a file's path says about the problem that is being judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PathProblemMatch {
    /// The path names no problem.
    Unnamed,
    /// The path names only this problem.
    Named,
    /// The path names this problem and another.
    Ambiguous,
    /// The path names only other problems.
    OtherProblem,
}

/// How the language of a program is chosen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum LanguageChoice {
    #[default]
    ByExtension,
    /// Use this language for a file extension that several languages share. For example, PyPy can
    /// be preferred to Python for `.py`.
    Preferred(Language),
    Forced(Language),
}

impl ProgramSources {
    pub fn new(
        name: String,
        role: ProgramRole,
        shape: SourceLayout,
        files: Vec<SourceFile>,
    ) -> Self {
        Self {
            name,
            role,
            layout: shape,
            files,
            language: LanguageChoice::ByExtension,
            entry: None,
            chosen: None,
            support_files: Vec::new(),
        }
    }

    /// Returns the name of the file or Java class that must be part of the program, if there is one.
    pub fn required(&self) -> Option<&str> {
        self.chosen.as_deref().or(self.entry.as_deref())
    }

    pub fn blobs(&self) -> impl Iterator<Item = &Blob> {
        let companions = self.support_files.iter().map(|file| &file.blob);
        self.files.iter().map(|file| &file.blob).chain(companions)
    }
}

/// A program on this machine's disk: a source file, a folder of sources or an executable.
#[derive(Clone, Debug, Default)]
pub struct ProgramPath {
    pub path: PathBuf,
    pub language: Option<Language>,
    pub entry: Option<String>,
    pub support_files: Vec<PathBuf>,
}

impl ProgramPath {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }

    /// Lists the program's files.
    pub fn list(&self, role: ProgramRole) -> Result<ProgramSources, Fault> {
        let (shape, files) = match self.path.is_dir() {
            true => (SourceLayout::Folder, list_folder(&self.path, role)?),
            false => (SourceLayout::File, vec![by_file_name(&self.path)]),
        };
        let files = files
            .into_iter()
            .map(|NamedBlob { name, blob }| SourceFile {
                name,
                blob,
                problem_match: PathProblemMatch::Unnamed,
            });
        let language = self.language.clone().map(LanguageChoice::Forced);
        let companions = self.support_files.iter().filter(|&path| *path != self.path);
        let name = self.path.display().to_string();
        Ok(ProgramSources {
            language: language.unwrap_or_default(),
            entry: self.entry.clone(),
            support_files: companions.map(|path| by_file_name(path)).collect(),
            ..ProgramSources::new(name, role, shape, files.collect())
        })
    }
}

fn by_file_name(path: &Path) -> NamedBlob {
    let name = path.file_name().unwrap_or(path.as_os_str());
    NamedBlob {
        name: name.to_string_lossy().into_owned(),
        blob: Blob::at(path),
    }
}

/// Lists the files under a program's folder, without ignored ones such as `.git`, unless a source or
/// a Makefile refers to them. A contestant's symbolic links must point inside the folder.
pub fn list_folder(folder: &Path, role: ProgramRole) -> Result<Vec<NamedBlob>, Fault> {
    let fault = |path: &Path, what: &str| Fault::Submission(format!("{}: {what}", path.display()));
    let mut ignored = Vec::new();
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .follow_links(role != ProgramRole::Contestant)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| {
            let is_ignored = is_ignored(entry.file_name(), entry.file_type().is_dir());
            if is_ignored {
                let room = referenced::MAX_FILES - ignored.len();
                ignored.extend(referenced::candidates_under(entry.path()).take(room));
            }
            !is_ignored
        });
    let mut files = Vec::new();
    for (count, entry) in walk.enumerate() {
        let entry = entry.map_err(|error| {
            let cause = error.io_error().map(ToString::to_string);
            fault(folder, &cause.unwrap_or_else(|| error.to_string()))
        })?;
        if count == MAX_ENTRIES || entry.depth() > MAX_LEVELS {
            let what = format!(
                "it has more than {MAX_ENTRIES} files or {MAX_LEVELS} levels; name the folder of the program"
            );
            return Err(fault(folder, &what));
        }
        let stays_inside = || {
            let target = entry.path().canonicalize().ok()?;
            Some(target.starts_with(folder.canonicalize().ok()?))
        };
        if entry.file_type().is_symlink() && stays_inside() != Some(true) {
            let what = "this link leads outside the program's folder";
            return Err(fault(entry.path(), what));
        }
        if entry.path().is_file() {
            files.push(NamedBlob {
                name: entry.relative_path().to_string_lossy().into_owned(),
                blob: Blob::at(entry.path()),
            });
        }
    }
    let name_of = |path: &Path| {
        path.strip_prefix(folder)
            .unwrap_or(path)
            .to_string_lossy()
            .into_owned()
    };
    let ignored = Vec::from_iter(ignored.iter().map(|path| NamedBlob {
        name: name_of(path),
        blob: Blob::at(path),
    }));
    let is_source =
        |name: &str| LanguageRegistry::built_in().of_file(name).is_some() || is_header(name);
    files.extend(referenced::used(
        &files,
        ignored,
        |file| (&file.name, &file.blob),
        is_source,
    ));
    Ok(files)
}
