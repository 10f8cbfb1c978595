//! Runs every accepted program on every generated case, and decides which failures can be trusted.

use super::program::AuditedProgram;
use crate::engine::Engine;
use crate::fuzz::{CaseGenerator, DistanceFromCases, GeneratedCase};
use crate::model::{Fault, Verdict};
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Shrinking is limited by the number of tries and not by time, so that the same seed always gives
/// the same result.
const MAX_SHRINK_TRIES: usize = 300;
/// To check that a shrunk input is legal, it is given to at most this many of the programs that
/// passed the original input.
const MAX_WITNESSES: usize = 3;

pub struct AuditRun<'a> {
    pub engine: &'a Engine,
    pub generator: CaseGenerator<'a>,
    /// The generated cases, in the order of [`CaseGenerator::generate_many`].
    pub cases: Vec<Arc<GeneratedCase<'a>>>,
    pub programs: Vec<AuditedProgram>,
    /// For each case, how much its input differs from the problem's own inputs. It is `None` unless
    /// some program fails the case and the input appears to be legal.
    trusted: Vec<Option<DistanceFromCases>>,
}

impl<'a> AuditRun<'a> {
    pub fn run(
        engine: &'a Engine,
        generator: CaseGenerator<'a>,
        programs: Vec<AuditedProgram>,
        seed: u64,
        runs: u64,
    ) -> Result<Self, Fault> {
        let cases = generator.generate_many(engine, seed, runs)?;
        let run_all = |mut program: AuditedProgram| program.run_all(&cases).map(|()| program);
        let programs = engine.map_with_progress("auditing", programs, run_all);
        let programs: Vec<AuditedProgram> = programs.into_iter().collect::<Result<_, _>>()?;
        let trusted = engine.map(cases.iter().enumerate(), |(index, case)| {
            let is_legal = generator.has_validator || programs.iter().any(|p| p.passes(index));
            let is_failed = programs.iter().any(|p| p.failure_on(index).is_some());
            let is_trusted =
                is_legal && is_failed && generator.require_reference_passes(case).is_ok();
            is_trusted.then(|| generator.source.reach(&case.input.bytes))
        });
        let cases = cases.into_iter().map(Arc::new).collect();
        Ok(Self {
            engine,
            generator,
            cases,
            programs,
            trusted,
        })
    }

    /// Returns the indexes of the most convincing cases that `program` fails. These are the cases
    /// most similar to the problem's own cases. Among them, a wrong answer or a crash is preferred
    /// to an exceeded limit.
    pub fn best_failures(&self, program: &AuditedProgram) -> BTreeSet<usize> {
        let rank = |index: usize| {
            Some((
                self.trusted[index]?,
                program.failure_on(index)?.is_over_limit(),
            ))
        };
        let best = (0..self.cases.len()).filter_map(rank).min();
        let is_best = |&index: &usize| best.is_some() && rank(index) == best;
        (0..self.cases.len()).filter(is_best).collect()
    }

    /// Shrinks the case at index `start`. Every program in `failing` fails the smaller case with
    /// the same verdict as the original case.
    pub fn shrink(
        &self,
        start: usize,
        failing: &[&AuditedProgram],
    ) -> Option<Arc<GeneratedCase<'a>>> {
        // The case is not shrunk if a slow program exceeds a limit on it, because each try would
        // take the whole time limit.
        if failing
            .iter()
            .any(|p| p.is_slow && p.failure_on(start).is_some_and(Verdict::is_over_limit))
        {
            return None;
        }
        // Without a validator, an input counts as legal only if another accepted program passes it.
        let mut witnesses = Vec::from_iter(self.programs.iter().filter(|p| p.passes(start)));
        let passed_cases =
            |p: &AuditedProgram| (0..self.cases.len()).filter(|&at| p.passes(at)).count();
        witnesses.sort_by_cached_key(|witness| Reverse(passed_cases(witness)));
        witnesses.truncate(MAX_WITNESSES);
        let fails = |case: &GeneratedCase| {
            let fails_alike =
                |p: &&AuditedProgram| p.quick_verdict(case).ok() == p.failure_on(start);
            let passes = |p: &&AuditedProgram| p.quick_verdict(case) == Ok(Verdict::Accepted);
            let is_trusted = failing.iter().all(fails_alike)
                && (self.generator.has_validator || witnesses.iter().any(passes));
            is_trusted.then(|| self.generator.require_reference_passes(case).ok())?
        };
        let (input, has_tries) = (&self.cases[start].input, |tries| tries < MAX_SHRINK_TRIES);
        let (smaller, ()) = self
            .generator
            .shrink(self.engine, input, has_tries, fails)?;
        Some(Arc::new(smaller))
    }
}
