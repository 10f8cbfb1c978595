//! One task from its start to its result. Its workspace lives exactly that long.

use super::diagnose::add_findings;
use super::instance::{CacheUse, Engine};
use super::result::{Outcome, TaskResult};
use super::result_cache::{ResultLog, case_key};
use super::task::{Coverage, Diagnosis, Reuse, Submission, Task};
use crate::judge::{Judge, note_same_output};
use crate::model::{CaseResult, Fault, Verdict};
use crate::mutex::lock;
use crate::program::{Build, CompileError, Program};
use crate::sandbox::{CancelToken, Runner};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Larger failures of one program keep their message but lose their diff, which bounds memory.
const MAX_EXPLAINED: usize = 100;

/// The results of a task's cases so far, by the index of the case.
struct Cases {
    results: Vec<Option<CaseResult>>,
    first_failure: Option<usize>,
    /// The size and the index of each failure that has its detail.
    explained: BTreeSet<(Option<u64>, usize)>,
}

impl Cases {
    fn put(&mut self, index: usize, result: CaseResult) {
        if result.verdict.is_failure() {
            self.explained.insert((result.case_bytes, index));
            self.first_failure = Some(self.first_failure.map_or(index, |first| first.min(index)));
        }
        self.results[index] = Some(result);
        if self.explained.len() > MAX_EXPLAINED
            && let Some((_, largest)) = self.explained.pop_last()
            && let Some(result) = &mut self.results[largest]
        {
            result.detail = None;
        }
    }

    fn is_cut_off(&self, index: usize, coverage: Coverage) -> bool {
        coverage == Coverage::UntilFailure && self.first_failure.is_some_and(|first| first < index)
    }
}

pub struct Progress<'a> {
    task: Task,
    engine: &'a Engine,
    runner: Runner<'a>,
    /// Its outcome stands unless there is a judge.
    result: TaskResult,
    judge: Option<Arc<Judge>>,
    /// Absent where every result was in the cache.
    program: Option<Program>,
    log: Option<ResultLog<'a>>,
    /// The cases that the same built program has passed. A failure is explained from its own source.
    twins: Option<ResultLog<'a>>,
    /// Whether the sanitizers are wanted, and could tell what the run itself does not.
    is_diagnosed: bool,
    cases: Mutex<Cases>,
}

/// Why a task ends before its first case.
impl From<Fault> for Outcome {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<CompileError> for Outcome {
    fn from(CompileError(errors): CompileError) -> Self {
        Self::CompileError(errors)
    }
}

impl<'a> Progress<'a> {
    /// Resolves the submission, looks its results up, and builds it if any are missing.
    pub fn start(engine: &'a Engine, task: Task, cancel: &'a CancelToken) -> Self {
        let mut progress = Self {
            engine,
            runner: engine.runner(cancel),
            result: TaskResult::new(task.id, Fault::Cancelled.into()),
            judge: None,
            program: None,
            log: None,
            twins: None,
            is_diagnosed: false,
            cases: Mutex::new(Cases {
                results: vec![None; task.problem.spec.cases.len()],
                first_failure: None,
                explained: BTreeSet::new(),
            }),
            task,
        };
        match progress.prepare(engine, cancel) {
            Ok(judge) => progress.judge = Some(judge),
            Err(outcome) => progress.result.outcome = outcome,
        }
        progress
    }

    fn prepare(&mut self, engine: &'a Engine, cancel: &CancelToken) -> Result<Arc<Judge>, Outcome> {
        let problem = &self.task.problem.clone();
        let Submission::Sources(sources) = &self.task.submission else {
            let program = engine.build(&self.task.submission, problem, cancel)??;
            self.result.language = Some(program.language.clone());
            self.result.is_built_in = matches!(self.task.submission, Submission::Builtin(_));
            self.program = Some(program);
            return Ok(engine.judge_of(problem, cancel)?);
        };
        let builder = engine.builder(problem, cancel);
        let build = Build::new(builder, sources, &problem.spec)?;
        // Nobody is marked on a problem that is broken, not even as CE.
        let judge = engine.judge_of(problem, cancel)?;
        let build = build?;
        self.result.language = Some(build.plan.language.clone());
        self.result.isolation = build.isolation.kind();
        self.result.notes = build.plan.about.notes.clone();
        self.result.sources = build.plan.about.shown.clone();
        let reuses =
            self.task.reuse == Reuse::BuildsAndResults && engine.options.cache != CacheUse::Off;
        let limits = problem.limits.of(&build.plan.language);
        let log_of = |key| ResultLog::new(&engine.builds.cache, &judge, key, &build, limits);
        if reuses {
            let log = log_of(build.known_key(builder));
            self.take_from(&log, None, cancel)?;
            self.log = Some(log);
        }
        let row = problem.spec.languages.row(&build.plan.language);
        self.is_diagnosed = self.task.diagnosis == Diagnosis::WithSanitizers
            && !build.plan.options.sanitize
            && row.is_some_and(|row| row.sanitize.is_some());
        if !self.missing_cases().is_empty() {
            let (program, key) = build.run(builder)??;
            self.result.notes.extend(program.warnings.clone());
            self.log = reuses.then(|| log_of(key));
            if reuses && let Some(identity) = build.identity(builder, &program) {
                let twins = ResultLog::of_twins(&engine.builds.cache, &judge, identity, limits);
                self.take_from(&twins, self.log.as_ref(), cancel)?;
                self.twins = Some(twins);
            }
            self.program = Some(program);
        }
        Ok(judge)
    }

