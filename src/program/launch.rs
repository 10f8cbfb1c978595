//! Defines a program that is ready to run, and creates the sandbox jobs that run it.

use super::command::{command_line, env_entry, environment};
use super::elf;
use super::missing_symbols::StudentSymbols;
use super::plan::{CommandPlaceholders, HardcodedInputFile, OriginalFileNames, UncompiledTests};
use super::sandbox_hints::SandboxHints;
use super::toolchain::Toolchain;
use crate::files::{create_in, real_path};
use crate::language::{CommandLine, Language};
use crate::model::{Bytes, Limits, SourceLocation, SourceText};
use crate::problem::JuryRole;
use crate::sandbox::{Isolation, ReadAccessRules, ResourceLimits, SandboxJob, own_binary};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;
use std::sync::Arc;
use tempfile::TempDir;

/// A program that is ready to run. Its clones share the built files.
#[derive(Clone, Debug)]
pub struct Program {
    pub language: Language,
    pub isolation: Isolation,
    /// The extra memory that the language's runtime may use, in addition to the problem's memory
    /// limit.
    pub allowance: Bytes,
    pub sanitized: bool,
    pub fixed_input: Option<HardcodedInputFile>,
    pub void_main: Option<SourceLocation>,
    /// The submitted sources, under their original file names.
    pub sources: Vec<SourceText>,
    pub(super) inventory: Option<Arc<StudentSymbols>>,
    pub(super) launch: LaunchMethod,
    /// The tests that were taken out of the build, if the program was built with a test suite.
    pub uncompiled_tests: Arc<UncompiledTests>,
    /// The compiler's warnings, if the user's flags ask for them.
    pub warnings: Option<String>,
    pub(super) sandbox_hints: Option<Arc<SandboxHints>>,
    /// The environment variables, as `NAME=value`, that the program gets in addition to those of
    /// its language.
    pub(super) variables: Vec<OsString>,
    /// A library that `LD_PRELOAD` loads into the program. This reference keeps the library's
    /// directory from being deleted.
    pub(super) preloaded: Option<Arc<BuiltProgram>>,
}

