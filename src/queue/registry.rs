//! Which workers there are. They may join and leave at any time.

use super::names::VERSION;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

/// A worker that has answered no roll call for so long has gone.
const WORKER_TIMEOUT: Duration = Duration::from_secs(8);

/// What a worker says of itself. Every version must be able to read it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorkerInfo {
    pub name: String,
    pub version: String,
    #[serde(default)]
    pub jobs: usize,
    /// The built-in languages whose tools it has.
    #[serde(default)]
    pub languages: BTreeSet<String>,
}

#[derive(Default)]
pub struct WorkerRegistry(BTreeMap<String, (WorkerInfo, Instant)>);

impl WorkerRegistry {
    /// Returns a warning when it first hears of a worker that cannot serve.
    pub fn note(&mut self, info: WorkerInfo) -> Option<String> {
        let is_other_version = info.version != *VERSION && !self.0.contains_key(&info.name);
        let warning = is_other_version.then(|| {
            format!(
                "the worker {} gets no task: it is version {}, and this is {}; install the same minejudge on both",
                info.name, info.version, *VERSION
            )
        });
        self.0.insert(info.name.clone(), (info, Instant::now()));
        warning
    }

    /// Nobody can answer while the server is away, so that time does not count.
    pub fn pause_timeouts(&mut self, time: Duration) {
        for (_, heard) in self.0.values_mut() {
            *heard = (*heard + time).min(Instant::now());
        }
    }

    /// By name.
    pub fn present(&self) -> Vec<&WorkerInfo> {
        let heard = self
            .0
            .values()
            .filter(|(_, heard)| heard.elapsed() < WORKER_TIMEOUT);
        heard
            .map(|(info, _)| info)
            .filter(|info| info.version == *VERSION)
            .collect()
    }
}
