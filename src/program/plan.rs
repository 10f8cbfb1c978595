//! Defines [`BuildPlan`]: the files to copy into the build directory, and the commands to run on
//! them. A plan's digest is used as its cache key.

use super::missing_symbols::StudentSymbols;
use super::sandbox_hints::SandboxHints;
use crate::files::{Blob, Digest, FileStamp, create_in};
use crate::language::notebook::{self, CellPositions, Notebook};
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

/// The file in a build's output that holds the compiler's warnings.
pub const WARNINGS_FILE: &str = "minejudge-warnings";

/// An empty file in a build's output. It records that the compiler looked for uninitialised
/// variables and found none.
pub const NO_UNINITIALISED_FILE: &str = "minejudge-no-uninitialised";

/// The message of a CE verdict. The submitted program itself caused the failure, so this is not a
/// [`Fault`].
#[derive(Clone, Debug, PartialEq)]
pub struct CompileErrorVerdict(pub String);

pub type Compiled<T> = Result<T, CompileErrorVerdict>;

/// Everything that is needed to build one program, without touching the original files.
#[derive(Clone, Debug, Serialize)]
pub struct BuildPlan {
    pub language: Language,
    pub config: LanguageConfig,
    /// The build options. Here `sanitize` is false if the language has no sanitizers.
    pub options: BuildOptions,
    pub files: BTreeMap<String, BuildFileContents>,
    pub placeholders: CommandPlaceholders,
    /// The sources that are compiled only if the program does not build without them.
    pub optional_sources: Vec<String>,
    /// The directories to add to the include path, for headers that are not beside the files that
    /// include them.
    pub include_folders: Vec<String>,
    /// The files to copy into each run's work directory. Each pair holds the name in the work
    /// directory and the name in the build directory.
    pub work_files: Vec<(String, String)>,
    /// The sources that the problem provides. They are deleted from the build directory before the
    /// program runs.
    pub hidden_sources: Vec<String>,
    /// The flags that are added to the language's compile command.
    pub flags: Vec<String>,
    pub script: Option<ScriptKind>,
    /// Set if the program is built together with a test suite.
    pub suite: Option<SuiteBuild>,
    /// Whether the program is built only to explain a failure, and gives no verdict.
    pub is_for_diagnosis: bool,
    pub user_headers: UserHeaders,
    /// The path of the source, if the user is editing it in practice mode. Compiling may then start
    /// with the language standard that this source needed last time.
    pub edited_source: Option<OsString>,
    #[serde(skip)]
    pub reuse: BuildReuse,
    #[serde(skip)]
    pub source_info: SourceReportInfo,
}

/// Whether a build is kept for later, or made for one use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildReuse {
    Cached,
    /// The build is neither taken from the cache nor added to it.
    Once,
    /// Like `Once`, and a source that does not compile is not tried under other language standards.
    OnceWithoutRetries,
}

/// What the build of a test suite needs, in addition to its files.
#[derive(Clone, Debug, Default, Serialize)]
pub struct SuiteBuild {
    /// The sources of the tests. Each pair holds the name in the build directory and the name in the
    /// suite.
    pub test_sources: Vec<(String, String)>,
    /// Whether no test of the suite is withheld from this build.
    pub has_all_tests: bool,
    /// The plan of an object file that holds the framework, if it has to be compiled.
    pub framework_object: Option<Box<BuildPlan>>,
}

/// The parts of a suite that do not compile with a student's code, with the compiler's errors.
#[derive(Clone, Debug, Default)]
pub struct UncompiledTests {
    functions: Vec<String>,
    /// The files of the suite that were left out of the build.
    pub files: BTreeMap<String, String>,
}

impl UncompiledTests {
    /// A function that did not compile prints this text, followed by its number, when it is called.
    pub const MARKER: &str = "minejudge: not compiled: ";

    /// Records a function's error, and returns the Java or C++ statements that replace its body.
    pub fn add_function(&mut self, error: String, is_java: bool) -> String {
        let marker = format!("{}{}", Self::MARKER, self.functions.len());
        self.functions.push(error);
        match is_java {
            true => format!("throw minejudge.SuiteReporter.notCompiled(\"{marker}\");"),
            false => format!("__builtin_printf(\"\\n{marker}\\n\"); __builtin_abort();"),
        }
    }

