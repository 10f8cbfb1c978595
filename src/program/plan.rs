//! What is to be built: the files as they are staged, and the commands. Its digest is the build's key.

use super::missing::Inventory;
use super::obstacles::Obstacles;
use crate::files::{Blob, Digest, Stamp, create_in};
use crate::language::{Language, LanguageConfig};
use crate::model::{Fault, SourceLocation, SourceText};
use crate::problem::BuildOptions;
use serde::{Serialize, Serializer};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The folder for the files that minejudge adds to a build.
pub const TOOLS: &str = ".minejudge";

/// How the headers of AtCoder's library are named. They are as slow to compile as the standard ones.
pub const CONTEST_LIBRARY: &str = "atcoder/";

/// What a compiler said of a program that it built, kept among the results.
pub const WARNINGS: &str = "minejudge-warnings";

/// The author's own failure, and so a verdict and no [`Fault`].
#[derive(Clone, Debug, PartialEq)]
pub struct CompileError(pub String);

pub type Compiled<T> = Result<T, CompileError>;

#[derive(Debug, Serialize)]
pub struct BuildPlan {
    pub language: Language,
    pub row: LanguageConfig,
    /// `sanitize` is off where the language has no sanitizers.
    pub options: BuildOptions,
    pub files: BTreeMap<String, StagedFile>,
    pub placeholders: Placeholders,
    /// Sources that are compiled only if the program does not build without them.
    pub spare: Vec<String>,
    /// Where headers lie that are not beside the files that include them.
    pub include_folders: Vec<String>,
    /// Files that it also finds in its work folder: the name there, and the staged name.
    pub work_files: Vec<(String, String)>,
    /// The problem's sources, which are removed before the program runs.
    pub concealed: Vec<String>,
    /// Added to the language's command.
    pub flags: Vec<String>,
    pub script: Option<Script>,
    /// It is built only to explain a failure, and gives no verdict.
    pub is_for_diagnosis: bool,
    pub own_headers: OwnHeaders,
    /// The path of a source that may start with the dialect that it needed last time.
    pub edited_source: Option<OsString>,
    #[serde(skip)]
    pub about: About,
}

/// The user's headers outside the program's files. Only the compiler may read them.
#[derive(Debug, Default, Serialize)]
pub struct OwnHeaders {
    /// By their real paths.
    #[serde(serialize_with = "as_pairs")]
    pub files: BTreeMap<OsString, Option<Stamp>>,
    /// The folders that staged sources came from, and from which they include by a relative path.
    pub quote_folders: BTreeSet<OsString>,
}

/// Not every format has paths as the keys of a map.
fn as_pairs<S: Serializer>(
    files: &BTreeMap<OsString, Option<Stamp>>,
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_seq(files)
}

/// A program that says itself which tools it needs.
#[derive(Debug, Serialize)]
pub enum Script {
    /// What follows the `#!` of its first line.
    Interpreter(String),
    /// A Kattis program with its own `build` and `run`.
    BuildAndRun,
    /// A project for `make`, with the tools of its language.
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

/// What messages and reports say of the program. It changes nothing that is built.
#[derive(Debug, Default)]
pub struct About {
    pub names: OwnNames,
    pub notes: Vec<String>,
    pub shown: Vec<SourceText>,
    pub compile_hints: Vec<String>,
    /// The sources that were not checked against `forbid`, because they are over the parser's
    /// limits. They have the author's names. The teacher has to check them by hand.
    pub unchecked_forbid: Vec<String>,
    pub fixed_input: Option<FixedInput>,
    pub void_main: Option<SourceLocation>,
    /// The text of a header that can be precompiled, and read before each source.
    pub prelude: Option<String>,
    /// Those of the command's flags that the user or the problem added.
    pub added_flags: Vec<String>,
    /// Where the user's own headers are, or are looked for in vain.
    pub also_read: Vec<PathBuf>,
    /// Present in practice.
    pub obstacles: Option<Arc<Obstacles>>,
    /// Present where the problem adds code of its own.
    pub inventory: Option<Arc<Inventory>>,
}

/// A line that reads the input from a file of its own choosing.
#[derive(Clone, Debug, PartialEq)]
pub struct FixedInput {
    /// "main.cpp, line 7".
    pub place: String,
    pub file: String,
}

/// Staged names, each with the author's name for the same file.
#[derive(Clone, Debug, Default, Serialize)]
pub struct OwnNames(pub Vec<(String, String)>);

impl OwnNames {
    pub fn rename(&mut self, name: &mut String, new: String) {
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

#[derive(Debug)]
pub enum StagedFile {
    Bytes(Vec<u8>),
    /// Data and executables pass unread, since they may be large.
    Copy(Blob),
}

impl StagedFile {
    /// Nothing for a file that passes unread.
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
    Fault::Submission(format!("{}: {cause}", blob.shown()))
}

impl BuildPlan {
    pub fn new(
        language: Language,
        row: LanguageConfig,
        options: BuildOptions,
        entry: &str,
    ) -> Self {
        let sanitize = options.sanitize && row.sanitize.is_some();
        Self {
            language,
            options: BuildOptions {
                sanitize,
                find_leaks: options.find_leaks && sanitize && row.is_c_or_cpp(),
                ..options
            },
            row,
            files: BTreeMap::new(),
            placeholders: Placeholders::of_one(entry),
            spare: Vec::new(),
            include_folders: Vec::new(),
            work_files: Vec::new(),
            concealed: Vec::new(),
            flags: Vec::new(),
            script: None,
            is_for_diagnosis: false,
            own_headers: OwnHeaders::default(),
            edited_source: None,
            about: About::default(),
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
                    if !blob.is_intact() {
                        return Err(unreadable(blob, "it changed while it was being judged"));
                    }
                }
            }
        }
        Ok(())
    }
}
