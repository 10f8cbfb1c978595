//! The start of every command that runs programs: an engine, and the problems made fit for it.

use super::error::{Error, Result};
use super::run_as;
use super::settings::Settings;
use crate::engine::{CacheUse, Engine, Reuse, SettledProblem, Submission, Task, TaskResults};
use crate::import::{self, ProblemQuery};
use crate::judge::{Reserve, shortfalls};
use crate::language::Language;
use crate::model::{Observer, ProgressEvent, join_list};
use crate::problem::{CasePatterns, Problem, RequiredFiles};
use crate::program::Builder;
use crate::queue::Queue;
use crate::sandbox::{CancelToken, Runner};
use std::path::{Path, PathBuf};

/// The problems and cases that the user names.
pub struct Target {
    pub paths: Vec<PathBuf>,
    /// Its cases are found beside it, unless `paths` has some.
    pub source: Option<PathBuf>,
    pub cases: Vec<String>,
}

pub struct Session<'a> {
    pub settings: Settings,
    pub engine: Engine,
    queue: Option<Queue>,
    pub cancel: &'a CancelToken,
    pub observer: Observer<'a>,
}

impl<'a> Session<'a> {
    pub fn start(
        settings: Settings,
        cancel: &'a CancelToken,
        observer: Observer<'a>,
    ) -> Result<Self> {
        Ok(Self {
            queue: settings.queue.as_ref().map(Queue::connect).transpose()?,
            engine: Engine::new(settings.engine, observer)?,
            settings,
            cancel,
            observer,
        })
    }

    pub fn runner(&self) -> Runner<'_> {
        self.engine.runner(self.cancel)
    }

    pub fn builder<'s>(&'s self, problem: &'s SettledProblem) -> Builder<'s> {
        self.engine.builder(problem, self.cancel)
    }

    pub fn load(&self, target: &Target, need: RequiredFiles) -> Result<Vec<Problem>> {
        let patterns = (!target.cases.is_empty()).then(|| CasePatterns::new(&target.cases));
        let patterns = patterns.transpose();
        let patterns = patterns.map_err(|what| Error::Usage(format!("--case: {what}")))?;
        let problems = import::find(&ProblemQuery {
            paths: &target.paths,
            source: target.source.as_deref(),
            cases: patterns.as_ref(),
            overrides: &self.settings.overrides,
            need,
            scratch: self.runner().sandbox.scratch(),
        })?;
        let mut registries = problems.iter().map(|problem| &problem.spec.languages);
        if let Some(language) = &self.settings.language
            && let Some(lacking) = registries.find(|known| !known.knows(language))
        {
            let known = join_list(lacking.names());
            let what = format!("--language: `{language}` is not one of {known}");
            return Err(Error::Usage(what));
        }
        Ok(problems)
    }

    /// One for each problem. Their warnings are complete after this, and are passed on.
    pub fn settle(
        &self,
        problems: &mut [Problem],
        also_hidden: Option<&Path>,
    ) -> Result<Vec<SettledProblem>> {
        run_as::require_closed_answers(self.settings.engine, problems)?;
        let settled = (self.engine).settle(problems, also_hidden, self.cancel, self.observer)?;
        let mut told = Vec::new();
        for (problem, settled) in problems.iter_mut().zip(&settled) {
            for shortfall in shortfalls(settled.limits().of(&Language::Binary), Reserve::Little) {
                if !told.contains(&shortfall) {
                    told.push(shortfall);
                    problem.warnings.push(format!(
                        "{shortfall}; a failure that this could explain is JE"
                    ));
                }
            }
        }
        self.announce_warnings(problems);
        Ok(settled)
    }

    pub fn announce_warnings(&self, problems: &[Problem]) {
        for warning in warnings_of(problems) {
            (self.observer)(ProgressEvent::Warning(&warning));
        }
    }

    pub fn judge(&self, tasks: Vec<Task>) -> TaskResults {
        let Some(queue) = &self.queue else {
            return self.engine.judge_all(tasks, self.cancel, self.observer);
        };
        // A built-in solver is not isolated, so no worker would run it.
        let (mut away, here): (Vec<_>, Vec<_>) = tasks
            .into_iter()
            .partition(|task| matches!(task.submission, Submission::Sources(_)));
        if self.settings.engine.cache != CacheUse::Shared {
            away.iter_mut().for_each(|task| task.reuse = Reuse::Builds);
        }
        let mut results = self.engine.judge_all(here, self.cancel, self.observer);
        results.absorb(queue.judge_all(away, self.cancel, self.observer));
        results
    }

    /// Fails before any work where the tasks are for this machine, and it cannot isolate them.
    pub fn require_isolation(&self) -> Result<()> {
        if self.queue.is_none() {
            self.engine.require_isolation(self.cancel)?;
        }
        Ok(())
    }

    /// Works through `items` in parallel as one stage of progress.
    pub fn stage<I: Send, T: Send>(
        &self,
        name: &'static str,
        items: Vec<I>,
        work: impl Fn(I) -> T + Sync,
    ) -> Vec<T> {
        let (observer, steps) = (self.observer, items.len());
        observer(ProgressEvent::Stage { name, steps });
        self.engine.map(items.into_iter(), |item| {
            let result = work(item);
            observer(ProgressEvent::Steps(1));
            result
        })
    }
}

pub fn warnings_of(problems: &[Problem]) -> Vec<String> {
    problems.iter().flat_map(|p| p.warnings.clone()).collect()
}
