//! Makes many distinct new cases at once.

use super::case_generator::{CaseGenerator, GeneratedCase};
use crate::engine::Engine;
use crate::files::Digest;
use crate::model::Fault;
use std::collections::HashSet;

/// Mutation often gives a duplicate or illegal input, so up to this many mutations are tried for
/// each input that is needed.
const MAX_MUTATION_ROUNDS: u64 = 5;

impl<'a> CaseGenerator<'a> {
    /// Returns up to `runs` new cases. Those most similar to the problem's own cases come first, and
    /// equally similar cases are ordered from small to large.
    pub fn generate_many(
        &self,
        engine: &Engine,
        seed: u64,
        runs: u64,
    ) -> Result<Vec<GeneratedCase<'a>>, Fault> {
        let source = &self.source;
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
            let answer = |(origin, input)| (origin, self.generate(input));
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
}
