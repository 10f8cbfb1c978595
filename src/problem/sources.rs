//! The files that somebody gives as a program. Which of them make it up is the resolver's to say.

use super::walk;
use crate::files::clutter::is_clutter;
use crate::files::{Blob, NamedBlob};
use crate::language::{Language, is_header};
use crate::model::Fault;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MAX_ENTRIES: usize = 20_000;
const MAX_LEVELS: usize = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sources {
    /// What messages call them as a whole.
    pub name: String,
    pub role: ProgramRole,
    pub shape: SourceLayout,
    pub files: Vec<SourceFile>,
    pub language: LanguageChoice,
    /// The file, or the Java class, that is said to start the program.
    pub entry: Option<String>,
    /// Headers and modules from elsewhere that it may include.
    pub companions: Vec<NamedBlob>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceFile {
    /// Its path among the files, as its author named it.
    pub name: String,
    pub blob: Blob,
    pub claim: ProblemMatch,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProgramRole {
    #[default]
    Contestant,
    /// One of the problem's example submissions.
    Example,
    /// The solution that answers come from. The rules for contestants do not bind it.
    Reference,
    /// A checker, interactor, validator or generator.
    Jury,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SourceLayout {
    /// One file that was named outright, and so is the program whatever its extension.
    File,
    /// All the files are meant for this problem.
    Folder,
    /// They are meant for several problems, so a program must be named after this one.
    SharedFolder,
}

/// What a file's path says about the problem that is being judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProblemMatch {
    /// It names no problem.
    Unnamed,
    Named,
    /// It names this problem and another.
    Ambiguous,
    /// It names only other problems.
    Foreign,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum LanguageChoice {
    #[default]
    ByExtension,
    /// For the files whose extension it shares with another language, as PyPy does.
    Preferred(Language),
    Forced(Language),
}

impl Sources {
    pub fn new(
        name: String,
        role: ProgramRole,
        shape: SourceLayout,
        files: Vec<SourceFile>,
    ) -> Self {
        Self {
            name,
            role,
            shape,
            files,
            language: LanguageChoice::ByExtension,
            entry: None,
            companions: Vec::new(),
        }
    }

    pub fn blobs(&self) -> impl Iterator<Item = &Blob> {
        let companions = self.companions.iter().map(|file| &file.blob);
        self.files.iter().map(|file| &file.blob).chain(companions)
    }
}

/// A program on this machine's disk: a source file, a folder of sources or an executable.
#[derive(Clone, Debug, Default)]
pub struct ProgramPath {
    pub path: PathBuf,
    pub language: Option<Language>,
    pub entry: Option<String>,
    pub companions: Vec<PathBuf>,
}

impl ProgramPath {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }

    /// One of the problem's own programs, which may use the headers or modules beside it.
    pub fn with_neighbours(path: PathBuf) -> Self {
        let is_python = |path: &Path| path.extension().is_some_and(|e| e == "py");
        let folder = path.parent().filter(|p| *p != Path::new(""));
        let mut companions = walk::entries(folder.unwrap_or(Path::new(".")));
        companions.retain(|file| match is_python(&path) {
            _ if path.is_dir() || !file.is_file() => false,
            true => is_python(file),
            false => is_header(file),
        });
        Self {
            companions,
            ..Self::at(path)
        }
    }

    pub fn list(&self, role: ProgramRole) -> Result<Sources, Fault> {
        let (shape, files) = match self.path.is_dir() {
            true => (SourceLayout::Folder, list_folder(&self.path, role)?),
            false => (SourceLayout::File, vec![by_file_name(&self.path)]),
        };
        let files = files
            .into_iter()
            .map(|NamedBlob { name, blob }| SourceFile {
                name,
                blob,
                claim: ProblemMatch::Unnamed,
            });
        let language = self.language.clone().map(LanguageChoice::Forced);
        let companions = self.companions.iter().filter(|&path| *path != self.path);
        let name = self.path.display().to_string();
        Ok(Sources {
            language: language.unwrap_or_default(),
            entry: self.entry.clone(),
            companions: companions.map(|path| by_file_name(path)).collect(),
            ..Sources::new(name, role, shape, files.collect())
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

/// All but the clutter. Only the problem's own links may lead out of their folder.
pub fn list_folder(folder: &Path, role: ProgramRole) -> Result<Vec<NamedBlob>, Fault> {
    let unclear =
        |path: &Path, what: &str| Fault::Submission(format!("{}: {what}", path.display()));
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .follow_links(role != ProgramRole::Contestant)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !is_clutter(entry.file_name(), entry.file_type().is_dir()));
    let mut files = Vec::new();
    for (count, entry) in walk.enumerate() {
        let entry = entry.map_err(|error| {
            let cause = error.io_error().map(ToString::to_string);
            unclear(folder, &cause.unwrap_or_else(|| error.to_string()))
        })?;
        if count == MAX_ENTRIES || entry.depth() > MAX_LEVELS {
            let what = format!(
                "it has more than {MAX_ENTRIES} files or {MAX_LEVELS} levels; name the folder of the program"
            );
            return Err(unclear(folder, &what));
        }
        let stays_inside = || {
            let target = entry.path().canonicalize().ok()?;
            Some(target.starts_with(folder.canonicalize().ok()?))
        };
        if entry.file_type().is_symlink() && stays_inside() != Some(true) {
            let what = "this link leads outside the program's folder";
            return Err(unclear(entry.path(), what));
        }
        if entry.path().is_file() {
            files.push(NamedBlob {
                name: entry.relative_path().to_string_lossy().into_owned(),
                blob: Blob::at(entry.path()),
            });
        }
    }
    Ok(files)
}
