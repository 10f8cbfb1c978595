//! Computes the diff of two sequences, and finds the name that is most similar to a word.

use similar::DiffOp;
use similar::algorithms::{Capture, Compact, Replace, myers};
use std::hash::Hash;

/// Returns the Myers diff. The convenience function of the `similar` crate is not used, because it
/// picks the algorithm at run time and so compiles all six algorithms for each type.
pub fn steps<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    let mut hook = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut hook, old, 0..old.len(), new, 0..new.len());
    hook.into_inner().into_inner().into_ops()
}

/// Returns the name that is most similar to `word`, if its similarity (from 0 to 1) is at least
/// `min_ratio`.
pub fn closest_name<'a>(word: &str, names: &[&'a str], min_ratio: f32) -> Option<&'a str> {
    let word: Vec<char> = word.chars().collect();
    let similarity = |name: &str| {
        let name: Vec<char> = name.chars().collect();
        let (word_len, name_len) = (word.len(), name.len());
        // Two strings of very different lengths cannot be similar. Checking that first means that a
        // very long `word` takes almost no time.
        let may_reach =
            2.0 * word_len.min(name_len) as f32 >= min_ratio * (word_len + name_len) as f32 - 0.01;
        may_reach.then(|| similar::diff_ratio(&steps(&word, &name), word_len, name_len))
    };
    let alike = (names.iter()).filter_map(|&name| Some((similarity(name)?, name)));
    let best = alike.min_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)))?;
    (best.0 >= min_ratio).then_some(best.1)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn the_closest_name_is_the_one_that_similar_finds(
            word in "[ab가]{1,8}",
            names in prop::collection::vec("[ab가]{0,8}", 0..6),
            min_ratio in prop::sample::select(vec![0.6, 0.7, 0.75]),
        ) {
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            let name_len = similar::get_close_matches(word.as_str(), &names, 1, min_ratio).pop();
            prop_assert_eq!(super::closest_name(&word, &names, min_ratio), name_len);
        }
    }
}
