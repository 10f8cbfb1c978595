//! Holds the state that all builds share, and decides what each build may read.

use super::external_files::{ExternalFilesDigest, external_paths};
use super::jvm_pool::JvmPool;
use super::plan::{BuildPlan, ScriptKind};
use super::resolve::named_compilers;
use super::toolchain::{self, InstalledTool, Toolchain};
use crate::cache::{DiskCache, MemoryCache};
use crate::files::Digest;
use crate::language::LanguageConfig;
use crate::model::{Fault, FaultSource};
use crate::mutex::lock;
use crate::problem::ProgramRole;
use crate::sandbox::{Isolation, ReadAccessRules, SandboxRunner, UnixUser};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use tempfile::TempDir;

/// The caches and JVM processes that builds share across judging tasks. Each of them has a size
/// limit.
pub struct SharedBuildState {
    pub cache: DiskCache,
    executables: MemoryCache<(String, Option<UnixUser>), Result<InstalledTool, Fault>>,
    snapshots: MemoryCache<Vec<PathBuf>, ExternalFilesDigest>,
    pub(super) builds: MemoryCache<Digest, ()>,
    pub(super) headers: MemoryCache<Digest, Option<Arc<TempDir>>>,
    pub(super) jvms: JvmPool,
}

impl SharedBuildState {
    pub fn new(cache: DiskCache) -> Self {
        Self {
            cache,
            executables: MemoryCache::default(),
            snapshots: MemoryCache::default(),
            builds: MemoryCache::default(),
            headers: MemoryCache::default(),
            jvms: JvmPool::default(),
        }
    }
}

/// The sandbox and the shared state that a build uses.
#[derive(Clone, Copy)]
pub struct BuildContext<'a> {
    pub runner: SandboxRunner<'a>,
    pub isolation: Isolation,
    pub state: &'a SharedBuildState,
    /// The paths that stay unreadable even inside a toolchain's directory.
    pub secrets: &'a Mutex<ReadAccessRules>,
}

impl BuildContext<'_> {
    /// Adjusts the isolation for a program with this role. The problem's own programs can read the
    /// answers, so they never run under the user account that runs contestants' programs.
    pub(super) fn for_role(mut self, role: ProgramRole) -> Self {
        if self.isolation.account().is_some() && role != ProgramRole::Contestant {
            self.isolation = Isolation::Trusted;
        }
        self
    }

    /// Finds the executable for a command. A cached result is validated on each use, because a
    /// toolchain may be installed or upgraded while the engine runs.
    pub(super) fn executable(&self, command: &str) -> Result<InstalledTool, Fault> {
        let holds =
            |known: &Result<InstalledTool, _>| known.as_ref().is_ok_and(InstalledTool::is_current);
        let user = self.isolation.account();
        let find = || toolchain::find(self.runner, &self.state.cache, command, user);
        let is_transient = |found: &Result<_, Fault>| {
            matches!(found, Err(Fault::Machine(_))).then_some(FaultSource::Machine)
        };
        let find = || self.runner.retry_transient(find, is_transient);
        let found = &self.state.executables;
        found.get((command.to_owned(), user), holds, find)
    }

    fn toolchain(&self, config: &LanguageConfig, extra: &[&str]) -> Result<Toolchain, Fault> {
        let lines = config.compile.iter().chain(&config.run);
        let commands = lines.filter_map(|line| line.0.first()).map(String::as_str);
        let commands = commands.chain(extra.iter().copied());
        let mut toolchain = Toolchain::default();
        for command in commands.filter(|command| !command.contains('{')) {
            let needed = toolchain::tool_info(command)
                .needs
                .iter()
                .map(String::as_str);
            for command in needed.chain([command]).rev() {
                let executable = self.executable(command)?;
                toolchain.0.insert(command.to_owned(), executable);
            }
        }
        Ok(toolchain)
    }

    pub(super) fn toolchain_for(&self, plan: &BuildPlan) -> Result<Toolchain, Fault> {
        let is_installed = |tool: &&str| self.executable(tool).is_ok();
        let extra: Vec<&str> = match &plan.script {
            None => Vec::new(),
            // An untrusted script must not choose which paths the sandbox allows. So the
            // interpreter in its `#!` line is added only if it is a known tool.
            Some(ScriptKind::Interpreter(line)) => {
                Vec::from_iter(toolchain::interpreter(line, self.isolation)?)
            }
            // A Makefile may name a compiler that it uses only on another system.
            Some(ScriptKind::Make(tools)) => {
                let named = named_compilers(plan).into_iter().filter(is_installed);
                named.chain(tools.iter().map(String::as_str)).collect()
            }
            Some(ScriptKind::BuildAndRun) => {
                Vec::from_iter(["python3", "gcc", "g++"].into_iter().filter(is_installed))
            }
        };
        self.toolchain(&plan.config, &extra)
    }

    /// Returns the version of a language's compiler or interpreter, or its path if it has no
    /// version.
    pub fn toolchain_version(&self, config: &LanguageConfig) -> Result<String, Fault> {
        let toolchain = self.toolchain(config, &[])?;
        let mut lines = config.compile.iter().chain(&config.run);
        let first = lines.find_map(|line| toolchain.0.get(line.0.first()?));
        let describe = |tool: &InstalledTool| {
            let version = tool.version.lines().next();
            version.map_or(tool.path.display().to_string(), Into::into)
        };
        Ok(first.map(describe).unwrap_or_default())
    }

    /// Returns a digest that changes when any external file changes. External files are those under
    /// the paths in a language's settings.
    pub(super) fn external_files_key(&self, config: &LanguageConfig) -> Option<Digest> {
        let paths = Some(external_paths(config)).filter(|paths| !paths.is_empty())?;
        let snapshots = &self.state.snapshots;
        let snapshot = snapshots.get(paths.clone(), ExternalFilesDigest::is_recent, || {
            ExternalFilesDigest::of(&paths)
        });
        Some(snapshot.key)
    }

    pub(super) fn access(&self, config: &LanguageConfig, toolchain: &Toolchain) -> ReadAccessRules {
        let mut access = lock(self.secrets).clone();
        for path in toolchain.0.values().flat_map(|tool| &tool.readable) {
            access.allow(path);
        }
        for path in config.readable.iter().flatten() {
            access.allow(path.as_ref());
        }
        access
    }
}
