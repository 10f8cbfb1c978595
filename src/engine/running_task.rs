//! Holds the state of one task from its start until its result. The task's temporary files exist
//! for exactly that long.

use super::diagnose::{DiagnosisMethod, diagnose_smallest_failures};
use super::instance::Engine;
use super::prepared::{PreparedProgram, refuse_suite};
use super::result::{TaskEvent, TaskOutcome, TaskResult};
use super::result_cache::{CachedResults, case_key};
use super::suite_part::{PreparedSuitePart, SuitePart};
use super::task::{CaseStopPolicy, DiagnosisLevel, Submission, Task};
use super::uninitialised::find_pass_by_chance;
use crate::judge::{CaseJudge, mark_constant_output};
use crate::language::is_header;
use crate::model::{CaseResult, FailureCause, Fault, ProgramInfo, ProgressEvent, Verdict};
use crate::mutex::lock;
use crate::problem::ProgramSources;
use crate::program::PreparedBuild;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, mpsc};

/// To limit memory use, at most this many of a program's failed cases keep their diff. The smallest
/// cases are the ones that keep it.
const MAX_DETAILED_FAILURES: usize = 100;

/// The results that a task has so far.
#[derive(Default)]
struct PartialResults {
    /// Indexed like the problem's cases.
    results: Vec<Option<CaseResult>>,
    /// For each of the problem's cases, its position among the task's cases.
    positions: Vec<usize>,
    /// The position of the first case that has failed.
    first_failure: Option<usize>,
    /// The size and the index of each failed case whose `FailureDetail` is still kept.
    detailed: BTreeSet<(Option<u64>, usize)>,
}

impl PartialResults {
    fn new(task: &Task) -> Self {
        let count = task.problem.spec.cases.len();
        let mut positions = vec![0; count];
        for (position, &index) in task.cases.0.iter().enumerate() {
            positions[index] = position;
        }
        Self {
            results: vec![None; count],
            positions,
            ..Self::default()
        }
    }

    fn insert(&mut self, index: usize, result: CaseResult) {
        if result.verdict.is_failure() {
            self.detailed.insert((result.case_bytes(), index));
            let position = self.positions[index];
            self.first_failure = Some(
                self.first_failure
                    .map_or(position, |first| first.min(position)),
            );
        }
        self.results[index] = Some(result);
        if self.detailed.len() > MAX_DETAILED_FAILURES
            && let Some((_, largest)) = self.detailed.pop_last()
            && let Some(result) = &mut self.results[largest]
        {
            result.detail = None;
        }
    }

    /// Whether the case is skipped because an earlier one has failed.
    fn is_skipped(&self, index: usize, coverage: CaseStopPolicy) -> bool {
        coverage == CaseStopPolicy::UntilFailure
            && self
                .first_failure
                .is_some_and(|first| first < self.positions[index])
    }
}

/// The work that one worker does for a task, after the task has started.
pub enum TaskStep {
    /// The case with this index.
    Case(usize),
    /// Some tests of the problem's suite, and their program if it has been built already.
    Tests(SuitePart, Option<PreparedSuitePart>),
}

pub struct RunningTask {
    engine: Engine,
    task: Task,
    events: mpsc::Sender<TaskEvent>,
    result: mpsc::SyncSender<Box<TaskResult>>,
    info: ProgramInfo,
    /// The problem's judge, or the outcome of a task that ended before its first case.
    judge: Result<Arc<CaseJudge>, TaskOutcome>,
    /// `None` if every result was in the cache, so that nothing had to be built.
    program: Option<PreparedProgram>,
    /// The cached results of these sources.
    log: Option<CachedResults>,
    /// `None` if the task wants no diagnosis, or if the program's language has none.
    diagnosis: Option<DiagnosisMethod>,
    is_sanitized: bool,
    cases: Mutex<PartialResults>,
    /// The steps of a problem that has a test suite.
    suite_steps: Vec<TaskStep>,
}

impl RunningTask {
    /// Looks up cached results, and builds the program if any are missing. Also returns the steps
    /// that remain.
    pub fn start(
        engine: Engine,
        task: Task,
        events: mpsc::Sender<TaskEvent>,
        result: mpsc::SyncSender<Box<TaskResult>>,
    ) -> (Self, Vec<TaskStep>) {
        let mut running = Self {
            engine,
            task,
            events,
            result,
            info: ProgramInfo::default(),
            judge: Err(Fault::Cancelled.into()),
            program: None,
            log: None,
            diagnosis: None,
            is_sanitized: false,
            cases: Mutex::default(),
            suite_steps: Vec::new(),
        };
        running.judge = running.prepare();
        let can_run = running.judge.is_ok() && !running.engine.cancel.is_cancelled();
        let steps = match (can_run, &running.task.problem.spec.suite) {
            (false, _) => Vec::new(),
            (true, Some(_)) => std::mem::take(&mut running.suite_steps),
            (true, None) => running
                .missing_cases()
                .into_iter()
                .map(TaskStep::Case)
                .collect(),
        };
        (running, steps)
    }

