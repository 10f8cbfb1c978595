//! The engine and what it owns: the workers, the sandbox and the caches.

use super::settled::SettledProblem;
use super::task::Submission;
use crate::cache::{Cache, Memo};
use crate::judge::Judge;
use crate::language::LanguageConfig;
use crate::model::{Bytes, Fault, Observer, ProgressEvent};
use crate::mutex::lock;
use crate::problem::JuryRole;
use crate::program::{Build, BuildState, Builder, Compiled, Program};
use crate::sandbox::{CancelToken, FileAccess, Isolation, Runner, Sandbox};
use rayon::iter::{ParallelBridge, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Arc, Mutex};

#[derive(Clone, Copy, Debug)]
pub struct EngineOptions {
    /// By default, one for each core.
    pub jobs: Option<u16>,
    pub isolation: Isolation,
    pub cache: CacheUse,
    pub cache_size: Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CacheUse {
    Shared,
    /// Nothing that was stored earlier is used, and what is judged replaces it.
    Refresh,
    /// Equal programs still share a build, but nothing outlasts the engine.
    Off,
}

pub struct Engine {
    pub(super) options: EngineOptions,
    pub(super) workers: ThreadPool,
    judges: Memo<u64, Result<Arc<Judge>, Fault>>,
    pub(super) builds: BuildState,
    /// What is hidden whatever the problem.
    pub(super) secrets: FileAccess,
    /// Declared last, since its folder holds the files of all the others.
    sandbox: Sandbox,
}

fn open_cache(
    options: EngineOptions,
    sandbox: &Sandbox,
    observer: Observer,
) -> Result<Cache, Fault> {
    if let (CacheUse::Shared | CacheUse::Refresh, Some(folder)) =
        (options.cache, Cache::usual_folder())
    {
        match Cache::open(&folder, options.cache_size) {
            Ok(cache) if options.cache == CacheUse::Refresh => return Ok(cache.refreshing()),
            Ok(cache) => return Ok(cache),
            Err(error) => {
                let what = format!("nothing is cached: {}: {error}", folder.display());
                observer(ProgressEvent::Warning(&what));
            }
        }
    }
    Ok(Cache::open(
        &sandbox.scratch().join("cache"),
        options.cache_size,
    )?)
}

impl Engine {
    pub fn new(options: EngineOptions, observer: Observer) -> Result<Self, Fault> {
        let temporary = std::env::temp_dir();
        let mut sandbox = Sandbox::new().map_err(|error| {
            let folder = temporary.display();
            Fault::Machine(format!(
                "cannot make a folder in {folder} (TMPDIR): {error}"
            ))
        })?;
        if let Some(account) = options.isolation.account() {
            sandbox.admit(account)?;
        }
        let workers = ThreadPoolBuilder::new().num_threads(options.jobs.map_or(0, usize::from));
        let workers = workers.build();
        let mut secrets = FileAccess::default();
        let own = [
            std::env::current_exe().ok(),
            std::env::home_dir(),
            Cache::usual_folder(),
        ];
        for path in own.into_iter().flatten().chain([temporary]) {
            secrets.hide(&path);
        }
        Ok(Self {
            options,
            workers: workers.map_err(|e| Fault::Machine(format!("cannot start a thread: {e}")))?,
            judges: Memo::default(),
            builds: BuildState::new(open_cache(options, &sandbox, observer)?),
            secrets,
            sandbox,
        })
    }

    #[cfg(feature = "queue")]
    pub fn jobs(&self) -> usize {
        self.workers.current_num_threads()
    }

    pub fn runner<'a>(&'a self, cancel: &'a CancelToken) -> Runner<'a> {
        let sandbox = &self.sandbox;
        Runner { sandbox, cancel }
    }

    /// Fails closed, once and before any work, where programs cannot be isolated as asked.
    pub fn require_isolation(&self, cancel: &CancelToken) -> Result<(), Fault> {
        self.runner(cancel).lease(self.options.isolation)?;
        Ok(())
    }

