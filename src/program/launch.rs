//! A program that is ready to run, and the job that runs it.

use super::command::{command_line, environment};
use super::elf;
use super::plan::{FixedInput, OwnNames, Placeholders};
use super::toolchain::Toolchain;
use crate::files::create_in;
use crate::model::{Bytes, Limits, Seconds};
use crate::problem::{CommandLine, Language};
use crate::reference::Builtin;
use crate::sandbox::{Access, Bounds, Isolation, Job};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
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
    pub(super) launch: Launch,
}

#[derive(Clone, Debug)]
pub(super) enum Launch {
    Builtin(Builtin),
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
    pub toolchain: Arc<Toolchain>,
    pub env: Vec<String>,
    pub access: Access,
    pub names: OwnNames,
}

impl Program {
    fn trusted(language: Language, allowance: Bytes, launch: Launch) -> Self {
        Self {
            language,
            isolation: Isolation::Trusted,
            allowance,
            sanitized: false,
            fixed_input: None,
            launch,
        }
    }

    pub fn builtin(builtin: Builtin) -> Self {
        Self::trusted(Language::Binary, Bytes(0), Launch::Builtin(builtin))
    }

    pub fn shell(line: &OsStr, language: Language, allowance: Bytes) -> Self {
        Self::trusted(language, allowance, Launch::Shell(line.to_owned()))
    }

    pub fn is_shell(&self) -> bool {
        matches!(self.launch, Launch::Shell(_))
    }

    /// The sanitizers cost time and memory that are not the program's doing.
    pub fn adjusted(&self, limits: Limits) -> Limits {
        if !self.sanitized {
            return limits;
        }
        Limits {
            time: Seconds(limits.time.0 * 5),
            memory: Bytes(limits.memory.0 * 4) + Bytes::mib(256),
            stack: Bytes(limits.stack.0 * 8)
                .min(Bytes::mib(2048))
                .max(limits.stack),
            output: limits.output,
        }
    }

    /// The author's names of its source files.
    pub fn source_names(&self) -> Vec<String> {
        let Launch::Built(built) = &self.launch else {
            return Vec::new();
        };
        built
            .placeholders
            .sources
            .iter()
            .map(|name| built.names.restore(name))
            .collect()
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

    /// Copies what the problem adds to every solution, as its format promises.
    pub fn place_work_files(&self, work: &Path) -> io::Result<()> {
        let Launch::Built(built) = &self.launch else {
            return Ok(());
        };
        for (name, staged) in &built.work_files {
            let mut file = File::open(built.workspace.path().join(staged))?;
            io::copy(&mut file, &mut create_in(work, name)?)?;
        }
        Ok(())
    }

    pub fn job(&self, limits: &Limits, arguments: &[String], work: &Path) -> Job {
        let mut job = Job {
            argv: Vec::new(),
            env: Vec::new(),
            in_work_folder: !self.is_shell(),
            access: Access::default(),
            output_file: None,
            bounds: Bounds::of(limits),
        };
        job.bounds.memory_bytes += self.allowance.0;
        if self.allowance > Bytes(0) {
            // A runtime counts its own stack, and needs room below it to report an overflow.
            job.bounds.stack_bytes += Bytes::mib(2).0;
        }
        match &self.launch {
            Launch::Builtin(builtin) => {
                job.argv = ["/proc/self/exe", "solve", builtin.name()]
                    .map(Into::into)
                    .into()
            }
            Launch::Shell(line) => {
                job.argv = vec!["/bin/sh".into(), "-c".into(), line.clone(), "sh".into()];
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
        job.argv.extend(arguments.iter().map(Into::into));
        job
    }
}
