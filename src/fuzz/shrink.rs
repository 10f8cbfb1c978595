//! Makes a failing input smaller for as long as it keeps failing in the same way.

use super::case_generator::{CaseGenerator, GeneratedCase};
use super::source::GeneratedInput;
use crate::engine::Engine;
use crate::files::Digest;
use crate::mutex::lock;
use std::collections::HashSet;
use std::sync::Mutex;

impl<'a> CaseGenerator<'a> {
    /// Starting from `start`, repeatedly moves to the first smaller input for which `fails` returns
    /// `Some`, until no smaller input fails. Before each try, `may_continue` is called with the
    /// number of tries so far. Returns `None` if no input smaller than `start` fails.
    pub fn shrink<T: Send>(
        &self,
        engine: &Engine,
        start: &GeneratedInput<'a>,
        may_continue: impl Fn(usize) -> bool + Sync,
        fails: impl Fn(&GeneratedCase) -> Option<T> + Sync,
    ) -> Option<(GeneratedCase<'a>, T)> {
        // Only inputs that did not fail are remembered, so the result does not depend on the timing
        // of the worker threads.
        let passed = Mutex::new(HashSet::new());
        let try_input = |bytes: Vec<u8>| {
            let (digest, template) = (Digest::of_bytes(&bytes), start.template);
            let case = self
                .generate(GeneratedInput {
                    bytes,
                    template,
                    generator_run: None,
                })
                .ok();
            let failure = case.and_then(|case| fails(&case).map(|failure| (case, failure)));
            lock(&passed).extend(failure.is_none().then_some(digest));
            failure
        };
        let (mut best, mut tries) = (None::<(GeneratedCase, T)>, 0);
        loop {
            let smallest = best.as_ref().map_or(start, |(case, _)| &case.input);
            let candidates = (self.source.smaller(&smallest.bytes))
                .filter(|bytes| !lock(&passed).contains(&Digest::of_bytes(bytes)))
                .take_while(|_| {
                    tries += 1;
                    may_continue(tries - 1) && !engine.cancel.is_cancelled()
                });
            match engine.find_first(candidates, try_input) {
                Some(smaller) => best = Some(smaller),
                None => return best,
            }
        }
    }
}