    /// Returns the error of the function whose marker is in `printed`.
    pub fn error_of_function(&self, printed: &str) -> Option<&str> {
        let number = printed.rsplit_once(Self::MARKER)?.1.lines().next()?;
        Some(self.functions.get(number.parse::<usize>().ok()?)?)
    }

    pub fn first_error(&self) -> Option<&String> {
        self.files.values().chain(&self.functions).next()
    }
}

/// The user's headers outside the program's files. Only the compiler may read them.
#[derive(Clone, Debug, Default, Serialize)]
pub struct UserHeaders {
    /// The file metadata of each header, keyed by its canonical path.
    #[serde(serialize_with = "as_pairs")]
    pub files: BTreeMap<OsString, Option<FileStamp>>,
    /// The directories to give to the compiler with `-iquote`. They are the original directories of
    /// sources that were copied into the build directory and that include headers by a relative
    /// path.
    pub quote_folders: BTreeSet<OsString>,
}

/// Serializes the map as a list, because not every format allows paths as keys.
fn as_pairs<S: Serializer>(
    files: &BTreeMap<OsString, Option<FileStamp>>,
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_seq(files)
}

/// The kinds of program that are built or started by a script or a Makefile. The kind determines
/// which tools the program needs.
#[derive(Clone, Debug, Serialize)]
pub enum ScriptKind {
    /// A script with a `#!` line. The string is the text after `#!`.
    Interpreter(String),
    /// A Kattis program with its own `build` and `run` scripts.
    BuildAndRun,
    /// A project that `make` builds. The list names the commands that it needs: `make`, and its
    /// language's compiler and runtime.
    Make(Vec<String>),
}

/// The values for the placeholders `{sources}`, `{source}`, `{binary}` and `{class}` in a
/// language's commands.
#[derive(Clone, Debug, Serialize)]
pub struct CommandPlaceholders {
    pub sources: Vec<String>,
    pub entry: String,
    pub binary: String,
    pub class: Option<String>,
}

impl CommandPlaceholders {
    pub fn of_one(name: &str) -> Self {
        Self {
            sources: vec![name.to_owned()],
            entry: name.to_owned(),
            binary: "program".into(),
            class: None,
        }
    }
}

/// Information about the sources that messages and reports use. None of it affects the built
/// program.
#[derive(Clone, Debug, Default)]
pub struct SourceReportInfo {
    pub original_names: OriginalFileNames,
    pub notes: Vec<String>,
    pub source_texts: Vec<SourceText>,
    pub compile_hints: Vec<String>,
    /// The original names of the sources that were not checked against `forbid`, because they
    /// exceed the parser's limits. The teacher has to check these sources manually.
    pub unchecked_forbid: Vec<String>,
    /// Whether the program runs with data files that were handed in with it.
    pub has_data_files: bool,
    pub fixed_input: Option<HardcodedInputFile>,
    pub void_main: Option<SourceLocation>,
    /// The flags in the command that the user or the problem added.
    pub added_flags: Vec<String>,
    /// The paths to watch for changes to the user's own headers and modules. This includes the
    /// paths that were searched but held no file.
    pub watched_paths: Vec<PathBuf>,
    /// The data for hints about files that the sandbox denied. It is set only in practice mode, and
    /// never in grading.
    pub sandbox_hints: Option<Arc<SandboxHints>>,
    /// The names in the student's code, which are used to explain a missing symbol. This is set
    /// only if the problem provides code.
    pub inventory: Option<Arc<StudentSymbols>>,
}

/// A source line that reads the input from a file with a hard-coded name.
#[derive(Clone, Debug, PartialEq)]
pub struct HardcodedInputFile {
    /// The location, such as "main.cpp, line 7".
    pub place: String,
    pub file: String,
}

