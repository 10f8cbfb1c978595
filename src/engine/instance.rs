//! The engine, and what its callers share: the workers, the sandbox and the caches.

use super::scheduler::{Caller, Priority, Scheduler};
use super::settled::SettledProblem;
use super::task::{Task, TaskCachePolicy};
use crate::cache::{DiskCache, MemoryCache};
use crate::judge::CaseJudge;
use crate::language::LanguageConfig;
use crate::model::{Bytes, Fault, Observer, ProgressEvent, SharedObserver};
use crate::mutex::lock;
use crate::program::{BuildContext, SharedBuildState};
use crate::sandbox::{CancelToken, Isolation, ReadAccessRules, Sandbox, SandboxRunner};
use std::path::Path;
use std::sync::{Arc, Mutex};
use tempfile::TempDir;

#[derive(Clone, Copy, Debug)]
pub struct EngineOptions {
    /// The number of workers. The default is one for each core.
    pub jobs: Option<u16>,
    pub isolation: Isolation,
    pub cache: CacheMode,
    pub cache_size: Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CacheMode {
    /// The user's cache directory is read and written.
    Shared,
    /// Existing cache entries are not used, and new builds and results replace them.
    Refresh,
    /// Equal programs still share a build, but nothing is kept after the engine ends.
    Off,
    /// Nothing is cached or shared, and every build runs the language's compile command with no
    /// shortcut.
    Plain,
}

impl CacheMode {
    /// Returns whether the user's cache directory is used.
    pub(super) fn is_persistent(self) -> bool {
        matches!(self, Self::Shared | Self::Refresh)
    }
}

/// A handle through which one caller uses the engine. Clones are cheap, and the scheduler treats
/// them as the same caller.
#[derive(Clone)]
pub struct Engine {
    pub(super) shared: Arc<SharedEngineState>,
    pub(super) caller: Caller,
    /// Whether programs are built with no cache and no shortcut. A task can ask for this even if the
    /// engine's options do not.
    pub(super) is_plain: bool,
    /// Cancels all of this caller's work.
    pub cancel: CancelToken,
    /// Receives this caller's progress and warnings.
    pub observer: SharedObserver,
}

pub(super) struct SharedEngineState {
    pub options: EngineOptions,
    pub scheduler: Arc<Scheduler>,
    pub builds: SharedBuildState,
    /// Replaces `builds` under `--plain`. Its cache is disabled.
    plain_builds: SharedBuildState,
    /// The paths that no program may read. Paths are added and never removed.
    pub secrets: Mutex<ReadAccessRules>,
    judges: MemoryCache<(u64, bool), Result<Arc<CaseJudge>, Fault>>,
    /// Declared last so that it is dropped last, since the other fields keep their files in the
    /// sandbox's directory.
    sandbox: Sandbox,
}

fn open_cache(
    options: EngineOptions,
    sandbox: &Sandbox,
    observer: Observer,
) -> Result<DiskCache, Fault> {
    if let Some(folder) = DiskCache::default_folder().filter(|_| options.cache.is_persistent()) {
        match DiskCache::open(&folder, options.cache_size) {
            Ok(cache) if options.cache == CacheMode::Refresh => return Ok(cache.refreshing()),
            Ok(cache) => return Ok(cache),
            Err(error) => {
                let warning = format!("nothing is cached: {}: {error}", folder.display());
                observer(ProgressEvent::Warning(&warning));
            }
        }
    }
    let temporary = sandbox.scratch().join("cache");
    Ok(DiskCache::open(&temporary, options.cache_size)?)
}

impl Engine {
    /// Starts an engine, and returns the handle for its first caller, which has normal priority.
    pub fn new(
        options: EngineOptions,
        cancel: CancelToken,
        observer: SharedObserver,
    ) -> Result<Self, Fault> {
        let temporary = std::env::temp_dir();
        let mut sandbox = Sandbox::new().map_err(|error| {
            let folder = temporary.display();
            Fault::Machine(format!(
                "cannot make a folder in {folder} (TMPDIR): {error}"
            ))
        })?;
        if let Some(account) = options.isolation.account() {
            sandbox.enable_run_as(account)?;
        }
        let scheduler = Scheduler::new(options.jobs.map_or(0, usize::from));
        let shared = SharedEngineState {
            options,
            scheduler: scheduler
                .map_err(|e| Fault::Machine(format!("cannot start a thread: {e}")))?,
            builds: SharedBuildState::new(open_cache(options, &sandbox, &*observer)?),
            plain_builds: SharedBuildState::new(DiskCache::disabled()),
            secrets: Mutex::default(),
            judges: MemoryCache::default(),
            sandbox,
        };
        let engine = Self {
            shared: Arc::new(shared),
            caller: Caller::new(Priority::Normal),
            is_plain: options.cache == CacheMode::Plain,
            cancel,
            observer,
        };
        let (binary, home) = (std::env::current_exe().ok(), std::env::home_dir());
        let own_paths = [binary, home, DiskCache::default_folder(), Some(temporary)];
        own_paths
            .iter()
            .flatten()
            .for_each(|path| engine.hide(path));
        tracing::info!(?options, workers = engine.workers(), "engine started");
        Ok(engine)
    }