    fn prepare(&mut self) -> Result<Arc<CaseJudge>, TaskOutcome> {
        self.engine.check_cancelled()?;
        tracing::debug!("task started");
        let _ = self.events.send(TaskEvent::Started);
        *lock(&self.cases) = PartialResults::new(&self.task);
        if let Some(sources) = self.task.submission.sources().cloned() {
            return self.prepare_sources(&sources);
        }
        let program = (self.engine).prepare(&self.task.submission, &self.task.problem)??;
        self.info.language = Some(program.language().name().into());
        self.info.is_built_in = matches!(self.task.submission, Submission::Builtin(_));
        self.program = Some(program);
        Ok(self.engine.judge_of(&self.task.problem)?)
    }

    fn prepare_sources(&mut self, sources: &ProgramSources) -> Result<Arc<CaseJudge>, TaskOutcome> {
        let (engine, problem) = (&self.engine, &self.task.problem);
        let suite = problem.spec.suite.as_ref();
        if let Some(fault) = suite.and_then(|suite| suite.discovery_fault.clone()) {
            return Err(fault.into());
        }
        if problem
            .spec
            .cases
            .iter()
            .any(|case| case.invocation.test.is_none())
        {
            refuse_suite(problem)?;
        }
        let mut parts = suite
            .iter()
            .flat_map(|suite| SuitePart::all_of(&self.task, suite));
        // Students see the messages of this build, so it has only the open tests.
        let open_part = parts.next();
        let spec = open_part
            .as_ref()
            .map_or(&problem.spec, |part| &part.problem.spec);
        let build = PreparedBuild::new(engine.builder(), sources, spec)?;
        // A broken checker is reported before a compile error, so that nobody gets a mark on a
        // broken problem.
        let judge = engine.judge_of(problem)?;
        let build = build?;
        let language = &build.plan.language;
        self.info.language = Some(language.name().into());
        self.info.isolation = build.isolation.kind();
        self.info.notes = build.plan.source_info.notes.clone();
        self.info.unchecked_forbid = build.plan.source_info.unchecked_forbid.clone();
        self.info.sources = build.plan.source_info.source_texts.clone();
        let headers = build.plan.files.keys().filter(|name| is_header(name));
        self.info.header_names = headers.cloned().collect();
        if let Some(open) = open_part {
            let ready = open.prepare(engine, &self.task, sources, build)??;
            let closed = parts.map(|part| TaskStep::Tests(part, None));
            self.suite_steps = [TaskStep::Tests(open, Some(ready))]
                .into_iter()
                .chain(closed)
                .collect();
            return Ok(judge);
        }
        self.diagnosis = (problem.spec.languages.config(language))
            .filter(|_| self.task.diagnosis == DiagnosisLevel::WithSanitizers)
            .and_then(DiagnosisMethod::of);
        self.is_sanitized = build.plan.options.sanitize;

        let uses_cache = engine.caches_results(&self.task);
        let limits = problem.limits.of(language);
        // Messages quote the student's file names, so the names are part of the key.
        let log_of = |key| {
            CachedResults::new(
                engine,
                &(
                    judge.key,
                    key,
                    &build.plan.source_info.original_names,
                    limits,
                ),
            )
        };
        if uses_cache {
            let log = log_of(build.last_known_key(engine.builder()));
            self.take_cached(&log)?;
            self.log = Some(log);
        }
        if !self.missing_cases().is_empty() {
            let (program, key) = build.run(engine.builder())??;
            self.info.notes.extend(program.warnings.clone());
            self.log = uses_cache.then(|| log_of(key));
            self.program = Some(PreparedProgram::new(
                engine,
                judge.clone(),
                program,
                Some(sources),
            ));
        }
        Ok(judge)
    }

    /// Fills in each missing result that `log` has in the cache.
    fn take_cached(&self, log: &CachedResults) -> Result<(), Fault> {
        let cached = log.results();
        for index in self.missing_cases() {
            self.engine.check_cancelled()?;
            let case = &self.task.problem.spec.cases[index];
            if let Some(mut result) = cached.get(&case_key(case)).cloned() {
                result.name.clone_from(&case.name);
                self.add_result(index, result);
            }
        }
        Ok(())
    }

    fn missing_cases(&self) -> Vec<usize> {
        let cases = lock(&self.cases);
        let wanted = self.task.cases.0.iter().copied();
        wanted.filter(|&at| cases.results[at].is_none()).collect()
    }

