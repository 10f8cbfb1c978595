//! `stress`: searches for an input on which a solution fails, and makes it as small as it can.

use crate::engine::{Engine, PreparedProgram};
use crate::fuzz::{CaseGenerator, GeneratedCase, InputOrigin, seed_of};
use crate::judge::CaseRun;
use crate::model::{CaseResult, Fault, ProgressEvent, Verdict};
use crate::mutex::lock;
use crate::problem::{Case, RequiredTestData};
use crate::program::CompileErrorVerdict;
use crate::session::new_case::unused_case;
use crate::session::{Error, ProblemSelection, Result, Session, SolutionChoice};
use std::io::Read;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// At most this much of the solution's output is kept to be shown.
const MAX_SHOWN_BYTES: u64 = 64 * 1024;
/// While shrinking, the generator is run with this many seeds for each smaller size.
const SEEDS_FOR_EACH_SIZE: u64 = 12;

pub struct StressOptions {
    pub runs: u64,
    pub seed: u64,
    pub max_size: Option<u64>,
    pub shrink_time: Duration,
    pub save: Option<String>,
}

/// The smallest input found on which the solution fails.
pub struct Counterexample {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    /// The solution's output. `None` if the solution crashed or exceeded a limit.
    pub output: Option<Vec<u8>>,
    pub result: CaseResult,
    /// The number of the first run that failed. `origin` says where that run's input came from, and
    /// `first_length` is the input's length before shrinking.
    pub run: u64,
    pub origin: InputOrigin,
    pub first_length: usize,
    /// The input is a mutation that no validator has checked.
    pub may_be_illegal: bool,
    pub ran_out_of_time: bool,
    pub saved: Option<Case>,
}

pub enum StressOutcome {
    /// The solution passed this many inputs, and failed none.
    Passed(u64),
    DoesNotCompile(String),
    Failed(Box<Counterexample>),
}

/// The solution's result on a case that it fails, and the start of its output.
type FailedRun = (CaseResult, Option<Vec<u8>>);

/// The first run that failed: its number, where its input came from, its case, and how it failed.
type FirstFailure<'a> = (u64, InputOrigin, GeneratedCase<'a>, FailedRun);

struct StressTest<'a> {
    engine: &'a Engine,
    generator: CaseGenerator<'a>,
    solution: PreparedProgram,
}

