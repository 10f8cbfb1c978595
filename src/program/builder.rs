//! What all builds share, and what each of them may read.

use super::jvms::Jvms;
use super::outside::{Survey, named_paths};
use super::plan::{BuildPlan, Script};
use super::toolchain::{self, Executable, Toolchain};
use crate::cache::{Cache, Memo};
use crate::files::Digest;
use crate::language::LanguageConfig;
use crate::model::{Fault, FaultSource};
use crate::mutex::lock;
use crate::problem::ProgramRole;
use crate::sandbox::{FileAccess, Isolation, Runner, UserAccount};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use tempfile::TempDir;

/// What lasts from one task to the next. Every part is bounded.
pub struct BuildState {
    pub cache: Cache,
    executables: Memo<(String, Option<UserAccount>), Result<Executable, Fault>>,
    surveys: Memo<Vec<PathBuf>, Survey>,
    pub(super) builds: Memo<Digest, ()>,
    pub(super) headers: Memo<Digest, Option<Arc<TempDir>>>,
    pub(super) jvms: Jvms,
}

impl BuildState {
    pub fn new(cache: Cache) -> Self {
        Self {
            cache,
            executables: Memo::default(),
            surveys: Memo::default(),
            builds: Memo::default(),
            headers: Memo::default(),
            jvms: Jvms::default(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Builder<'a> {
    pub runner: Runner<'a>,
    pub isolation: Isolation,
    pub state: &'a BuildState,
    /// What stays closed even inside a toolchain's folder.
    pub secrets: &'a Mutex<FileAccess>,
}

impl Builder<'_> {
    /// The problem's own programs see the answers, so they never run as the contestants' user.
    pub(super) fn for_role(mut self, role: ProgramRole) -> Self {
        if self.isolation.account().is_some() && role != ProgramRole::Contestant {
            self.isolation = Isolation::Trusted;
        }
        self
    }

    /// A toolchain may be installed or upgraded while the engine runs.
    fn executable(&self, command: &str) -> Result<Executable, Fault> {
        let holds =
            |known: &Result<Executable, _>| known.as_ref().is_ok_and(Executable::is_current);
        let user = self.isolation.account();
        let find = || toolchain::find(self.runner, &self.state.cache, command, user);
        let is_transient = |found: &Result<_, Fault>| {
            matches!(found, Err(Fault::Machine(_))).then_some(FaultSource::Machine)
        };
        let find = || self.runner.retry_transient(find, is_transient);
        self.state
            .executables
            .get((command.to_owned(), user), holds, find)
    }

    fn toolchain(&self, row: &LanguageConfig, extra: &[&str]) -> Result<Toolchain, Fault> {
        let lines = row.compile.iter().chain(&row.run);
        let commands = lines.filter_map(|line| line.0.first()).map(String::as_str);
        let commands = commands.chain(extra.iter().copied());
        let mut toolchain = Toolchain::default();
        for command in commands.filter(|command| !command.contains('{')) {
            let needed = toolchain::known(command).needs.iter().map(String::as_str);
            for command in needed.chain([command]).rev() {
                let executable = self.executable(command)?;
                toolchain.0.insert(command.to_owned(), executable);
            }
        }
        Ok(toolchain)
    }

    pub(super) fn toolchain_for(&self, plan: &BuildPlan) -> Result<Toolchain, Fault> {
        let extra: Vec<&str> = match &plan.script {
            None => Vec::new(),
            // A stranger's script must not choose what the sandbox opens, so only known tools count.
            Some(Script::Interpreter(line)) => {
                Vec::from_iter(toolchain::interpreter(line, self.isolation)?)
            }
            Some(Script::Make(tools)) => tools.iter().map(String::as_str).collect(),
            Some(Script::BuildAndRun) => {
                let promised = ["python3", "gcc", "g++"].into_iter();
                promised
                    .filter(|tool| self.executable(tool).is_ok())
                    .collect()
            }
        };
        self.toolchain(&plan.row, &extra)
    }

    /// The command that a language is known by, with its version.
    pub fn describe(&self, row: &LanguageConfig) -> Result<String, Fault> {
        let toolchain = self.toolchain(row, &[])?;
        let mut lines = row.compile.iter().chain(&row.run);
        let first = lines.find_map(|line| toolchain.0.get(line.0.first()?));
        let describe = |tool: &Executable| {
            let version = tool.version.lines().next();
            version.map_or(tool.path.display().to_string(), Into::into)
        };
        Ok(first.map(describe).unwrap_or_default())
    }

    /// The state of the outside files that a language's settings name.
    pub(super) fn outside_key(&self, row: &LanguageConfig) -> Option<Digest> {
        let paths = Some(named_paths(row)).filter(|paths| !paths.is_empty())?;
        let survey = || Survey::of(&paths);
        Some(
            self.state
                .surveys
                .get(paths.clone(), Survey::is_recent, survey)
                .key,
        )
    }

    pub(super) fn access(&self, row: &LanguageConfig, toolchain: &Toolchain) -> FileAccess {
        let mut access = lock(self.secrets).clone();
        for path in toolchain.0.values().flat_map(|tool| &tool.readable) {
            access.allow(path);
        }
        for path in row.readable.iter().flatten() {
            access.allow(path.as_ref());
        }
        access
    }
}
