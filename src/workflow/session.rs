//! The start of every command that runs programs: an engine, and the problems made fit for it.

use super::error::{Error, Result};
use super::settings::Settings;
use crate::engine::{Engine, SettledProblem, Task, TaskResults};
use crate::judge::{Reserve, shortfalls};
use crate::model::{Event, Observer, listed};
use crate::problem::{self, Language, Need, Patterns, Problem, Query};
use crate::program::Builder;
use crate::sandbox::{Cancel, Runner};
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
    pub cancel: &'a Cancel,
    pub observer: Observer<'a>,
}

impl<'a> Session<'a> {
    pub fn start(settings: Settings, cancel: &'a Cancel, observer: Observer<'a>) -> Result<Self> {
        Ok(Self {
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

    pub fn load(&self, target: &Target, need: Need) -> Result<Vec<Problem>> {
        let patterns = (!target.cases.is_empty()).then(|| Patterns::new(&target.cases));
        let patterns = patterns.transpose();
        let patterns = patterns.map_err(|what| Error::Usage(format!("--case: {what}")))?;
        let problems = problem::find(&Query {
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
            let known = listed(lacking.names());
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
            (self.observer)(Event::Warning(&warning));
        }
    }

    pub fn judge(&self, tasks: Vec<Task>) -> TaskResults {
        self.engine.judge_all(tasks, self.cancel, self.observer)
    }

    /// Works through `items` in parallel as one stage of progress.
    pub fn stage<I: Send, T: Send>(
        &self,
        name: &'static str,
        items: Vec<I>,
        work: impl Fn(I) -> T + Sync,
    ) -> Vec<T> {
        let (observer, steps) = (self.observer, items.len());
        observer(Event::Stage { name, steps });
        self.engine.map(items.into_iter(), |item| {
            let result = work(item);
            observer(Event::Steps(1));
            result
        })
    }
}

pub fn warnings_of(problems: &[Problem]) -> Vec<String> {
    problems.iter().flat_map(|p| p.warnings.clone()).collect()
}
