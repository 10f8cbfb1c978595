//! A program that is ready to run, and the job that runs it.

use super::command::{command_line, environment};
use super::elf;
use super::missing::Inventory;
use super::obstacles::Obstacles;
use super::plan::{FixedInput, OwnNames, Placeholders};
use super::toolchain::Toolchain;
use crate::files::{create_in, real_path};
use crate::language::{CommandLine, Language};
use crate::model::{Bytes, Limits, SourceLocation, SourceText};
use crate::problem::JuryRole;
use crate::sandbox::{FileAccess, Isolation, Job, ResourceLimits, own_binary};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;
use std::sync::Arc;
use tempfile::TempDir;

#[derive(Clone, Debug)]
pub struct Program {
    pub language: Language,
    pub isolation: Isolation,
    /// Memory that its runtime may use beyond the limit.
    pub allowance: Bytes,
    pub sanitized: bool,
    pub fixed_input: Option<FixedInput>,
    pub void_main: Option<SourceLocation>,
    /// The author's own, by the author's names.
    pub sources: Vec<SourceText>,
    pub(super) inventory: Option<Arc<Inventory>>,
    pub(super) launch: Launch,
    /// The compiler's, where the user's flags ask for them.
    pub warnings: Option<String>,
    pub(super) obstacles: Option<Arc<Obstacles>>,
    /// `NAME=value` entries that it gets beside its language's.
    pub(super) variables: Vec<OsString>,
    /// The build of a library that is loaded ahead of it.
    pub(super) preloaded: Option<Arc<Built>>,
}

