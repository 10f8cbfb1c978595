//! Makes a failing input smaller while it keeps failing in the same way.

use super::smaller;
use super::trial::{Failure, Trial, seed_of};
use crate::model::Event;
use crate::problem::Tool;
use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Instant;

/// Seeds that each smaller size gets, when the generator is asked for a smaller failure.
const SEEDS_FOR_EACH_SIZE: u64 = 12;

/// Takes the first smaller input that fails alike, again and again until none does.
pub fn shrink(
    trial: &Trial,
    mut best: Failure,
    [seed, size]: [u64; 2],
    deadline: Instant,
) -> Failure {
    (trial.session.observer)(Event::Stage {
        name: "shrinking",
        steps: 0,
    });
    let verdict = best.result.verdict;
    let has_time = || Instant::now() < deadline && !trial.session.cancel.is_raised();
    // Only inputs that did not fail are noted, so that the order of the workers changes nothing.
    let harmless = Mutex::new(HashSet::new());
    let fails_alike = |input: Vec<u8>| {
        let digest = blake3::hash(&input);
        if harmless.lock().is_ok_and(|known| known.contains(&digest)) {
            return None;
        }
        let failure = trial
            .test(input)
            .ok()
            .flatten()
            .filter(|failure| failure.result.verdict == verdict);
        if let (None, Ok(mut known)) = (&failure, harmless.lock()) {
            known.insert(digest);
        }
        failure
    };
    let (tools, engine) = (&trial.problem.tools, &trial.session.engine);
    let builtin = [&tools.generator, &tools.reference]
        .into_iter()
        .find_map(|tool| match tool {
            Some(Tool::Builtin(builtin)) => Some(*builtin),
            _ => None,
        });
    if builtin.is_none() {
        let sizes = std::iter::successors(Some(1), |size| Some(size + 1 + size / 8))
            .take_while(|&s| s < size);
        let tries = sizes.flat_map(|size| {
            (0..SEEDS_FOR_EACH_SIZE).map(move |index| [seed_of(seed, index), size])
        });
        let smaller = |arguments| {
            trial
                .generate(arguments)
                .ok()
                .filter(|input| input.len() < best.input.len())
        };
        let found = engine.find_first(tries.take_while(|_| has_time()), |arguments| {
            fails_alike(smaller(arguments)?)
        });
        best = found.unwrap_or(best);
    }
    loop {
        let candidates = match builtin {
            Some(builtin) => builtin.shrink(&best.input),
            // Without a validator, nothing tells a smaller input from a broken one.
            None if tools.validators.is_empty() => return best,
            None => Box::new(smaller::candidates(&best.input)),
        };
        match engine.find_first(candidates.take_while(|_| has_time()), fails_alike) {
            Some(smaller) => best = smaller,
            None => return best,
        }
    }
}
