//! Makes a failing input smaller while it keeps failing in the same way.

use super::trial::{Failure, Trial};
use crate::fuzz::{Input, Origin, seed_of};
use crate::model::ProgressEvent;
use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Instant;

/// Seeds that each smaller size gets, when the generator is asked for a smaller failure.
const SEEDS_FOR_EACH_SIZE: u64 = 12;

/// Takes the first smaller input that fails alike, again and again until none does.
pub fn shrink<'a>(
    trial: &Trial<'a>,
    mut best: Failure<'a>,
    origin: &Origin,
    deadline: Instant,
) -> Failure<'a> {
    (trial.session.observer)(ProgressEvent::Stage {
        name: "shrinking",
        steps: 0,
    });
    let (verdict, pattern) = (best.result.verdict, best.question.input.pattern);
    let has_time = || Instant::now() < deadline && !trial.session.cancel.is_cancelled();
    // Only inputs that did not fail are noted, so that the order of the workers changes nothing.
    let harmless = Mutex::new(HashSet::new());
    let fails_alike = |bytes: Vec<u8>| {
        let digest = blake3::hash(&bytes);
        if harmless.lock().is_ok_and(|known| known.contains(&digest)) {
            return None;
        }
        let failure = trial
            .test(Input { bytes, pattern })
            .ok()
            .flatten()
            .filter(|failure| failure.result.verdict == verdict);
        if let (None, Ok(mut known)) = (&failure, harmless.lock()) {
            known.insert(digest);
        }
        failure
    };
    let (source, engine) = (&trial.examiner.source, &trial.session.engine);
    if let (&Origin::Generator { seed, size }, None) = (origin, source.builtin()) {
        let sizes = std::iter::successors(Some(1), |size| Some(size + 1 + size / 8))
            .take_while(|&s| s < size);
        let tries = sizes.flat_map(|size| {
            (0..SEEDS_FOR_EACH_SIZE).map(move |index| [seed_of(seed, index), size])
        });
        let smaller = |[seed, size]: [u64; 2]| {
            let input = source.generate(seed, size)?.ok()?.bytes;
            (input.len() < best.question.input.bytes.len()).then_some(input)
        };
        let found = engine.find_first(tries.take_while(|_| has_time()), |arguments| {
            fails_alike(smaller(arguments)?)
        });
        best = found.unwrap_or(best);
    }
    loop {
        let candidates = source.smaller(&best.question.input.bytes);
        match engine.find_first(candidates.take_while(|_| has_time()), fails_alike) {
            Some(smaller) => best = smaller,
            None => return best,
        }
    }
}
