//! Tries inputs until the solution fails one, and then looks for a smaller one.

use crate::engine::{Engine, PreparedProgram};
use crate::fuzz::{
    CaseGenerator, GeneratedCase, GeneratedInput, GeneratorRun, InputOrigin, seed_of,
};
use crate::judge::{CaseRun, input_of};
use crate::model::{CaseResult, Fault, ProgressEvent, Verdict};
use crate::mutex::lock;
use crate::problem::{Case, Problem};
use std::io::Read;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// At most this much of the solution's output is kept to be shown.
const MAX_SHOWN_BYTES: u64 = 64 * 1024;
/// While shrinking, the generator is run with this many seeds for each smaller size.
const SEEDS_FOR_EACH_SIZE: u64 = 12;
/// Many mutations are illegal inputs, so up to this many are tried for each run that was asked for.
const MAX_TRIES_FOR_EACH_RUN: u64 = 5;

pub struct StressOptions {
    pub runs: u64,
    pub seed: u64,
    pub max_size: Option<u64>,
    pub shrink_time: Duration,
    pub save: Option<String>,
}

/// What was tried on a solution that never failed.
pub struct StressTotals {
    pub cases: usize,
    pub runs: u64,
    /// The number of mutations that the validator or the reference refused.
    pub refused: u64,
    /// The largest size that was still used, if the reference could not solve larger ones.
    pub lowered_size: Option<u64>,
}

/// The solution's result on a case that it fails, and the start of its output.
type FailedRun = (CaseResult, Option<Vec<u8>>);

/// An input on which the solution fails.
pub struct FailingInput<'a> {
    pub input: GeneratedInput<'a>,
    pub answer: Vec<u8>,
    pub case: Case,
    pub failure: FailedRun,
    /// Keeps the temporary files of a new case. It is `None` for one of the problem's own cases.
    pub generated: Option<GeneratedCase<'a>>,
}

impl<'a> FailingInput<'a> {
    fn new(generated: GeneratedCase<'a>, failure: FailedRun) -> Self {
        Self {
            input: generated.input.clone(),
            answer: generated.answer.clone(),
            case: generated.case.clone(),
            failure,
            generated: Some(generated),
        }
    }
}

pub enum SearchOutcome<'a> {
    Passed(StressTotals),
    Failed {
        run: Option<u64>,
        origin: InputOrigin,
        first: Box<FailingInput<'a>>,
    },
}

pub struct StressTest<'a> {
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    pub options: &'a StressOptions,
    pub generator: CaseGenerator<'a>,
    pub solution: PreparedProgram,
}

impl<'a> StressTest<'a> {
    /// Returns how the solution fails the case, if it does. Anything else that goes wrong is an error.
    fn run(&self, case: &Case) -> Result<Option<FailedRun>, Fault> {
        let CaseRun { result, output, .. } = self.solution.run(case);
        match result.verdict {
            Verdict::Accepted => return Ok(None),
            Verdict::Skipped | Verdict::JudgeError => return Err(result.to_fault("the solution")),
            _ => {}
        }
        let mut start = Vec::new();
        if let Some(output) = &output {
            output
                .open()?
                .take(MAX_SHOWN_BYTES)
                .read_to_end(&mut start)?;
        }
        Ok(Some((result, output.map(|_| start))))
    }

    /// Like `run`, but a failure counts only if the reference passes the new case.
    fn test(&self, generated: &GeneratedCase) -> Result<Option<FailedRun>, Fault> {
        let (failure, spec) = (self.run(&generated.case)?, self.solution.spec());
        let is_compared = spec.interactor.is_none() && spec.checkers.is_empty();
        if failure.is_some() && (!is_compared || self.generator.source.mutates()) {
            self.generator.require_reference_passes(generated)?;
        }
        Ok(failure)
    }

