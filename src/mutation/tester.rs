//! Finds out, with as few runs as it can, whether a mutant passes all of a problem's cases.
//!
//! Nearly every mutant fails, and many loop for ever. So a mutant runs first on the cases that are
//! most likely to reject it, and under limits that come from what the original program needed.

use super::edits::EditPurpose;
use super::mutants::ProgramMutants;
use crate::engine::{Engine, MutantBuilder, PreparedProgram, SettledProblem};
use crate::model::{
    Bytes, CaseResult, Fault, FaultSource, Seconds, SubmissionResult, Termination, Verdict,
};
use crate::problem::Case;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

/// A right program is assumed to need little time for a case of at most this size.
const SMALL_CASE: Bytes = Bytes::kib(1);

/// The limits under which a mutant runs on one case.
#[derive(Clone, Copy)]
enum MutantLimits {
    /// Low limits, for a case on which a right program needs about this much time.
    Near(Duration),
    /// Half the problem's time limit, for a case on which the original is too slow. An edit that
    /// changes nothing could otherwise pass by chance.
    HalfTime,
    Full,
}

struct TestedCase<'a> {
    case: &'a Case,
    limits: MutantLimits,
    rejections: AtomicUsize,
}

pub enum MutantOutcome {
    DoesNotCompile,
    FailsACase,
    PassesEveryCase(Box<PreparedProgram>),
}

pub struct MutantTester<'a> {
    mutants: &'a ProgramMutants<'a>,
    builder: MutantBuilder,
    purpose: EditPurpose,
    /// The original program, built in the same way as its mutants.
    pub original: PreparedProgram,
    /// The cases that every mutant runs first, in this order.
    first_cases: Vec<TestedCase<'a>>,
    /// The other cases. The one that has rejected the most mutants so far is run first.
    other_cases: Vec<TestedCase<'a>>,
}

/// Returns the verdict. A checker that breaks on a mutant's output has not accepted it, so only a
/// fault of the machine or a cancellation is an error.
fn verdict_of(result: &CaseResult) -> Result<Verdict, Fault> {
    match result.fault == Some(FaultSource::Machine) || result.verdict == Verdict::Skipped {
        true => Err(result.to_fault("an edited program")),
        false => Ok(result.verdict),
    }
}

/// Returns the cases that come first, and the others. `judged` is the original program's result.
fn order_cases<'a>(cases: &[&'a Case], judged: &SubmissionResult) -> [Vec<TestedCase<'a>>; 2] {
    let results: HashMap<&str, &CaseResult> =
        judged.cases.iter().map(|it| (&*it.name, it)).collect();
    let result_of = |case: &Case| results.get(&*case.name).copied();
    let verdict_on =
        |case: &Case| result_of(case).map_or(Verdict::Skipped, |result| result.verdict);
    let is_finished = |result: &&CaseResult| {
        result
            .run
            .is_some_and(|run| run.termination == Termination::Exited)
            && result.verdict != Verdict::TimeLimit
    };
    let tested = |case: &'a Case| TestedCase {
        case,
        limits: match result_of(case).map(|result| (result.verdict, result.cpu())) {
            Some((Verdict::Accepted, time)) => MutantLimits::Near(time),
            Some((Verdict::TimeLimit, _)) => MutantLimits::HalfTime,
            _ => MutantLimits::Full,
        },
        rejections: AtomicUsize::new(0),
    };
    let mut others = Vec::from_iter(cases.iter().copied().map(tested));
    others.sort_by_cached_key(|it| (!verdict_on(it.case).is_failure(), it.case.invocation.size()));
    if !others
        .first()
        .is_some_and(|it| verdict_on(it.case).is_failure())
    {
        return [Vec::new(), others];
    }
    // Most edits change nothing about a failure, so the smallest failed case rejects them.
    let mut first = vec![others.remove(0)];
    if first[0].case.invocation.size() <= SMALL_CASE.0 {
        let small = cases
            .iter()
            .filter(|case| case.invocation.size() <= SMALL_CASE.0);
        let times = small
            .filter_map(|case| result_of(case))
            .filter(is_finished)
            .map(CaseResult::cpu);
        first[0].limits = times.max().map_or(first[0].limits, MutantLimits::Near);
    }
    // Without low limits for that case, a passed case first removes the mutants that loop for ever.
    let passed = others
        .iter()
        .position(|it| matches!(it.limits, MutantLimits::Near(_)));
    if let Some(at) = passed.filter(|_| !matches!(first[0].limits, MutantLimits::Near(_))) {
        first.insert(0, others.remove(at));
    }
    [first, others]
}

