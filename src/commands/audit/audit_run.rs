//! Runs every accepted program on every generated case, and decides which failures can be trusted.

use super::program::{AuditedProgram, is_over_limit};
use crate::engine::Engine;
use crate::files::Digest;
use crate::fuzz::{CaseGenerator, DistanceFromCases, GeneratedCase};
use crate::model::{Fault, Verdict};
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

/// Mutation often gives a duplicate or illegal input, so up to this many mutations are tried for
/// each input that is needed.
const MAX_MUTATION_ROUNDS: u64 = 5;
/// Shrinking is limited by the number of tries and not by time, so that the same seed always gives
/// the same result.
const MAX_SHRINK_TRIES: usize = 300;
/// To check that a shrunk input is legal, it is given to at most this many of the programs that
/// passed the original input.
const MAX_WITNESSES: usize = 3;

pub struct AuditRun<'a> {
    pub engine: &'a Engine,
    pub generator: CaseGenerator<'a>,
    /// The generated cases. Those most similar to the problem's own cases come first, and equally
    /// similar cases are ordered from small to large.
    pub cases: Vec<Arc<GeneratedCase<'a>>>,
    pub programs: Vec<AuditedProgram>,
    /// For each case, how much its input differs from the problem's own inputs. It is `None` unless
    /// some program fails the case and the input appears to be legal.
    trusted: Vec<Option<DistanceFromCases>>,
}

fn generate_cases<'a>(
    engine: &Engine,
    generator: &CaseGenerator<'a>,
    seed: u64,
    runs: u64,
) -> Result<Vec<GeneratedCase<'a>>, Fault> {
    let source = &generator.source;
    let (mut cases, mut seen, mut rejection) = (Vec::new(), HashSet::new(), String::new());
    for round in 0..if source.mutates() {
        MAX_MUTATION_ROUNDS
    } else {
        1
    } {
        let numbers = Vec::from_iter(round * runs + 1..=(round + 1) * runs);
        let make_input = |run| source.input(seed, run, runs);
        let made = engine.map_with_progress("making inputs", numbers, make_input);
        let mut inputs = Vec::new();
        for (origin, input) in made.into_iter().flatten() {
            let input =
                input.map_err(|fault| fault.reworded(|what| format!("{origin}: {what}")))?;
            if cases.len() + inputs.len() < runs as usize
                && seen.insert(Digest::of_bytes(&input.bytes))
            {
                inputs.push((origin, input));
            }
        }
        let answer = |(origin, input)| (origin, generator.generate(input));
        for (origin, case) in engine.map_with_progress("answering", inputs, answer) {
            match case {
                Ok(case) => cases.push(case),
                Err(Fault::Problem(reason)) if source.mutates() => rejection = reason,
                Err(fault) => return Err(fault.reworded(|what| format!("{origin}: {what}"))),
            }
        }
        if cases.len() == runs as usize {
            break;
        }
    }
    if cases.is_empty() {
        return Err(source.nothing_usable(&rejection));
    }
    cases.sort_by_cached_key(|case| (source.reach(&case.input.bytes), case.input.bytes.len()));
    Ok(cases)
}

impl<'a> AuditRun<'a> {
    pub fn run(
        engine: &'a Engine,
        generator: CaseGenerator<'a>,
        programs: Vec<AuditedProgram>,
        seed: u64,
        runs: u64,
    ) -> Result<Self, Fault> {
        let cases = generate_cases(engine, &generator, seed, runs)?;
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
                is_over_limit(program.failure_on(index)?),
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
            .any(|p| p.is_slow && p.failure_on(start).is_some_and(is_over_limit))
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