impl<'a> StressTest<'a> {
    /// Returns how the solution fails the case, if it does. Anything else that goes wrong is an error.
    fn test(&self, generated: &GeneratedCase) -> Result<Option<FailedRun>, Fault> {
        let CaseRun { result, output, .. } = self.solution.run(&generated.case);
        match result.verdict {
            Verdict::Accepted => return Ok(None),
            Verdict::Skipped | Verdict::JudgeError => return Err(result.to_fault("the solution")),
            _ => {}
        }
        let spec = self.solution.spec();
        if spec.interactor.is_some() || !spec.checkers.is_empty() || self.generator.source.mutates()
        {
            self.generator.require_reference_passes(generated)?;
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

    /// Returns the first run that fails. If no run fails, the inner `Err` holds the number of
    /// inputs that the solution passed.
    fn search(
        &self,
        StressOptions { runs, seed, .. }: &StressOptions,
    ) -> Result<Result<FirstFailure<'a>, u64>, Fault> {
        let (name, steps) = ("searching", *runs as usize);
        (self.engine.observer)(ProgressEvent::Stage { name, steps });
        let source = &self.generator.source;
        let (passed, rejection) = (AtomicU64::new(0), Mutex::new(String::new()));
        let found = self.engine.find_first(1..=*runs, |run| {
            (self.engine.observer)(ProgressEvent::Steps(1));
            let (origin, input) = source.input(*seed, run, *runs)?;
            let case = input.and_then(|input| self.generator.generate(input));
            let context = |what| format!("JE on run {run} of --seed {seed} ({origin}): {what}");
            match case.and_then(|case| Ok((self.test(&case)?, case))) {
                Ok((Some(failure), case)) => return Some(Ok((run, origin, case, failure))),
                Ok((None, _)) => drop(passed.fetch_add(1, Ordering::Relaxed)),
                // Many mutations are illegal inputs, which is nobody's fault.
                Err(Fault::Problem(reason)) if source.mutates() => *lock(&rejection) = reason,
                Err(fault) => return Some(Err(fault.reworded(context))),
            }
            None
        });
        match (found.transpose()?, passed.into_inner()) {
            (None, 0) => Err(source.nothing_usable(&lock(&rejection))),
            (found, passed) => Ok(found.ok_or(passed)),
        }
    }

    /// Looks for a smaller case with the same verdict: first by running the generator with smaller
    /// sizes, and then by cutting the input down.
    fn shrink(
        &self,
        mut best: (GeneratedCase<'a>, FailedRun),
        origin: &InputOrigin,
        deadline: Instant,
    ) -> (GeneratedCase<'a>, FailedRun) {
        let (name, steps) = ("shrinking", 0);
        (self.engine.observer)(ProgressEvent::Stage { name, steps });
        let (source, (first, (result, _))) = (&self.generator.source, &best);
        let (verdict, length) = (result.verdict, first.input.bytes.len());
        let has_time = || Instant::now() < deadline && !self.engine.cancel.is_cancelled();
        let fails =
            |case: &GeneratedCase| self.test(case).ok()?.filter(|(r, _)| r.verdict == verdict);
        if let (&InputOrigin::Generator { seed, size }, None) = (origin, source.builtin()) {
            let sizes = std::iter::successors(Some(1), |size| Some(size + 1 + size / 8));
            let arguments = sizes
                .take_while(|&smaller| smaller < size)
                .flat_map(|size| {
                    (0..SEEDS_FOR_EACH_SIZE).map(move |index| (seed_of(seed, index), size))
                });
            let arguments = arguments.take_while(|_| has_time());
            let found = self.engine.find_first(arguments, |(seed, size)| {
                let input = source.generate(seed, size)?.ok();
                let input = input.filter(|input| input.bytes.len() < length)?;
                let case = self.generator.generate(input).ok()?;
                fails(&case).map(|failure| (case, failure))
            });
            best = found.unwrap_or(best);
        }
        let smaller = (self.generator).shrink(self.engine, &best.0.input, |_| has_time(), fails);
        smaller.unwrap_or(best)
    }
}

pub fn stress(
    session: &Session,
    target: &ProblemSelection,
    solution: &SolutionChoice,
    options: &StressOptions,
) -> Result<StressOutcome> {
    let mut problems = session.load(target, RequiredTestData::Nothing)?;
    solution.require_one_problem(&problems)?;
    let settled = session.settle(&mut problems, solution.parent_folder().as_deref())?;
    let (engine, problem, settled) = (&session.engine, &problems[0], &settled[0]);
    let saved = options.save.as_ref().map(|name| unused_case(problem, name));
    let saved = saved.transpose()?;
    let generator = CaseGenerator::new(session, problem, settled, options.max_size)?;
    let solution = engine.prepare(&solution.submission(session, problem)?, settled);
    let solution = match solution.map_err(Error::of_named_program)? {
        Ok(solution) => solution,
        Err(CompileErrorVerdict(errors)) => return Ok(StressOutcome::DoesNotCompile(errors)),
    };
    let test = StressTest {
        engine,
        generator,
        solution,
    };
    let (run, origin, first, failure) = match test.search(options)? {
        Ok(found) => found,
        Err(passed) => return Ok(StressOutcome::Passed(passed)),
    };
    let (first_length, deadline) = (
        first.input.bytes.len(),
        Instant::now() + options.shrink_time,
    );
    let (smallest, (mut result, output)) = test.shrink((first, failure), &origin, deadline);
    let ran_out_of_time = Instant::now() >= deadline;
    saved.iter().try_for_each(|case| smallest.save(case))?;
    session.diagnose(&test.solution, &smallest.case, &mut result);
    Ok(StressOutcome::Failed(Box::new(Counterexample {
        input: smallest.input.bytes,
        answer: smallest.answer,
        output,
        result,
        run,
        origin,
        first_length,
        may_be_illegal: test.generator.source.mutates() && !test.generator.has_validator,
        ran_out_of_time,
        saved,
    })))
}