/// How a program is started.
#[derive(Clone, Debug)]
pub(super) enum LaunchMethod {
    /// minejudge itself, with the arguments that start one of its built-in programs.
    Builtin([&'static str; 3]),
    /// The user's own command line.
    Shell(OsString),
    Built(Arc<BuiltProgram>),
}

/// The directory of a built program, and what is needed to run it from there.
#[derive(Debug)]
pub(super) struct BuiltProgram {
    pub workspace: TempDir,
    pub run: CommandLine,
    pub placeholders: CommandPlaceholders,
    pub work_files: Vec<(String, String)>,
    /// The files that `make` created, if the program was built with `make`.
    pub made: Vec<String>,
    pub toolchain: Arc<Toolchain>,
    pub env: Vec<String>,
    pub access: ReadAccessRules,
    pub names: OriginalFileNames,
}

/// Appends `"$@"` to the user's command line, so that the command gets the case's arguments.
/// Nothing is appended if the line already uses `$@`, `$*`, or `$1` to `$9`.
fn with_case_arguments(line: &OsStr) -> OsString {
    let bytes = line.as_bytes().trim_ascii_end();
    let takes_them =
        (bytes.windows(2)).any(|pair| pair[0] == b'$' && b"@*123456789".contains(&pair[1]));
    let end: &[u8] = if takes_them { b"" } else { b" \"$@\"" };
    OsString::from_vec([bytes, end].concat())
}

impl Program {
    fn trusted(language: Language, allowance: Bytes, launch: LaunchMethod) -> Self {
        Self {
            language,
            isolation: Isolation::Trusted,
            allowance,
            sanitized: false,
            fixed_input: None,
            void_main: None,
            sources: Vec::new(),
            inventory: None,
            launch,
            uncompiled_tests: Arc::default(),
            warnings: None,
            sandbox_hints: None,
            variables: Vec::new(),
            preloaded: None,
        }
    }

    /// Returns the reference solution, validator or generator of the built-in problem `name`.
    /// `role` selects which one.
    pub fn builtin(name: &'static str, role: JuryRole) -> Self {
        let launch = LaunchMethod::Builtin([crate::reference::COMMAND, name, role.name()]);
        Self::trusted(Language::Binary, Bytes(0), launch)
    }

    pub fn shell(line: &OsStr, language: Language, allowance: Bytes) -> Self {
        Self::trusted(language, allowance, LaunchMethod::Shell(line.to_owned()))
    }

    pub fn is_shell(&self) -> bool {
        matches!(self.launch, LaunchMethod::Shell(_))
    }

    /// Returns whether the problem has added code of its own, such as a driver or a test suite.
    pub fn has_provided_code(&self) -> bool {
        self.inventory.is_some()
    }

    pub fn with_variable(&self, entry: OsString) -> Self {
        let mut program = self.clone();
        program.variables.push(entry);
        program
    }

    pub(super) fn preloading(&self, library: Self) -> Option<Self> {
        let LaunchMethod::Built(built) = library.launch else {
            return None;
        };
        let path = built.workspace.path().join(&built.placeholders.binary);
        let entry = env_entry("LD_PRELOAD", path);
        Some(Self {
            preloaded: Some(built),
            ..self.with_variable(entry)
        })
    }

    pub fn effective_limits(&self, limits: Limits) -> Limits {
        match self.sanitized {
            true => limits.under_sanitizers(),
            false => limits,
        }
    }

    /// Returns an explanation if `stderr` shows that the problem's driver needs a name that it
    /// cannot find in the student's code.
    pub fn explain_missing_symbol(&self, stderr: &str) -> Option<String> {
        self.inventory.as_ref()?.explain(stderr)
    }

    /// Returns hints about the paths that the sandbox denied, judging by `stderr` and the source.
    pub fn denied_path_hints(&self, stderr: &str) -> Vec<String> {
        match (&self.sandbox_hints, &self.launch, self.isolation) {
            (Some(sandbox_hints), LaunchMethod::Built(built), Isolation::Isolated) => {
                sandbox_hints.for_run(stderr, &built.access)
            }
            _ => Vec::new(),
        }
    }

    /// Returns the name to show for this program when a command line is displayed.
    pub fn display_name(&self) -> String {
        match &self.launch {
            LaunchMethod::Built(built) if !built.made.is_empty() => {
                built.run.0.join(" ").replace("{dir}", ".")
            }
            _ => "program".into(),
        }
    }

    /// Returns `text`, which is the program's output, with each path in the build directory
    /// replaced by the original file name.
    pub fn with_original_names(&self, text: &str) -> String {
        let LaunchMethod::Built(built) = &self.launch else {
            return text.to_owned();
        };
        let folder = format!("{}/", built.workspace.path().display());
        built.names.restore(text).replace(&folder, "")
    }

    /// Returns the memory that a compiled program's globals and code take as soon as it is loaded.
    pub fn static_size(&self) -> Option<Bytes> {
        let LaunchMethod::Built(built) = &self.launch else {
            return None;
        };
        let names = [&built.placeholders.binary, &built.placeholders.entry];
        names
            .iter()
            .find_map(|name| elf::loaded_size(&built.workspace.path().join(name)))
    }

    /// Copies the problem's provided files, or the files of a `make` project, into the case's work
    /// directory. Files that the program is expected to write are skipped, because they must not
    /// exist before it runs.
    pub fn place_work_files(
        &self,
        work: &Path,
        is_output: impl Fn(&str) -> bool,
    ) -> io::Result<()> {
        let LaunchMethod::Built(built) = &self.launch else {
            return Ok(());
        };
        let is_free = |name: &str| {
            let is_absent = (work.join(name).symlink_metadata())
                .is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
            is_absent && !is_output(name)
        };
        for (name, staged) in built.work_files.iter().filter(|(name, _)| is_free(name)) {
            let mut file = File::open(built.workspace.path().join(staged))?;
            io::copy(&mut file, &mut create_in(work, name)?)?;
        }
        for name in built.made.iter().filter(|name| is_free(name)) {
            let link = work.join(name);
            std::fs::create_dir_all(link.parent().unwrap_or(work))?;
            std::os::unix::fs::symlink(built.workspace.path().join(name), link)?;
        }
        Ok(())
    }

    /// Returns a job that runs `line` with `sh`. Each `placeholder` in `line` is replaced by this
    /// program's command.
    pub fn job_in_shell(
        &self,
        line: &str,
        placeholder: &str,
        limits: &Limits,
        work: &Path,
    ) -> SandboxJob {
        let mut job = self.job(limits, &[], work);
        match &self.launch {
            // Inside a shell, the usual path to the current executable would refer to the shell
            // instead of minejudge. So use the resolved path.
            LaunchMethod::Builtin(_) => job.argv[0] = real_path(&own_binary()).into(),
            LaunchMethod::Shell(own) => job.argv[2] = with_case_arguments(own),
            LaunchMethod::Built(_) => {}
        }
        let words = job.argv.iter().map(|word| word.as_bytes());
        let command = shlex::bytes::try_join(words).unwrap_or_default();
        let pieces: Vec<&[u8]> = line.split(placeholder).map(str::as_bytes).collect();
        let line = OsString::from_vec(pieces.join(&command[..]));
        job.argv = vec!["/bin/sh".into(), "-c".into(), line];
        job
    }

    pub fn job(&self, limits: &Limits, arguments: &[String], work: &Path) -> SandboxJob {
        let mut job = SandboxJob {
            argv: Vec::new(),
            env: Vec::new(),
            ignores_metadata_changes: false,
            in_work_folder: !self.is_shell(),
            access: ReadAccessRules::default(),
            output_file: None,
            limits: ResourceLimits::of(limits),
        };
        job.limits.memory_bytes += self.allowance.0;
        if self.allowance > Bytes(0) {
            // A runtime enforces its own stack limit, and needs extra room to report an overflow.
            job.limits.stack_bytes += Bytes::mib(2).0;
        }
        match &self.launch {
            LaunchMethod::Builtin(words) => {
                job.argv.push(own_binary().into());
                job.argv.extend(words.map(Into::into));
            }
            LaunchMethod::Shell(line) => {
                let line = if arguments.is_empty() {
                    line.clone()
                } else {
                    with_case_arguments(line)
                };
                job.argv = vec!["/bin/sh".into(), "-c".into(), line, "sh".into()];
                let here = std::env::current_dir().unwrap_or_default();
                job.env.push(env_entry("MINEJUDGE_CWD", here));
            }
            LaunchMethod::Built(built) => {
                let (files, folder) = (&built.placeholders, built.workspace.path());
                job.argv = command_line(&built.toolchain, &built.run, files, folder, limits);
                job.env = environment(&built.toolchain, work, self.isolation);
                job.env.splice(0..0, built.env.iter().map(Into::into));
                job.access = built.access.clone();
            }
        }
        job.env.extend_from_slice(&self.variables);
        if let Some(library) = &self.preloaded {
            job.access.allow(library.workspace.path());
        }
        job.argv.extend(arguments.iter().map(Into::into));
        job
    }
}