#[derive(Clone, Debug)]
pub(super) enum Launch {
    /// minejudge itself, with the arguments that start one of its built-in programs.
    Builtin([&'static str; 3]),
    /// The user's own command line.
    Shell(OsString),
    Built(Arc<Built>),
}

#[derive(Debug)]
pub(super) struct Built {
    pub workspace: TempDir,
    pub run: CommandLine,
    pub placeholders: Placeholders,
    pub work_files: Vec<(String, String)>,
    /// What a project's own build made.
    pub made: Vec<String>,
    pub toolchain: Arc<Toolchain>,
    pub env: Vec<String>,
    pub access: FileAccess,
    pub names: OwnNames,
}

/// The user's line gets a case's arguments at its end, unless it takes them itself.
fn passing_arguments(line: &OsStr) -> OsString {
    let bytes = line.as_bytes().trim_ascii_end();
    let takes_them =
        (bytes.windows(2)).any(|pair| pair[0] == b'$' && b"@*123456789".contains(&pair[1]));
    let end: &[u8] = if takes_them { b"" } else { b" \"$@\"" };
    OsString::from_vec([bytes, end].concat())
}

impl Program {
    fn trusted(language: Language, allowance: Bytes, launch: Launch) -> Self {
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
            warnings: None,
            obstacles: None,
            variables: Vec::new(),
            preloaded: None,
        }
    }

    /// Returns the program that does `role` for the built-in problem called `name`.
    pub fn builtin(name: &'static str, role: JuryRole) -> Self {
        let launch = Launch::Builtin([crate::reference::COMMAND, name, role.name()]);
        Self::trusted(Language::Binary, Bytes(0), launch)
    }

    pub fn shell(line: &OsStr, language: Language, allowance: Bytes) -> Self {
        Self::trusted(language, allowance, Launch::Shell(line.to_owned()))
    }

    pub fn is_shell(&self) -> bool {
        matches!(self.launch, Launch::Shell(_))
    }

    pub(super) fn with_variable(&self, entry: OsString) -> Self {
        let mut program = self.clone();
        program.variables.push(entry);
        program
    }

    pub(super) fn preloading(&self, library: Self) -> Option<Self> {
        let Launch::Built(built) = library.launch else {
            return None;
        };
        let path = built.workspace.path().join(&built.placeholders.binary);
        let entry = [OsStr::new("LD_PRELOAD="), path.as_ref()]
            .into_iter()
            .collect();
        Some(Self {
            preloaded: Some(built),
            ..self.with_variable(entry)
        })
    }

    pub fn adjusted(&self, limits: Limits) -> Limits {
        match self.sanitized {
            true => limits.under_sanitizers(),
            false => limits,
        }
    }

    /// What the problem's driver lacked in it, if that is why it crashed with these words.
    pub fn missing_part(&self, stderr: &str) -> Option<String> {
        self.inventory.as_ref()?.explain(stderr)
    }

    /// What the sandbox kept from it, as far as these words and its source show.
    pub fn closed_paths(&self, stderr: &str) -> Vec<String> {
        match (&self.obstacles, &self.launch, self.isolation) {
            (Some(obstacles), Launch::Built(built), Isolation::Isolated) => {
                obstacles.of_run(stderr, &built.access)
            }
            _ => Vec::new(),
        }
    }

    /// What stands for it in a command line that is shown.
    pub fn shown_name(&self) -> String {
        match &self.launch {
            Launch::Built(built) if !built.made.is_empty() => {
                built.run.0.join(" ").replace("{dir}", ".")
            }
            _ => "program".into(),
        }
    }

    /// What it printed, with the paths of the staged copy replaced by the author's names.
    pub fn in_own_terms(&self, text: &str) -> String {
        let Launch::Built(built) = &self.launch else {
            return text.to_owned();
        };
        built
            .names
            .restore(text)
            .replace(&format!("{}/", built.workspace.path().display()), "")
    }

    /// The memory that a compiled program's globals and code take as soon as it is loaded.
    pub fn static_size(&self) -> Option<Bytes> {
        let Launch::Built(built) = &self.launch else {
            return None;
        };
        let names = [&built.placeholders.binary, &built.placeholders.entry];
        names
            .iter()
            .find_map(|name| elf::loaded_size(&built.workspace.path().join(name)))
    }

    /// Adds what the problem provides, or a project's files, to those of the case.
    /// What the program is to write must not be there before it runs.
    pub fn place_work_files(
        &self,
        work: &Path,
        is_output: impl Fn(&str) -> bool,
    ) -> io::Result<()> {
        let Launch::Built(built) = &self.launch else {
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

    /// The job for a line of `sh`, in which `placeholder` stands for this program's command.
    pub fn job_in_shell(&self, line: &str, placeholder: &str, limits: &Limits, work: &Path) -> Job {
        let mut job = self.job(limits, &[], work);
        match &self.launch {
            // There it would be the shell.
            Launch::Builtin(_) => job.argv[0] = real_path(&own_binary()).into(),
            Launch::Shell(own) => job.argv[2] = passing_arguments(own),
            Launch::Built(_) => {}
        }
        let words = job.argv.iter().map(|word| word.as_bytes());
        let command = shlex::bytes::try_join(words).unwrap_or_default();
        let pieces: Vec<&[u8]> = line.split(placeholder).map(str::as_bytes).collect();
        job.argv = vec![
            "/bin/sh".into(),
            "-c".into(),
            OsString::from_vec(pieces.join(&command[..])),
        ];
        job
    }

    pub fn job(&self, limits: &Limits, arguments: &[String], work: &Path) -> Job {
        let mut job = Job {
            argv: Vec::new(),
            env: Vec::new(),
            in_work_folder: !self.is_shell(),
            access: FileAccess::default(),
            output_file: None,
            bounds: ResourceLimits::of(limits),
        };
        job.bounds.memory_bytes += self.allowance.0;
        if self.allowance > Bytes(0) {
            // A runtime counts its own stack, and needs room below it to report an overflow.
            job.bounds.stack_bytes += Bytes::mib(2).0;
        }
        match &self.launch {
            Launch::Builtin(words) => {
                job.argv.push(own_binary().into());
                job.argv.extend(words.map(Into::into));
            }
            Launch::Shell(line) => {
                let line = if arguments.is_empty() {
                    line.clone()
                } else {
                    passing_arguments(line)
                };
                job.argv = vec!["/bin/sh".into(), "-c".into(), line, "sh".into()];
                let here = std::env::current_dir().unwrap_or_default();
                job.env.push(
                    [OsStr::new("MINEJUDGE_CWD="), here.as_ref()]
                        .into_iter()
                        .collect(),
                );
            }
            Launch::Built(built) => {
                job.argv = command_line(
                    &built.toolchain,
                    &built.run,
                    &built.placeholders,
                    built.workspace.path(),
                    limits,
                );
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
