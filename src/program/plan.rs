//! Defines what is to be built: the staged files and the commands. A plan's digest is its cache
//! key.

use super::missing_symbols::SymbolInventory;
use super::sandbox_hints::SandboxHints;
use crate::files::{Blob, Digest, FileStamp, create_in};
use crate::language::{Language, LanguageConfig};
use crate::model::{Fault, SourceLocation, SourceText};
use crate::problem::BuildOptions;
use serde::{Serialize, Serializer};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The directory for the files that minejudge adds to a build.
pub const TOOLS_FOLDER: &str = ".minejudge";

/// The prefix of the headers of AtCoder's library. They compile as slowly as the standard ones.
pub const ATCODER_PREFIX: &str = "atcoder/";

/// The file in a build's output that holds the compiler's warnings.
pub const WARNINGS_FILE: &str = "minejudge-warnings";

/// A failure that is the author's own, so it is a verdict and not a [`Fault`].
#[derive(Clone, Debug, PartialEq)]
pub struct CompileError(pub String);

pub type Compiled<T> = Result<T, CompileError>;

/// Everything that is needed to build one program, without touching the original files.
#[derive(Debug, Serialize)]
pub struct BuildPlan {
    pub language: Language,
    pub config: LanguageConfig,
    /// In these, `sanitize` is off if the language has no sanitizers.
    pub options: BuildOptions,
    pub files: BTreeMap<String, StagedFile>,
    pub placeholders: Placeholders,
    /// The sources that are compiled only if the program does not build without them.
    pub optional_sources: Vec<String>,
    /// The directories of headers that are not beside the files that include them.
    pub include_folders: Vec<String>,
    /// The files that are copied to the work directory: the name there, and the staged name.
    pub work_files: Vec<(String, String)>,
    /// The problem's sources, which are removed before the program runs.
    pub hidden_sources: Vec<String>,
    /// The flags that are added to the language's compile command.
    pub flags: Vec<String>,
    pub script: Option<Script>,
    /// Whether the program is built only to explain a failure, and gives no verdict.
    pub is_for_diagnosis: bool,
    pub user_headers: UserHeaders,
    /// The path of a source that is being edited. It may start with the dialect that it last
    /// needed.
    pub edited_source: Option<OsString>,
    #[serde(skip)]
    pub source_info: SourceInfo,
}

/// The user's headers outside the program's files. Only the compiler may read them.
#[derive(Debug, Default, Serialize)]
pub struct UserHeaders {
    /// The stamp of each header, by its real path.
    #[serde(serialize_with = "as_pairs")]
    pub files: BTreeMap<OsString, Option<FileStamp>>,
    /// The original directories of the staged sources that include headers by a relative path.
    pub quote_folders: BTreeSet<OsString>,
}

/// Serializes the map as a list, because not every format allows paths as keys.
fn as_pairs<S: Serializer>(
    files: &BTreeMap<OsString, Option<FileStamp>>,
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_seq(files)
}

/// A program that says itself which tools it needs.
#[derive(Debug, Serialize)]
pub enum Script {
    /// A script, with what follows the `#!` on its first line.
    Interpreter(String),
    /// A Kattis program with its own `build` and `run`.
    BuildAndRun,
    /// A project that `make` builds, with the tools of its language.
    Make(Vec<String>),
}

/// The files that fill a command's placeholders.
#[derive(Clone, Debug, Serialize)]
pub struct Placeholders {
    pub sources: Vec<String>,
    pub entry: String,
    pub binary: String,
    pub class: Option<String>,
}

impl Placeholders {
    pub fn of_one(name: &str) -> Self {
        Self {
            sources: vec![name.to_owned()],
            entry: name.to_owned(),
            binary: "program".into(),
            class: None,
        }
    }
}

