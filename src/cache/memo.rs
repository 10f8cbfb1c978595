//! An in-memory cache that computes each value once, even if many workers ask for it at the same
//! time. It keeps only the most recently used values.

use crate::mutex::lock;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

type Cell<V> = Arc<Mutex<Option<V>>>;

/// An in-memory cache that keeps the most recently used values.
pub struct MemoryCache<K, V> {
    /// The entries, with the least recently used first.
    cells: Mutex<VecDeque<(K, Cell<V>)>>,
}

impl<K, V> Default for MemoryCache<K, V> {
    fn default() -> Self {
        Self {
            cells: Mutex::default(),
        }
    }
}

impl<K: PartialEq, V: Clone> MemoryCache<K, V> {
    /// The capacity equals the maximum number of workers, so that no value is evicted while it is
    /// being computed.
    const CAPACITY: usize = 256;

    fn cell(&self, key: K) -> Cell<V> {
        let mut cells = lock(&self.cells);
        let known = cells.iter().rposition(|(known, _)| *known == key);
        let known = known.and_then(|at| cells.remove(at));
        let (key, cell) = known.unwrap_or((key, Cell::default()));
        if cells.len() == Self::CAPACITY {
            cells.pop_front();
        }
        cells.push_back((key, cell.clone()));
        cell
    }

    fn fill(slot: &mut Option<V>, valid: impl FnOnce(&V) -> bool, make: impl FnOnce() -> V) -> V {
        slot.take_if(|known| !valid(known));
        slot.get_or_insert_with(make).clone()
    }

    /// Returns the cached value if it is still `valid`, and otherwise computes and stores a new
    /// one.
    pub fn get(&self, key: K, valid: impl FnOnce(&V) -> bool, compute: impl FnOnce() -> V) -> V {
        let cell = self.cell(key);
        let mut slot = lock(&cell);
        Self::fill(&mut slot, valid, compute)
    }

    /// Like `get`, but returns `None` instead of waiting if another worker holds the lock for this
    /// key.
    pub fn get_unless_busy(
        &self,
        key: K,
        valid: impl FnOnce(&V) -> bool,
        compute: impl FnOnce() -> V,
    ) -> Option<V> {
        let cell = self.cell(key);
        let mut slot = cell.try_lock().ok()?;
        Some(Self::fill(&mut slot, valid, compute))
    }

    /// Runs `work` while holding this key's lock. It stores no value.
    pub fn with_lock<T>(&self, key: K, work: impl FnOnce() -> T) -> T {
        let cell = self.cell(key);
        let _guard = lock(&cell);
        work()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn valid_values_are_kept_while_they_are_in_use() {
        let memo = MemoryCache::default();
        assert_eq!(memo.get(0, |_| true, || "first"), "first");
        assert_eq!(memo.get(0, |_| false, || "second"), "second");
        for key in 1..1000 {
            memo.get(key, |_| true, || "other");
            assert_eq!(memo.get(0, |_| true, || "third"), "second");
        }
        assert_eq!(memo.get(1, |_| true, || "again"), "again");
    }
}