    fn take_from(
        &self,
        log: &ResultLog,
        copy: Option<&ResultLog>,
        cancel: &CancelToken,
    ) -> Result<(), Fault> {
        let known = log.read();
        for index in self.missing_cases() {
            if cancel.is_cancelled() {
                return Err(Fault::Cancelled);
            }
            let case = &self.task.problem.spec.cases[index];
            if let Some(result) = known.get(&case_key(case)) {
                let result = CaseResult {
                    name: case.name.clone(),
                    hidden: case.hidden,
                    ..result.clone()
                };
                if let Some(copy) = copy {
                    copy.record(case, &result);
                }
                self.cases().put(index, result);
            }
        }
        Ok(())
    }

    fn cases(&self) -> MutexGuard<'_, Cases> {
        lock(&self.cases)
    }

    fn missing_cases(&self) -> Vec<usize> {
        let cases = self.cases();
        let wanted = self.task.cases.0.iter().copied();
        wanted.filter(|&at| cases.results[at].is_none()).collect()
    }

    pub fn cases_to_run(&self) -> Vec<usize> {
        match self.judge {
            Some(_) => self.missing_cases(),
            None => Vec::new(),
        }
    }

    pub fn run_case(&self, index: usize) {
        let (Some(judge), Some(program)) = (&self.judge, &self.program) else {
            return;
        };
        if self.runner.cancel.is_cancelled() || self.cases().is_cut_off(index, self.task.coverage) {
            return;
        }
        let case = &judge.spec.cases[index];
        let once = || judge.judge(self.runner, program, case);
        let mut result = self.runner.retry_transient(once, |result| result.fault);
        // The task names its files by content, and what was judged is no longer that content.
        if let Some(changed) = case.blobs().find(|blob| !blob.is_intact()) {
            let what = format!(
                "{} changed while it was in use; judge again",
                changed.shown()
            );
            result = CaseResult {
                hidden: case.hidden,
                ..CaseResult::of_fault(&case.name, &Fault::Problem(what))
            };
        }
        if let Some(log) = &self.log {
            log.record(case, &result);
        }
        if let (Some(twins), Verdict::Accepted, None) =
            (&self.twins, result.verdict, &result.detail)
        {
            twins.record(case, &result);
        }
        self.cases().put(index, result);
    }

    pub fn finish(self) -> TaskResult {
        let Some(judge) = self.judge else {
            return self.result;
        };
        let cases = self.cases.into_inner();
        let mut cases = cases.unwrap_or_else(PoisonError::into_inner);
        for &index in self.task.cases.0.iter() {
            // Later cases that happened to finish are dropped too, so that -j changes nothing.
            if cases.results[index].is_none() || cases.is_cut_off(index, self.task.coverage) {
                let name = &judge.spec.cases[index].name;
                cases.results[index] = Some(CaseResult::unrun(name, Verdict::Skipped, ""));
            }
        }
        if let (true, Submission::Sources(sources)) = (self.is_diagnosed, &self.task.submission) {
            let builder = self.engine.builder(&self.task.problem, self.runner.cancel);
            add_findings(
                builder,
                &judge,
                sources,
                self.log.as_ref(),
                &mut cases.results,
            );
        }
        if judge.spec.interactor.is_none() {
            note_same_output(&judge.spec.cases, &mut cases.results);
        }
        let scored = judge.score(self.runner, &cases.results);
        TaskResult {
            outcome: Outcome::Judged(cases.results, scored),
            ..self.result
        }
    }
}