/// What messages and reports say about the program. None of it changes what is built.
#[derive(Debug, Default)]
pub struct SourceInfo {
    pub original_names: OriginalNames,
    pub notes: Vec<String>,
    pub source_texts: Vec<SourceText>,
    pub compile_hints: Vec<String>,
    /// The sources that were not checked against `forbid`, because they are over the parser's
    /// limits. They have the author's names. The teacher has to check them by hand.
    pub unchecked_forbid: Vec<String>,
    pub fixed_input: Option<FixedInput>,
    pub void_main: Option<SourceLocation>,
    /// The text of a header that can be precompiled and read before each source.
    pub prelude: Option<String>,
    /// The flags in the command that the user or the problem added.
    pub added_flags: Vec<String>,
    /// The paths of the user's own headers and modules, including those where none was found.
    pub watched_paths: Vec<PathBuf>,
    /// This is set only in practice, and never in grading.
    pub sandbox_hints: Option<Arc<SandboxHints>>,
    /// This is set if the problem adds code of its own.
    pub inventory: Option<Arc<SymbolInventory>>,
}

/// A line that reads the input from a file whose name is written in the source.
#[derive(Clone, Debug, PartialEq)]
pub struct FixedInput {
    /// The location, such as "main.cpp, line 7".
    pub place: String,
    pub file: String,
}

/// Pairs of a staged name and the author's name for the same file.
#[derive(Clone, Debug, Default, Serialize)]
pub struct OriginalNames(pub Vec<(String, String)>);

impl OriginalNames {
    pub fn rename(&mut self, name: &mut String, new: PathBuf) {
        let new = new.to_string_lossy().into_owned();
        let old = std::mem::replace(name, new.clone());
        match self.0.iter_mut().find(|(staged, _)| *staged == old) {
            Some((staged, _)) => *staged = new,
            None => self.0.push((new, old)),
        }
    }

    pub fn restore(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (staged, own)| {
            text.replace(&format!("./{staged}"), staged)
                .replace(staged, own)
        })
    }
}

/// The contents of a file in the copy of the program that is built.
#[derive(Debug)]
pub enum StagedFile {
    Bytes(Vec<u8>),
    /// Data files and executables are copied without being loaded, since they may be large.
    Copy(Blob),
}

impl StagedFile {
    /// Returns the contents, or an empty slice for a file that is not loaded.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Copy(_) => &[],
        }
    }

    pub fn digest(&self) -> Option<Digest> {
        match self {
            Self::Bytes(bytes) => Some(Digest::of_bytes(bytes)),
            Self::Copy(blob) => blob.digest(),
        }
    }
}

impl Serialize for StagedFile {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.digest().serialize(out)
    }
}

pub fn unreadable(blob: &Blob, cause: impl std::fmt::Display) -> Fault {
    Fault::Submission(format!("{}: {cause}", blob.display_path()))
}

impl BuildPlan {
    pub fn new(
        language: Language,
        config: LanguageConfig,
        options: BuildOptions,
        entry: &str,
    ) -> Self {
        let sanitize = options.sanitize && config.sanitize.is_some();
        Self {
            language,
            options: BuildOptions {
                sanitize,
                find_leaks: options.find_leaks && sanitize && config.is_c_or_cpp(),
                ..options
            },
            config,
            files: BTreeMap::new(),
            placeholders: Placeholders::of_one(entry),
            optional_sources: Vec::new(),
            include_folders: Vec::new(),
            work_files: Vec::new(),
            hidden_sources: Vec::new(),
            flags: Vec::new(),
            script: None,
            is_for_diagnosis: false,
            user_headers: UserHeaders::default(),
            edited_source: None,
            source_info: SourceInfo::default(),
        }
    }

    pub fn write_files(&self, folder: &Path) -> Result<(), Fault> {
        for (name, file) in &self.files {
            let mut out = create_in(folder, name)?;
            match file {
                StagedFile::Bytes(bytes) => out.write_all(bytes)?,
                StagedFile::Copy(blob) => {
                    let mut source = blob.open().map_err(|error| unreadable(blob, error))?;
                    io::copy(&mut source, &mut out)?;
                    if !blob.is_unchanged() {
                        return Err(unreadable(blob, "it changed while it was being judged"));
                    }
                }
            }
        }
        Ok(())
    }
}
