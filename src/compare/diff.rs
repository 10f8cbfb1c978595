//! Aligns two sequences.

use similar::DiffOp;
use similar::algorithms::{Capture, Compact, Replace, myers};
use std::hash::Hash;

/// `similar`'s own shortcut picks the algorithm at run time, and so compiles all six for each type.
pub fn steps<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    let mut hook = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut hook, old, 0..old.len(), new, 0..new.len());
    hook.into_inner().into_inner().into_ops()
}

/// The name that shares the largest part of its letters with `word`, if that is at least `least`.
pub fn closest<'a>(word: &str, names: &[&'a str], least: f32) -> Option<&'a str> {
    let word: Vec<char> = word.chars().collect();
    let likeness = |name: &str| {
        let name: Vec<char> = name.chars().collect();
        let (ours, theirs) = (word.len(), name.len());
        // The lengths alone rule out most, and a very long word at no cost.
        let may_do = 2.0 * ours.min(theirs) as f32 >= least * (ours + theirs) as f32 - 0.01;
        may_do.then(|| similar::diff_ratio(&steps(&word, &name), ours, theirs))
    };
    let alike = names
        .iter()
        .filter_map(|&name| Some((likeness(name)?, name)));
    let best = alike.min_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)))?;
    (best.0 >= least).then_some(best.1)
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
            least in prop::sample::select(vec![0.6, 0.7, 0.75]),
        ) {
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            let theirs = similar::get_close_matches(word.as_str(), &names, 1, least).pop();
            prop_assert_eq!(super::closest(&word, &names, least), theirs);
        }
    }
}
