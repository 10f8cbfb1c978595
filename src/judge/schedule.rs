//! Hands work to the pool in order, and lets one run have the machine to itself.

use rayon::iter::{ParallelBridge, ParallelIterator};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{PoisonError, RwLock};

static MACHINE: RwLock<()> = RwLock::new(());

pub(super) fn alongside_others<T>(run: impl FnOnce() -> T) -> T {
    let _share = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
    run()
}

/// Runs once, and again with no other run going on if the first outcome is `doubtful`.
pub(super) fn until_sure<T, E>(
    run: impl Fn() -> Result<T, E>,
    doubtful: impl Fn(&T) -> bool,
) -> Result<T, E> {
    let first = alongside_others(&run)?;
    if !doubtful(&first) {
        return Ok(first);
    }
    drop(first);
    let _all = MACHINE.write().unwrap_or_else(PoisonError::into_inner);
    run()
}

/// Like a parallel `map`, but items start in order, so that the first ones finish first.
pub fn map_in_order<I: Send, T: Send>(
    items: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    let mut results: Vec<(usize, T)> = items
        .enumerate()
        .par_bridge()
        .map(|(at, item)| (at, work(item)))
        .collect();
    results.sort_by_key(|&(at, _)| at);
    results.into_iter().map(|(_, result)| result).collect()
}

/// The result of the earliest item that has one, whatever the number of workers.
pub fn first_found<I: Send, T: Send>(
    items: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> Option<T> + Sync,
) -> Option<T> {
    let earliest = AtomicUsize::new(usize::MAX);
    let wanted = items
        .enumerate()
        .take_while(|&(at, _)| at < earliest.load(Ordering::Relaxed));
    let found = wanted.par_bridge().filter_map(|(at, item)| {
        let result = work(item)?;
        earliest.fetch_min(at, Ordering::Relaxed);
        Some((at, result))
    });
    found.min_by_key(|&(at, _)| at).map(|(_, result)| result)
}
