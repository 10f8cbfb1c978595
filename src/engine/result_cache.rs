//! Caches the results of cases, so that `grade` runs only what has changed.

use super::instance::Engine;
use crate::cache::DiskCache;
use crate::files::Digest;
use crate::model::{CaseResult, FailureCause};
use crate::problem::Case;
use serde::{Serialize, de::DeserializeOwned};
use std::collections::HashMap;
use std::io::{BufRead, BufReader};

/// Returns the digest of everything in a case that can affect its verdict.
pub fn case_key(case: &Case) -> Digest {
    Digest::of(&(&case.invocation, &case.expectation))
}

/// The cached results of one program on one problem. Each result is appended as a line of JSON.
pub struct CachedResults {
    engine: Engine,
    key: Digest,
}

impl CachedResults {
    /// Opens the results that are cached under the digest of `inputs`. `inputs` must hold
    /// everything that can affect a result, apart from the case.
    pub fn new(engine: &Engine, inputs: &impl Serialize) -> Self {
        let (engine, key) = (engine.clone(), DiskCache::key(inputs));
        Self { engine, key }
    }

    fn read<T: DeserializeOwned>(&self, kind: &str) -> HashMap<Digest, T> {
        let cache = &self.engine.shared.builds.cache;
        let log = cache.read(&format!("{}.{kind}", self.key)).into_iter();
        log.flat_map(|log| BufReader::new(log).split(b'\n'))
            .map_while(Result::ok)
            .filter_map(|line| serde_json::from_slice(&line).ok())
            .collect()
    }

    fn append(&self, kind: &str, key: Digest, value: &impl Serialize) {
        if let Ok(record) = serde_json::to_vec(&(key, value)) {
            let cache = &self.engine.shared.builds.cache;
            cache.append(&format!("{}.{kind}", self.key), &record);
        }
    }

    /// Returns the results by their [`case_key`].
    pub fn results(&self) -> HashMap<Digest, CaseResult> {
        self.read("results")
    }

    /// Adds a result to the cache, unless running the case again might give a different result.
    pub fn record(&self, case: &Case, result: &CaseResult) {
        if result.verdict.is_conclusive() && !result.is_unreliable {
            self.append("results", case_key(case), result);
        }
    }

    /// Returns what each diagnosis found, by the key of the case or cases that it ran.
    pub fn diagnoses(&self) -> HashMap<Digest, Option<FailureCause>> {
        self.read("diagnoses")
    }

    /// Adds a diagnosis to the cache, unless it may have been cut short by a cancellation.
    pub fn record_diagnosis(&self, key: Digest, cause: &Option<FailureCause>) {
        if !self.engine.cancel.is_cancelled() {
            self.append("diagnoses", key, cause);
        }
    }
}
