//! Judges the tests of a suite that share a build. Open tests and hidden tests never share one.

use super::instance::Engine;
use super::prepared::{PreparedProgram, require_unchanged};
use super::result_cache::{CachedResults, case_key};
use super::settled::SettledProblem;
use super::task::{DiagnosisLevel, Task};
use crate::judge::{CaseJudge, of_failed_build};
use crate::model::{CaseResult, Fault, Termination, Visibility};
use crate::problem::{Case, ProblemSpec, ProgramSources, TestSuite};
use crate::program::{CompileErrorVerdict, Compiled, PreparedBuild};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The selected tests whose files are equally secret.
pub struct SuitePart {
    /// The problem, with only the files of the suite that these tests may read.
    pub problem: SettledProblem,
    /// The indexes of the tests among the whole problem's cases.
    pub indexes: Vec<usize>,
}

/// A part whose results are in the cache, or whose program is built.
pub enum PreparedSuitePart {
    Cached(Vec<CaseResult>),
    Built(Box<PreparedProgram>, Option<CachedResults>),
}

impl SuitePart {
    /// Splits the task's tests into parts. The first part has the open tests, even if there are none.
    pub fn all_of(task: &Task, suite: &TestSuite) -> Vec<Self> {
        let spec = &task.problem.spec;
        let mut by_secrecy = BTreeMap::from([(Visibility::Visible, Vec::new())]);
        for &index in task.cases.0.iter() {
            let test = spec.cases[index].invocation.test.as_ref();
            let secrecy = test.map(|test| suite.secrecy_of(&test.file));
            by_secrecy
                .entry(secrecy.unwrap_or_default())
                .or_default()
                .push(index);
        }
        let part = |(build_secrecy, indexes)| {
            let suite = Some(TestSuite {
                build_secrecy,
                ..suite.clone()
            });
            let spec = ProblemSpec {
                suite,
                ..ProblemSpec::clone(spec)
            };
            let problem = SettledProblem::new(spec.into(), (*task.problem.limits).clone());
            Self { problem, indexes }
        };
        by_secrecy.into_iter().map(part).collect()
    }

    fn cases(&self) -> Vec<&Case> {
        self.indexes
            .iter()
            .map(|&at| &self.problem.spec.cases[at])
            .collect()
    }

    /// Finds the part's results in the cache, or else runs `build`.
    pub fn prepare(
        &self,
        engine: &Engine,
        task: &Task,
        sources: &ProgramSources,
        build: PreparedBuild,
    ) -> Result<Compiled<PreparedSuitePart>, Fault> {
        let SettledProblem { spec, limits, .. } = &self.problem;
        let keys = Vec::from_iter(self.cases().into_iter().map(case_key));
        // Tests that share a process can affect each other, so the key holds all of them.
        let (names, language) = (&build.plan.source_info.original_names, &build.plan.language);
        let log_of = |key| {
            CachedResults::new(
                engine,
                &(key, &keys, names, limits.of(language), task.diagnosis),
            )
        };
        let uses_cache = engine.caches_results(task);
        if uses_cache && !keys.is_empty() {
            let mut cached = log_of(build.last_known_key(engine.builder())).results();
            if let Some(results) = keys.iter().map(|key| cached.remove(key)).collect() {
                return Ok(Ok(PreparedSuitePart::Cached(results)));
            }
        }
        let judge = Arc::new(CaseJudge::new(engine.builder(), spec, limits)?);
        Ok(build.run(engine.builder())?.map(|(program, key)| {
            let program = PreparedProgram::new(engine, judge, program, Some(sources));
            PreparedSuitePart::Built(program.into(), uses_cache.then(|| log_of(key)))
        }))
    }

    /// Judges the part, and passes each result to `report` with the index of its case. `ready` is
    /// `None` if the part has not been prepared yet.
    pub fn run(
        &self,
        engine: &Engine,
        task: &Task,
        ready: Option<PreparedSuitePart>,
        is_wanted: impl Fn(usize) -> bool,
        report: impl Fn(usize, CaseResult),
    ) {
        let prepare = || {
            let sources = task.submission.sources().ok_or(Fault::Cancelled)?;
            match PreparedBuild::new(engine.builder(), sources, &self.problem.spec)? {
                Ok(build) => self.prepare(engine, task, sources, build),
                Err(error) => Ok(Err(error)),
            }
        };
        let cases = self.cases();
        let results = match ready.map_or_else(prepare, |ready| Ok(Ok(ready))) {
            Ok(Ok(PreparedSuitePart::Built(program, log))) => {
                let mut may_diagnose = task.diagnosis == DiagnosisLevel::WithSanitizers;
                return program.run_tests(
                    &cases,
                    |at| is_wanted(self.indexes[at]),
                    |at, mut result| {
                        // Only a crash lacks a line, and finding it takes another build of all the tests.
                        let has_crashed = result
                            .run
                            .is_some_and(|run| run.termination == Termination::KilledBySignal);
                        if has_crashed
                            && result.cause.is_some()
                            && std::mem::take(&mut may_diagnose)
                        {
                            program.diagnose(cases[at], &mut result);
                        }
                        if let Err(fault) = require_unchanged(cases[at].blobs()) {
                            result = CaseResult::of_fault(&cases[at].name, &fault);
                        }
                        log.as_ref().inspect(|log| log.record(cases[at], &result));
                        report(self.indexes[at], result);
                    },
                );
            }
            Ok(Ok(PreparedSuitePart::Cached(results))) => results,
            // The errors may quote hidden tests, so they go into those cases and not into the message
            // of the whole submission.
            Ok(Err(CompileErrorVerdict(errors))) => cases
                .iter()
                .map(|case| of_failed_build(case, &errors))
                .collect(),
            Err(fault) => cases
                .iter()
                .map(|case| CaseResult::of_fault(&case.name, &fault))
                .collect(),
        };
        self.indexes
            .iter()
            .zip(results)
            .for_each(|(&index, result)| report(index, result));
    }
}