impl<'a> MutantTester<'a> {
    /// `judged` is the result of the original program on `cases`.
    pub fn new(
        engine: &Engine,
        problem: &SettledProblem,
        cases: &[&'a Case],
        mutants: &'a ProgramMutants<'a>,
        judged: &SubmissionResult,
        purpose: EditPurpose,
    ) -> Result<Self, Fault> {
        // An audit counts the mutants that compile. A search needs to know only which ones pass.
        let checks_syntax = purpose == EditPurpose::AddBug;
        let (builder, original) =
            MutantBuilder::new(engine, problem, mutants.original, checks_syntax)?;
        let [first_cases, other_cases] = match problem.spec().suite {
            None => order_cases(cases, judged),
            Some(_) => {
                // Tests may share a process, so they keep their order and have one limit.
                let finished = judged
                    .cases
                    .iter()
                    .filter(|it| it.verdict != Verdict::TimeLimit);
                let limits = finished
                    .map(CaseResult::cpu)
                    .max()
                    .map_or(MutantLimits::HalfTime, MutantLimits::Near);
                let tested = |&case| TestedCase {
                    case,
                    limits,
                    rejections: AtomicUsize::new(0),
                };
                [cases.iter().map(tested).collect(), Vec::new()]
            }
        };
        Ok(Self {
            mutants,
            builder,
            purpose,
            original,
            first_cases,
            other_cases,
        })
    }

    /// Builds the mutant with this number, and runs it until it fails a case.
    pub fn test(&self, number: usize) -> Result<MutantOutcome, Fault> {
        let change = || serde_json::to_string(&self.mutants.change(number)).unwrap_or_default();
        tracing::debug!("trying the edit {}", change());
        Ok(match self.builder.build(&self.mutants.sources(number))? {
            None => MutantOutcome::DoesNotCompile,
            Some(program) if self.passes(&program)? => {
                MutantOutcome::PassesEveryCase(program.into())
            }
            Some(_) => MutantOutcome::FailsACase,
        })
    }

    /// Returns whether `program` passes every case.
    pub fn passes(&self, program: &PreparedProgram) -> Result<bool, Fault> {
        let mut others = Vec::from_iter(&self.other_cases);
        others.sort_by_cached_key(|it| Reverse(it.rejections.load(Ordering::Relaxed)));
        let all = Vec::from_iter(self.first_cases.iter().chain(others));
        let together = if program.spec().suite.is_some() {
            all.len().max(1)
        } else {
            1
        };
        for batch in all.chunks(together) {
            let (cases, tested) = (Vec::from_iter(batch.iter().map(|it| it.case)), batch[0]);
            let run = |program: &PreparedProgram| {
                program
                    .first_failure(&cases)
                    .as_ref()
                    .map(verdict_of)
                    .transpose()
            };
            let limited = match tested.limits {
                MutantLimits::Near(time) => {
                    program.with_limits_near(time, Bytes(tested.case.answer().size()))
                }
                MutantLimits::HalfTime => program.with_lower_limits(
                    Seconds(program.limits().time.0 / 2),
                    program.limits().output,
                ),
                MutantLimits::Full => program.clone(),
            };
            let mut failure = run(&limited)?;
            // An audit reports that the cases reject the mutant, which must be true under their own limits.
            if self.purpose == EditPurpose::AddBug && failure.is_some_and(Verdict::is_over_limit) {
                failure = run(program)?;
            }
            if failure.is_some() {
                tested.rejections.fetch_add(1, Ordering::Relaxed);
                return Ok(false);
            }
        }
        Ok(true)
    }
}
