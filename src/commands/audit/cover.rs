//! Chooses the fewest inputs such that every faulty program fails on one of them. This is the
//! minimum hitting set problem.

use std::cmp::Reverse;
use std::collections::BTreeSet;

/// The problem is NP-hard, so after this many steps the best choice so far is used.
const MAX_STEPS: usize = 20_000;

/// The state of a branch-and-bound search.
struct HittingSetSearch {
    best: Option<Vec<usize>>,
    steps: usize,
}

impl HittingSetSearch {
    /// Tries each way to add inputs to `chosen` until it has an input from every set in `open`,
    /// which lists the sets that are not yet hit. The first complete choice is the one that a
    /// greedy algorithm would find.
    fn extend(&mut self, chosen: &mut Vec<usize>, open: &[&BTreeSet<usize>]) {
        let Some(hardest) = open.iter().min_by_key(|inputs| inputs.len()) else {
            self.best = Some(chosen.clone());
            return;
        };
        let mut options = Vec::from_iter(hardest.iter().copied());
        let gain = |input: &usize| open.iter().filter(|inputs| inputs.contains(input)).count();
        options.sort_by_cached_key(|input| Reverse(gain(input)));
        for input in options {
            let is_hopeless =
                |best: &Vec<usize>| chosen.len() + 1 >= best.len() || self.steps > MAX_STEPS;
            if self.best.as_ref().is_some_and(is_hopeless) {
                return;
            }
            self.steps += 1;
            let mut rest = open.to_vec();
            rest.retain(|inputs| !inputs.contains(&input));
            chosen.push(input);
            self.extend(chosen, &rest);
            chosen.pop();
        }
    }
}

/// Returns as few numbers as possible such that every non-empty set contains one of them. Lower
/// numbers are preferred in a tie.
pub fn fewest(sets: &[BTreeSet<usize>]) -> Vec<usize> {
    let distinct = BTreeSet::from_iter(sets.iter().filter(|set| !set.is_empty()));
    let mut search = HittingSetSearch {
        best: None,
        steps: 0,
    };
    search.extend(&mut Vec::new(), &Vec::from_iter(distinct));
    search.best.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_smaller_choice_meets_every_set() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let set = |_| (0..rng.usize(1..4)).map(|_| rng.usize(..8)).collect();
            let sets: Vec<BTreeSet<usize>> = (0..10).map(set).collect();
            let meets_all =
                |has: &dyn Fn(usize) -> bool| sets.iter().all(|set| set.iter().any(|&at| has(at)));
            let chosen = fewest(&sets);
            assert!(meets_all(&|at| chosen.contains(&at)));
            let choices = (0..=u8::MAX).filter(|bits| meets_all(&|at| bits >> at & 1 == 1));
            assert_eq!(
                choices.map(u8::count_ones).min(),
                Some(chosen.len() as u32),
                "{sets:?}"
            );
        }
    }
}
