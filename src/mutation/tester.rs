//! Finds out, with as few runs as it can, whether a mutant passes all of a problem's cases.
//!
//! Nearly every mutant fails, and many loop for ever. So a mutant runs first on the cases that are
//! most likely to reject it, and under limits that come from what the original program needed.

use super::edits::EditPurpose;
use super::mutants::ProgramMutants;
use crate::engine::{Engine, MutantBuilder, PreparedProgram, SettledProblem};
use crate::model::{Bytes, CaseResult, Fault, FaultSource, Seconds, SubmissionResult, Verdict};
use crate::problem::Case;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

/// A right program is assumed to need little time for a case of at most this size.
const SMALL_CASE: Bytes = Bytes::kib(1);
/// If the original exceeds a limit on every small case, its times are unknown. A correct program is then
/// assumed to need the time limit divided by this number.
const TIME_LIMIT_DIVISOR: u32 = 50;

/// A case, with what is known about running mutants on it.
struct CaseForMutants<'a> {
    case: &'a Case,
    /// The original program's verdict.
    verdict: Verdict,
    /// About how long a right program needs. Without it, a mutant gets the problem's own limits.
    usual_time: Option<Duration>,
    rejections: AtomicUsize,
}

impl CaseForMutants<'_> {
    /// Returns `program` with the limits for this case.
    fn limit(&self, program: &PreparedProgram) -> PreparedProgram {
        let mut limits = program.limits();
        // Running times vary. With half the time limit, a useless edit cannot pass by being lucky.
        if self.verdict == Verdict::TimeLimit {
            limits.time = Seconds(limits.time.0 / 2);
        }
        let program = program.with_lower_limits(limits.time, limits.output);
        match self.usual_time {
            Some(time) => program.with_limits_near(time, Bytes(self.case.answer().size())),
            None => program,
        }
    }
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
    first_cases: Vec<CaseForMutants<'a>>,
    /// The other cases. The one that has rejected the most mutants so far is run first.
    other_cases: Vec<CaseForMutants<'a>>,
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
fn order_cases<'a>(
    cases: &[&'a Case],
    judged: &SubmissionResult,
    original: &PreparedProgram,
) -> [Vec<CaseForMutants<'a>>; 2] {
    let results: HashMap<&str, &CaseResult> =
        judged.cases.iter().map(|it| (&*it.name, it)).collect();
    let tested = |case: &'a Case| {
        let result = results.get(&*case.name);
        let verdict = result.map_or(Verdict::Skipped, |result| result.verdict);
        let usual_time = result
            .filter(|_| verdict == Verdict::Accepted)
            .map(|result| result.cpu());
        CaseForMutants {
            case,
            verdict,
            usual_time,
            rejections: AtomicUsize::new(0),
        }
    };
    let is_small = |case: &&Case| case.invocation.size() <= SMALL_CASE.0;
    let small = cases
        .iter()
        .copied()
        .filter(is_small)
        .filter_map(|case| results.get(&*case.name));
    let finished = small.filter(|it| it.run.is_some() && !it.verdict.is_over_limit());
    let small_time = finished
        .map(|it| it.cpu())
        .max()
        .unwrap_or(original.limits().time.0 / TIME_LIMIT_DIVISOR);

    let mut others = Vec::from_iter(cases.iter().copied().map(tested));
    if original.spec().suite.is_some() {
        // The tests share a process, so they keep their order and have the same limits.
        others
            .iter_mut()
            .for_each(|it| it.usual_time = Some(small_time));
        return [others, Vec::new()];
    }
    others.sort_by_cached_key(|it| (!it.verdict.is_failure(), it.case.invocation.size()));
    if !others.first().is_some_and(|it| it.verdict.is_failure()) {
        return [Vec::new(), others];
    }
    // Most edits change nothing about a failure, so the smallest failed case rejects them.
    let mut first = vec![others.remove(0)];
    if is_small(&first[0].case) {
        first[0].usual_time = Some(small_time);
    } else if let Some(passed) = others.iter().position(|it| it.usual_time.is_some()) {
        // A large failed case runs under the full time limit, which an endless loop would use up. So a
        // case that the original passes runs before it, and rejects those mutants under lower limits.
        first.insert(0, others.remove(passed));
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
        let [first_cases, other_cases] = order_cases(cases, judged, &original);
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
            let mut failure = run(&tested.limit(program))?;
            // An audit counts a mutant as killed only if it also fails under the problem's real limits.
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