    fn add_result(&self, index: usize, result: CaseResult) {
        let verdict = result.verdict;
        lock(&self.cases).insert(index, result);
        (self.engine.observer)(ProgressEvent::Steps(1));
        let _ = self.events.send(TaskEvent::CaseFinished { index, verdict });
    }

    fn is_wanted(&self, index: usize) -> bool {
        !self.engine.cancel.is_cancelled()
            && !lock(&self.cases).is_skipped(index, self.task.coverage)
    }

    pub fn run_step(&self, step: TaskStep) {
        match step {
            TaskStep::Case(index) => self.run_case(index),
            TaskStep::Tests(part, ready)
                if part.indexes.iter().any(|&index| self.is_wanted(index)) =>
            {
                let report = |index, result| self.add_result(index, result);
                part.run(
                    &self.engine,
                    &self.task,
                    ready,
                    |index| self.is_wanted(index),
                    report,
                );
            }
            TaskStep::Tests(..) => {}
        }
    }

    fn run_case(&self, index: usize) {
        let Some(program) = self.program.as_ref().filter(|_| self.is_wanted(index)) else {
            return;
        };
        let case = &self.task.problem.spec.cases[index];
        let result = program.run(case).result;
        if let Some(log) = &self.log {
            log.record(case, &result);
        }
        self.add_result(index, result);
    }

    /// Releases one scheduled step's reference to the task. The step that releases the last
    /// reference finishes the task and sends its result.
    pub fn release(self: Arc<Self>) {
        let Some(task) = Arc::into_inner(self) else {
            return;
        };
        let sender = task.result.clone();
        // The task is dropped here, so its workspace is gone by the time the caller has the result.
        let result = task.finish();
        tracing::info!(verdict = %result.outcome.verdict(), "task finished");
        let _ = sender.send(Box::new(result));
    }

    fn finish(mut self) -> TaskResult {
        let finished = lock(&self.cases).results.iter().flatten().count();
        (self.engine.observer)(ProgressEvent::Steps(self.task.case_count() - finished));
        let outcome = self
            .judge
            .clone()
            .map_or_else(|ended| ended, |judge| self.score(&judge));
        if let TaskOutcome::Judged(results, _) = &outcome
            && let Some(cause) = self.pass_by_chance(results)
        {
            let note = format!("it passes cases by chance. {}", cause.text);
            self.info.notes.push(note);
            self.info.passes_by_chance = cause.location;
        }
        TaskResult {
            outcome,
            program: self.info,
        }
    }

    /// Returns the program, which is built now if all its results came from the cache.
    fn built_program(&self) -> Option<PreparedProgram> {
        let Task {
            submission,
            problem,
            ..
        } = &self.task;
        let build = || self.engine.prepare(submission, problem).ok()?.ok();
        self.program.clone().or_else(build)
    }

    /// Checks whether accepted cases depend on an uninitialised variable. That may cost more builds,
    /// so it is done for marks, and not while the user is editing a program in practice mode.
    fn pass_by_chance(&self, results: &[Option<CaseResult>]) -> Option<FailureCause> {
        let spec = &self.task.problem.spec;
        let is_native = self.diagnosis == Some(DiagnosisMethod::SanitizersAndWarnings);
        if !is_native || self.is_sanitized || spec.practice_config().is_some() {
            return None;
        }
        find_pass_by_chance(&spec.cases, results, self.log.as_ref(), || {
            self.built_program()
        })
    }

    fn score(&self, judge: &CaseJudge) -> TaskOutcome {
        let (task, cases) = (&self.task, &judge.spec.cases);
        let mut partial = std::mem::take(&mut *lock(&self.cases));
        for &index in task.cases.0.iter() {
            let (name, is_missing) = (&cases[index].name, partial.results[index].is_none());
            // A case after the first failure is reported as skipped even if it happened to finish,
            // so that the results do not depend on `-j`.
            if partial.is_skipped(index, task.coverage)
                || is_missing && self.engine.cancel.is_cancelled()
            {
                partial.results[index] = Some(CaseResult::not_run(name, Verdict::Skipped, ""));
            } else if is_missing {
                partial.results[index] = Some(CaseResult::of_fault(name, &Fault::after_panic()));
            }
        }
        let mut results = partial.results;
        if let Some(method) = self.diagnosis {
            let program = || self.built_program();
            diagnose_smallest_failures(method, cases, &mut results, self.log.as_ref(), program);
        }
        if judge.spec.interactor.is_none() {
            mark_constant_output(cases, &mut results);
        }
        let scored = judge.score(self.engine.runner(), &results);
        TaskOutcome::Judged(results, scored)
    }
}
