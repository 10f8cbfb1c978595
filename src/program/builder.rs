//! Holds what all builds share: the sandbox, the cache, the toolchains and the paths to keep secret.

use super::launch::{Built, Launch, Toolchain, with_own_names};
use super::memo::Memo;
use super::toolchain::{self, Executable};
use super::{BuildError, Cache, Program, Result, Role, Staged};
use crate::problem::{LanguageSettings, Problem, Source};
use crate::sandbox::{Access, Isolation, Sandbox};
use encoding_rs::Encoding;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Leaks are no fault in a contest, and looking for them needs ptrace.
const SANITIZER_OPTIONS: [&str; 2] = [
    "ASAN_OPTIONS=detect_leaks=0:quarantine_size_mb=32:print_legend=0:color=never",
    "UBSAN_OPTIONS=print_stacktrace=1:color=never",
];

#[derive(Clone, Copy)]
pub struct BuildOptions {
    pub isolation: Isolation,
    pub encoding: &'static Encoding,
    pub sanitize: bool,
}

pub struct Builder {
    pub cache: Cache,
    pub sandbox: Sandbox,
    pub options: BuildOptions,
    secrets: Access,
    executables: Memo<String, Result<Executable>>,
    builds: Memo<String, Result<PathBuf>>,
    pub(super) checked_compilers: Memo<String, Result<()>>,
    pub(super) headers: Memo<String, Option<PathBuf>>,
}

impl Builder {
    pub fn new(sandbox: Sandbox, cache: Cache, options: BuildOptions) -> Self {
        let mut secrets = Access::default();
        let own = [
            std::env::current_exe().ok(),
            std::env::home_dir(),
            Cache::usual_folder(),
        ];
        for path in own.into_iter().flatten().chain([std::env::temp_dir()]) {
            secrets.hide(&path);
        }
        Self {
            cache,
            sandbox,
            options,
            secrets,
            executables: Memo::new(),
            builds: Memo::new(),
            checked_compilers: Memo::new(),
            headers: Memo::new(),
        }
    }

    /// Keeps a path from every program, even where it lies inside a toolchain's folder.
    pub fn hide(&mut self, path: &Path) {
        self.secrets.hide(path);
    }

    /// Hides a problem, and its answers wherever their links lead.
    pub fn hide_problem(&mut self, problem: &Problem) {
        self.hide(&problem.root);
        self.hide(&problem.address);
        if self.options.isolation == Isolation::Trusted {
            return;
        }
        let root = problem.root.canonicalize().unwrap_or_default();
        let answers: Vec<PathBuf> = problem
            .cases
            .iter()
            .filter_map(|c| c.answer.canonicalize().ok())
            .collect();
        let elsewhere = answers.iter().filter(|answer| !answer.starts_with(&root));
        let folders: BTreeSet<&Path> = elsewhere.filter_map(|answer| answer.parent()).collect();
        folders.into_iter().for_each(|folder| self.hide(folder));
        let is_exposed = self.secrets.exposure();
        answers
            .iter()
            .filter(|answer| is_exposed(answer))
            .for_each(|answer| self.hide(answer));
    }

    pub(super) fn executable(&self, command: &str) -> Result<Executable> {
        self.executables.get(command.to_owned(), || {
            toolchain::find(&self.sandbox, command)
        })
    }

    pub(super) fn toolchain(
        &self,
        settings: &LanguageSettings,
        extra: &[&str],
    ) -> Result<Toolchain> {
        let lines = settings.compile.iter().chain(&settings.run);
        let commands = lines.filter_map(|line| line.0.first()).map(String::as_str);
        let mut toolchain = Toolchain::default();
        for command in commands
            .chain(extra.iter().copied())
            .filter(|command| !command.contains('{'))
        {
            let needed = toolchain::known(command).needs.iter().map(String::as_str);
            for command in needed.chain([command]).rev() {
                toolchain
                    .0
                    .insert(command.to_owned(), self.executable(command)?);
            }
        }
        Ok(toolchain)
    }

    /// The command that a language is known by, with its version.
    pub fn describe(&self, settings: &LanguageSettings) -> Result<String> {
        let toolchain = self.toolchain(settings, &[])?;
        let first = settings
            .compile
            .iter()
            .chain(&settings.run)
            .find_map(|line| toolchain.0.get(line.0.first()?));
        let describe = |tool: &Executable| {
            tool.version
                .lines()
                .next()
                .map_or(tool.path.display().to_string(), Into::into)
        };
        Ok(first.map(describe).unwrap_or_default())
    }

    pub(super) fn access(&self, staged: &Staged) -> Access {
        let mut access = self.secrets.clone();
        let toolchain = staged
            .toolchain
            .0
            .values()
            .flat_map(|executable| &executable.readable);
        toolchain.for_each(|path| access.allow(path));
        staged
            .settings
            .readable
            .iter()
            .flatten()
            .for_each(|path| access.allow(path.as_ref()));
        access
    }

    /// Equal programs are compiled once, however many ask for them.
    pub fn build(&self, staged: &Staged) -> Result<Program> {
        let folder = self
            .builds
            .get(staged.key.clone(), || self.compiled(staged));
        let folder = folder.map_err(|error| match error {
            BuildError::Rejected(message) => {
                let hints = staged
                    .compile_hints
                    .iter()
                    .map(|hint| format!("\nhint: {hint}"));
                BuildError::Rejected(
                    with_own_names(&message, &staged.names) + &hints.collect::<String>(),
                )
            }
            other => other,
        })?;
        if staged.lacks_main_class() {
            return Err(BuildError::Rejected("no class has a `main` method".into()));
        }
        let mut access = self.access(staged);
        access.allow(&folder);
        let mut env = staged.settings.env.clone().unwrap_or_default();
        env.extend(
            SANITIZER_OPTIONS
                .iter()
                .filter(|_| staged.sanitized)
                .map(|&entry| entry.to_owned()),
        );
        Ok(Program {
            language: staged.language.clone(),
            isolation: self.options.isolation,
            allowance: staged.settings.allowance.unwrap_or_default(),
            sanitized: staged.sanitized,
            fixed_input: staged.fixed_input.clone(),
            work_files: staged
                .work_files
                .iter()
                .map(|name| (name.clone(), staged.folder.join(name)))
                .collect(),
            launch: Launch::Built(Arc::new(Built {
                folder,
                run: staged.settings.run.clone().unwrap_or_default(),
                layout: staged.layout.clone(),
                toolchain: staged.toolchain.clone(),
                env,
                access,
                names: staged.names.clone(),
            })),
        })
    }

    /// Builds one of the problem's own programs, whose failure is never a contestant's.
    pub fn build_own(
        &self,
        what: &str,
        source: &Source,
        problem: &Problem,
        role: Role,
    ) -> Result<(Program, String)> {
        let built = self
            .stage(source, problem, role)
            .and_then(|staged| Ok((self.build(&staged)?, staged.key)));
        let path = source.path.display();
        built.map_err(|error| match error {
            BuildError::Interrupted => error,
            BuildError::Rejected(errors) => {
                BuildError::Failed(format!("the {what} {path} does not compile:\n{errors}"))
            }
            other => BuildError::Failed(format!("the {what} {path} cannot be used: {other}")),
        })
    }
}