    /// Returns a handle to the same engine for a new caller. The scheduler lets the callers take
    /// turns. Cancelling this caller also cancels the new caller, but cancelling the new caller
    /// does not affect this one.
    pub fn for_new_caller(&self, priority: Priority) -> Self {
        Self {
            caller: Caller::new(priority),
            cancel: self.cancel.child(),
            ..self.clone()
        }
    }

    pub fn workers(&self) -> usize {
        self.shared.scheduler.workers()
    }

    /// Blocks until the work of every caller has ended. The temporary files of that work have then
    /// been deleted.
    pub fn wait_until_idle(&self) {
        self.shared.scheduler.wait_until_idle();
    }

    /// Forbids programs to read `path`. This applies to every program that is built from now on,
    /// for any caller.
    pub fn hide(&self, path: &Path) {
        lock(&self.shared.secrets).hide(path);
    }

    /// Returns a private directory for temporary files, which is deleted when the engine ends.
    pub fn scratch(&self) -> &Path {
        self.shared.sandbox.scratch()
    }

    pub fn new_temp_dir(&self) -> std::io::Result<TempDir> {
        self.shared.sandbox.folder()
    }

    pub fn warn(&self, warning: &str) {
        (self.observer)(ProgressEvent::Warning(warning));
    }

    pub fn check_cancelled(&self) -> Result<(), Fault> {
        match self.cancel.is_cancelled() {
            true => Err(Fault::Cancelled),
            false => Ok(()),
        }
    }

    /// Fails if this machine cannot isolate programs in the way that the user asked for.
    pub fn require_isolation(&self) -> Result<(), Fault> {
        self.runner().lease(self.shared.options.isolation)?;
        Ok(())
    }

    /// Tries each of the sandbox's protections, for `doctor`.
    #[cfg(target_os = "linux")]
    pub fn probe_sandbox(&self) -> Result<Vec<crate::sandbox::probe::ProtectionCheck>, Fault> {
        Ok(crate::sandbox::probe::check_protections(self.runner())?)
    }

    /// Returns the version of a language's compiler or runtime on this machine.
    pub fn toolchain_version(&self, language: &LanguageConfig) -> Result<String, Fault> {
        self.builder().toolchain_version(language)
    }

    /// Returns whether the results of `task` are read from the cache and added to it.
    pub(super) fn caches_results(&self, task: &Task) -> bool {
        task.reuse == TaskCachePolicy::BuildsAndResults && self.shared.options.cache.is_persistent()
    }

    pub(super) fn runner(&self) -> SandboxRunner<'_> {
        let (sandbox, cancel) = (&self.shared.sandbox, &self.cancel);
        SandboxRunner { sandbox, cancel }
    }

    pub(super) fn builder(&self) -> BuildContext<'_> {
        BuildContext {
            runner: self.runner(),
            isolation: self.shared.options.isolation,
            state: match self.is_plain {
                true => &self.shared.plain_builds,
                false => &self.shared.builds,
            },
            secrets: &self.shared.secrets,
        }
    }

    /// Returns the problem's `CaseJudge`. Its checkers are built only once, and all tasks of the
    /// problem share them.
    pub(super) fn judge_of(&self, problem: &SettledProblem) -> Result<Arc<CaseJudge>, Fault> {
        let is_final = |known: &Result<_, Fault>| matches!(known, Ok(_) | Err(Fault::Problem(_)));
        let build = || CaseJudge::new(self.builder(), &problem.spec, &problem.limits).map(Arc::new);
        self.shared
            .judges
            .get((problem.serial, self.is_plain), is_final, build)
    }

    /// Fails if one of the problem's checkers, its interactor or its grader cannot be built.
    pub fn require_checkers(&self, problem: &SettledProblem) -> Result<(), Fault> {
        self.judge_of(problem).map(drop)
    }
}
