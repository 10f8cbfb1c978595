//! Starts the engine for a command, and loads and prepares that command's problems.

use super::error::{Error, Result};
use super::run_as;
use super::settings::CommandSettings;
use crate::engine::{
    CacheMode, DiagnosisLevel, Engine, PreparedProgram, Priority, SettledProblem, Task,
    TaskCachePolicy, TaskResult,
};
use crate::import::{self, ProblemQuery};
use crate::judge::{AddressSpaceUse, low_ulimits};
use crate::language::Language;
use crate::model::{CaseResult, SharedObserver, Warning, join_list};
use crate::problem::{Case, CasePatterns, Problem, RequiredTestData};
use crate::queue::Queue;
use crate::sandbox::CancelToken;
use std::path::{Path, PathBuf};

/// The problems and cases that the user names.
pub struct ProblemSelection {
    pub paths: Vec<PathBuf>,
    /// A source file. If `paths` is empty, cases are searched for in this file's folder.
    pub source: Option<PathBuf>,
    pub cases: Vec<String>,
}

/// One command's settings, with the engine that runs its programs.
pub struct Session {
    pub settings: CommandSettings,
    pub engine: Engine,
    pub queue: Option<Queue>,
    /// False if another session has started the engine, and other callers may still be using it.
    owns_engine: bool,
}

impl Drop for Session {
    /// Waits for cancelled tasks to end, so that no temporary file outlives the command.
    fn drop(&mut self) {
        if self.owns_engine {
            self.engine.wait_until_idle();
        }
    }
}

impl Session {
    pub fn start(
        settings: CommandSettings,
        cancel: CancelToken,
        observer: SharedObserver,
    ) -> Result<Self> {
        Ok(Self {
            queue: settings
                .queue
                .as_ref()
                .map(|options| Queue::connect(options, ""))
                .transpose()?,
            engine: Engine::new(settings.engine, cancel, observer)?,
            settings,
            owns_engine: true,
        })
    }

    /// Returns a session for a new caller of the same engine. If there is a queue, the new session
    /// gets a connection of its own, which `purpose` tells apart from the others.
    pub fn for_new_caller(&self, priority: Priority, purpose: &str) -> Result<Self> {
        Ok(Self {
            queue: self
                .settings
                .queue
                .as_ref()
                .map(|options| Queue::connect(options, purpose))
                .transpose()?,
            engine: self.engine.for_new_caller(priority),
            settings: self.settings.clone(),
            owns_engine: false,
        })
    }

    pub fn load(&self, target: &ProblemSelection, need: RequiredTestData) -> Result<Vec<Problem>> {
        let patterns = (!target.cases.is_empty()).then(|| CasePatterns::new(&target.cases));
        let patterns = patterns.transpose();
        let patterns = patterns.map_err(|what| Error::Usage(format!("--case: {what}")))?;
        let problems = import::find(&ProblemQuery {
            paths: &target.paths,
            source: target.source.as_deref(),
            cases: patterns.as_ref(),
            overrides: &self.settings.overrides,
            need,
            scratch: self.engine.scratch(),
            discover: &|problem| self.engine.discover_tests(problem),
        })?;
        let mut registries = problems.iter().map(|problem| &problem.spec.languages);
        if let Some(language) = &self.settings.language
            && let Some(lacking) = registries.find(|known| !known.is_known(language))
        {
            let known = join_list(lacking.names());
            let what = format!("--language: `{language}` is not one of {known}");
            return Err(Error::Usage(what));
        }
        Ok(problems)
    }

    /// Prepares each problem for judging, and then prints the problems' warnings. They are printed
    /// last because the preparation can add warnings.
    pub fn settle(
        &self,
        problems: &mut [Problem],
        also_hidden: Option<&Path>,
    ) -> Result<Vec<SettledProblem>> {
        run_as::require_protected_answers(self.settings.engine, problems)?;
        let settled = self.engine.settle(problems, also_hidden)?;
        let mut told = Vec::new();
        for (problem, settled) in problems.iter_mut().zip(&settled) {
            for low_ulimit in low_ulimits(
                settled.limits().of(&Language::Binary),
                AddressSpaceUse::Little,
            ) {
                if !told.contains(&low_ulimit) {
                    told.push(low_ulimit);
                    problem.warnings.push(format!(
                        "{low_ulimit}; a failure that this could explain is JE"
                    ));
                }
            }
        }
        self.announce_warnings(problems);
        Ok(settled)
    }

    pub fn announce_warnings(&self, problems: &[Problem]) {
        for warning in warnings_of(problems) {
            self.engine.warn(&warning.to_string());
        }
    }

    /// Judges `tasks`, on the queue's workers if there is a queue. The results are in the same order.
    pub fn judge(&self, tasks: Vec<Task>) -> Vec<TaskResult> {
        let Some(queue) = &self.queue else {
            return self.engine.judge_all(tasks);
        };
        // A built-in solver runs without the sandbox, which workers refuse to do, so it is judged
        // on this machine.
        let is_remote = |task: &Task| task.submission.sources().is_some();
        let places = Vec::from_iter(tasks.iter().map(is_remote));
        let (mut remote, local): (Vec<_>, Vec<_>) = tasks.into_iter().partition(is_remote);
        for task in &mut remote {
            task.reuse = match self.settings.engine.cache {
                CacheMode::Shared => task.reuse,
                CacheMode::Refresh | CacheMode::Off => TaskCachePolicy::Builds,
                CacheMode::Plain => TaskCachePolicy::Plain,
            };
        }
        let local = self.engine.judge_all(local);
        let mut results = [local, queue.judge_all(remote, &self.engine)].map(Vec::into_iter);
        let next = |is_remote| results[usize::from(is_remote)].next();
        places.into_iter().filter_map(next).collect()
    }

    /// Adds the cause that the sanitizers find to a failed `result`, unless `--no-diagnose` was given.
    pub fn diagnose(&self, program: &PreparedProgram, case: &Case, result: &mut CaseResult) {
        if self.settings.diagnosis == DiagnosisLevel::WithSanitizers {
            program.diagnose(case, result);
        }
    }

    /// Fails if tasks will run on this machine and it cannot isolate them. Call this before any
    /// work.
    pub fn require_isolation(&self) -> Result<()> {
        if self.queue.is_none() {
            self.engine.require_isolation()?;
        }
        Ok(())
    }
}

pub fn warnings_of(problems: &[Problem]) -> Vec<Warning> {
    let texts = problems.iter().flat_map(|p| p.warnings.clone());
    texts.map(Warning::General).collect()
}