    /// Returns the smallest of `cases` that the solution fails.
    fn try_cases(&self, mut cases: Vec<&'a Case>) -> Result<Option<FailingInput<'a>>, Fault> {
        let (name, steps) = ("trying the cases", cases.len());
        (self.engine.observer)(ProgressEvent::Stage { name, steps });
        cases.sort_by_key(|case| case.invocation.size());
        let found = self.engine.find_first(cases.into_iter(), |case| {
            (self.engine.observer)(ProgressEvent::Steps(1));
            let failure = self.run(case).transpose()?;
            let context = |what| format!("on {}, {what}", case.name);
            Some(
                failure
                    .map(|failure| (case, failure))
                    .map_err(|fault| fault.reworded(context)),
            )
        });
        let Some((case, failure)) = found.transpose()? else {
            return Ok(None);
        };
        let (mut bytes, mut answer) = (Vec::new(), Vec::new());
        input_of(case, &self.problem.spec.io)?.read_to_end(&mut bytes)?;
        if case.answer().exists() {
            case.answer().open()?.read_to_end(&mut answer)?;
        }
        Ok(Some(FailingInput {
            input: GeneratedInput {
                bytes,
                template: case,
                generator_run: None,
            },
            answer,
            case: case.clone(),
            failure,
            generated: None,
        }))
    }

    /// Tries the problem's cases, and then new inputs, until the solution fails.
    pub fn search(&self) -> Result<SearchOutcome<'a>, Fault> {
        let (spec, source) = (&self.problem.spec, &self.generator.source);
        let needs_answers = spec.interactor.is_none() || !spec.checkers.is_empty();
        let can_be_judged = |case: &&Case| {
            case.input().exists()
                && (!needs_answers || !case.expectation.uses_answer() || case.answer().exists())
        };
        let cases = Vec::from_iter(self.problem.selected_cases().filter(can_be_judged));
        if let Some(first) = self.try_cases(cases.clone())? {
            let (origin, first) = (InputOrigin::Case(first.case.name.clone()), Box::new(first));
            return Ok(SearchOutcome::Failed {
                run: None,
                origin,
                first,
            });
        }
        let StressOptions { runs, seed, .. } = *self.options;
        let (name, steps) = ("searching", runs as usize);
        (self.engine.observer)(ProgressEvent::Stage { name, steps });
        let (passed, refused) = (AtomicU64::new(0), AtomicU64::new(0));
        let rejection = Mutex::new(String::new());
        let try_run = |run| {
            let (origin, input) = source.input(seed, run, runs)?;
            let case = input.and_then(|input| self.generator.generate(input));
            let context = |what| format!("JE on run {run} of --seed {seed} ({origin}): {what}");
            match case.and_then(|case| Ok((self.test(&case)?, case))) {
                Ok((Some(failure), case)) => {
                    let used = case
                        .input
                        .generator_run
                        .and_then(|run| source.origin_of(run));
                    return Some(Ok(SearchOutcome::Failed {
                        run: Some(run),
                        origin: used.unwrap_or(origin),
                        first: Box::new(FailingInput::new(case, failure)),
                    }));
                }
                Ok((None, _)) => {
                    (self.engine.observer)(ProgressEvent::Steps(1));
                    passed.fetch_add(1, Ordering::Relaxed);
                }
                // Many mutations are illegal inputs, which is nobody's fault.
                Err(Fault::Problem(reason)) if source.mutates() => {
                    refused.fetch_add(1, Ordering::Relaxed);
                    *lock(&rejection) = reason;
                }
                Err(fault) => return Some(Err(fault.reworded(context))),
            }
            None
        };
        // Each round tries as many inputs as are still missing, so the total does not depend on the
        // number of workers.
        let mut tried = 0;
        loop {
            let missing = runs - passed.load(Ordering::Relaxed);
            let last = (tried + missing).min(runs * MAX_TRIES_FOR_EACH_RUN);
            if last == tried {
                break;
            }
            if let Some(found) = self.engine.find_first(tried + 1..=last, try_run) {
                return found;
            }
            tried = last;
        }
        match passed.into_inner() {
            0 => Err(source.nothing_usable(&lock(&rejection))),
            runs => Ok(SearchOutcome::Passed(StressTotals {
                cases: cases.len(),
                runs,
                refused: refused.into_inner(),
                lowered_size: source.generators().and_then(|all| all.lowered_size()),
            })),
        }
    }

    /// Returns the generator calls that may print a smaller input than the one from `origin`.
    fn smaller_calls(&self, origin: &InputOrigin) -> impl Iterator<Item = GeneratorRun> + Send {
        let (generators, seed, end) = match (origin, self.generator.source.generators()) {
            (InputOrigin::Generator(run, _), _) => {
                (run.generator..run.generator + 1, run.seed, run.size)
            }
            (InputOrigin::Case(_), Some(all)) => {
                (0..all.count(), self.options.seed, all.max_size())
            }
            _ => (0..0, 0, 0),
        };
        let sizes = std::iter::successors(Some(1), |size| Some(size + 1 + size / 8));
        sizes
            .take_while(move |&size| size < end)
            .flat_map(move |size| {
                let generators = generators.clone();
                (0..SEEDS_FOR_EACH_SIZE).flat_map(move |index| {
                    let seed = seed_of(seed, index);
                    generators.clone().map(move |generator| GeneratorRun {
                        generator,
                        seed,
                        size,
                    })
                })
            })
    }

    /// Looks for a smaller case with the same verdict: first by running the generators with smaller
    /// sizes, and then by cutting the input down.
    pub fn shrink(
        &self,
        mut best: FailingInput<'a>,
        origin: &InputOrigin,
        deadline: Instant,
    ) -> FailingInput<'a> {
        let source = &self.generator.source;
        if !source.can_shrink(&best.case) {
            return best;
        }
        let (name, steps) = ("shrinking", 0);
        (self.engine.observer)(ProgressEvent::Stage { name, steps });
        let (verdict, length) = (best.failure.0.verdict, best.input.bytes.len());
        let has_time = || Instant::now() < deadline && !self.engine.cancel.is_cancelled();
        let fails =
            |case: &GeneratedCase| self.test(case).ok()?.filter(|(r, _)| r.verdict == verdict);
        if source.builtin().is_none() {
            let calls = self.smaller_calls(origin).take_while(|_| has_time());
            let found = self.engine.find_first(calls, |run| {
                let input = source.generate(run)?.ok();
                let input = input.filter(|input| input.bytes.len() < length)?;
                let case = self.generator.generate(input).ok()?;
                fails(&case).map(|failure| FailingInput::new(case, failure))
            });
            best = found.unwrap_or(best);
        }
        let smaller = (self.generator).shrink(self.engine, &best.input, |_| has_time(), fails);
        smaller.map_or(best, |(case, failure)| FailingInput::new(case, failure))
    }
}