/// Maps the names of renamed files back to their original names, and the lines of a notebook's
/// source back to its cells.
#[derive(Clone, Debug, Default, Serialize)]
pub struct OriginalFileNames(
    /// Each pair holds the name in the build directory and the original name.
    pub Vec<(String, String)>,
    /// The cells of each notebook, by its original name.
    Vec<(String, CellPositions)>,
);

impl OriginalFileNames {
    pub fn rename(&mut self, name: &mut String, new: PathBuf) {
        let new = new.to_string_lossy().into_owned();
        let old = std::mem::replace(name, new.clone());
        match self.0.iter_mut().find(|(staged, _)| *staged == old) {
            Some((staged, _)) => *staged = new,
            None => self.0.push((new, old)),
        }
    }

    /// Returns the original name of the file that is called `staged` in the build directory.
    pub fn of<'a>(&'a self, staged: &'a str) -> &'a str {
        let pair = self.0.iter().find(|(name, _)| name == staged);
        pair.map_or(staged, |(_, own)| own)
    }

    /// Changes the `name` of a notebook to that of its source, and remembers where its cells are.
    pub fn rename_notebook(&mut self, name: &mut String, notebook: &Notebook) {
        self.1.push((name.clone(), notebook.positions()));
        self.rename(name, notebook::source_name(name).into());
    }

    pub fn restore(&self, text: &str) -> String {
        let text = self.0.iter().fold(text.to_owned(), |text, (staged, own)| {
            text.replace(&format!("./{staged}"), staged)
                .replace(staged, own)
        });
        (self.1.iter()).fold(text, |text, (name, cells)| cells.rewrite(name, &text))
    }
}

/// The contents of one file that is written into the build directory.
#[derive(Clone, Debug)]
pub enum BuildFileContents {
    Bytes(Vec<u8>),
    /// A data file or an executable. It may be large, so it is copied without being loaded into
    /// memory.
    Copy(Blob),
}

impl BuildFileContents {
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

impl Serialize for BuildFileContents {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.digest().serialize(out)
    }
}

pub fn unreadable(blob: &Blob, cause: impl std::fmt::Display) -> Fault {
    Fault::Submission(format!("{}: {cause}", blob.display_path()))
}

impl BuildPlan {
    /// Makes the source of each notebook run cell by cell. This must be the last change to the
    /// sources, so that nothing takes the added lines for the student's.
    pub fn separate_notebook_cells(&mut self) {
        let OriginalFileNames(names, notebooks) = &mut self.source_info.original_names;
        for (original, cells) in notebooks {
            if let Some((staged, _)) = names.iter().find(|(_, name)| name == original)
                && let Some(BuildFileContents::Bytes(code)) = self.files.get_mut(staged)
            {
                *code = cells.separate(&String::from_utf8_lossy(code)).into();
            }
        }
    }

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
            placeholders: CommandPlaceholders::of_one(entry),
            optional_sources: Vec::new(),
            include_folders: Vec::new(),
            work_files: Vec::new(),
            hidden_sources: Vec::new(),
            flags: Vec::new(),
            script: None,
            suite: None,
            is_for_diagnosis: false,
            user_headers: UserHeaders::default(),
            edited_source: None,
            reuse: BuildReuse::Cached,
            source_info: SourceReportInfo::default(),
        }
    }

    /// Adds one of minejudge's own files, and returns its name in the build directory.
    pub fn add_tool(&mut self, name: &str, text: &str) -> String {
        let name = format!("{TOOLS_FOLDER}/{name}");
        self.files
            .insert(name.clone(), BuildFileContents::Bytes(text.into()));
        name
    }

    /// Returns whether `name` is one of the plan's files, a folder of one, or a path below one.
    pub fn is_name_taken(&self, name: &str) -> bool {
        let name = Path::new(name);
        (self.files.keys())
            .any(|other| name.starts_with(other) || Path::new(other).starts_with(name))
    }

    pub fn write_files(&self, folder: &Path) -> Result<(), Fault> {
        for (name, file) in &self.files {
            let mut out = create_in(folder, name)?;
            match file {
                BuildFileContents::Bytes(bytes) => out.write_all(bytes)?,
                BuildFileContents::Copy(blob) => {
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
