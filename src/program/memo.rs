//! Computes each value once, however many workers ask for it at the same time.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    fn cell(&self, key: K) -> (Arc<OnceLock<V>>, bool) {
        let mut cells = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_new = !cells.contains_key(&key);
        (cells.entry(key).or_default().clone(), is_new)
    }

    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        self.cell(key).0.get_or_init(compute).clone()
    }

    /// Like `get`, but gives nothing while another worker is computing the value.
    pub fn get_unless_busy(&self, key: K, compute: impl FnOnce() -> V) -> Option<V> {
        match self.cell(key) {
            (cell, true) => Some(cell.get_or_init(compute).clone()),
            (cell, false) => cell.get().cloned(),
        }
    }
}