    pub fn builder<'a>(
        &'a self,
        problem: &'a SettledProblem,
        cancel: &'a CancelToken,
    ) -> Builder<'a> {
        self.builder_hiding(&problem.secrets, cancel)
    }

    /// The version of a language's toolchain on this machine.
    pub fn describe(&self, row: &LanguageConfig, cancel: &CancelToken) -> Result<String, Fault> {
        self.builder_hiding(&self.secrets, cancel).describe(row)
    }

    fn builder_hiding<'a>(
        &'a self,
        secrets: &'a FileAccess,
        cancel: &'a CancelToken,
    ) -> Builder<'a> {
        Builder {
            runner: self.runner(cancel),
            isolation: self.options.isolation,
            state: &self.builds,
            secrets,
        }
    }

    /// The problem's checkers are built once for all its tasks.
    pub fn judge_of(
        &self,
        problem: &SettledProblem,
        cancel: &CancelToken,
    ) -> Result<Arc<Judge>, Fault> {
        let lasts = |known: &Result<_, Fault>| matches!(known, Ok(_) | Err(Fault::Problem(_)));
        self.judges.get(problem.serial, lasts, || {
            let builder = self.builder(problem, cancel);
            Judge::new(builder, &problem.spec, &problem.limits).map(Arc::new)
        })
    }

    /// For the commands that make their cases as they go, and so have no task to give.
    pub fn build(
        &self,
        submission: &Submission,
        problem: &SettledProblem,
        cancel: &CancelToken,
    ) -> Result<Compiled<Program>, Fault> {
        let builder = self.builder(problem, cancel);
        Ok(match submission {
            Submission::Builtin(builtin) => {
                Ok(Program::builtin(builtin.name(), JuryRole::Reference))
            }
            Submission::Command { line, language } => {
                let row = problem.spec.languages.row(language);
                let allowance = row.and_then(|row| row.allowance).unwrap_or_default();
                Ok(Program::shell(line, language.clone(), allowance))
            }
            Submission::Sources(sources) => match Build::new(builder, sources, &problem.spec)? {
                Ok(build) => build.run(builder)?.map(|(program, _)| program),
                Err(error) => Err(error),
            },
        })
    }

    /// Has the workers take steps until one says that no more are wanted. It is not generic, since
    /// rayon would be compiled again for each caller.
    fn repeat(&self, step: &(dyn Fn() -> Option<()> + Sync)) {
        let turns = std::iter::repeat(()).par_bridge();
        self.workers.install(|| turns.try_for_each(|()| step()));
    }

    /// Like a parallel `map`, but items start in order, so that the first ones finish first.
    pub fn map<I, T: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        work: impl Fn(I) -> T + Sync,
    ) -> Vec<T> {
        let (items, results) = (Mutex::new(items.fuse().enumerate()), Mutex::new(Vec::new()));
        self.repeat(&|| {
            let (at, item) = lock(&items).next()?;
            let result = work(item);
            let mut results = lock(&results);
            while results.len() <= at {
                results.push(None);
            }
            results[at] = Some(result);
            Some(())
        });
        let results = std::mem::take(&mut *lock(&results));
        results.into_iter().flatten().collect()
    }

    /// The result of the earliest item that has one, whatever the number of workers.
    pub fn find_first<I, T: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        work: impl Fn(I) -> Option<T> + Sync,
    ) -> Option<T> {
        let (items, found) = (Mutex::new(items.fuse().enumerate()), Mutex::new(Vec::new()));
        // Every earlier item has been taken by then, and is worked on to its end.
        self.repeat(&|| {
            let (at, item) = lock(&items).next()?;
            let Some(result) = work(item) else {
                return Some(());
            };
            lock(&found).push((at, result));
            None
        });
        let first = lock(&found).drain(..).min_by_key(|&(at, _)| at);
        first.map(|(_, result)| result)
    }
}
