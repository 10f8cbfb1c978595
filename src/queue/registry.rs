//! Keeps track of the workers, which may join and leave at any time.

use super::names::VERSION;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

/// A worker that has answered no discovery request for this long is assumed to have left.
const WORKER_TIMEOUT: Duration = Duration::from_secs(8);

/// A worker's description of itself. Every version of minejudge must be able to read this.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorkerInfo {
    pub name: String,
    pub version: String,
    #[serde(default)]
    pub jobs: usize,
    /// The built-in languages whose toolchains the worker has.
    #[serde(default)]
    pub languages: BTreeSet<String>,
}

#[derive(Default)]
pub struct WorkerRegistry(BTreeMap<String, (WorkerInfo, Instant)>);

impl WorkerRegistry {
    /// Records that a worker has answered. Returns a warning if the worker runs another version of
    /// minejudge, but only on its first answer.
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

    /// Extends every worker's timeout by `time`, during which no worker could have answered.
    pub fn pause_timeouts(&mut self, time: Duration) {
        for (_, heard) in self.0.values_mut() {
            *heard = (*heard + time).min(Instant::now());
        }
    }

    /// Returns the live workers that run the same version of minejudge as this process, sorted by
    /// name.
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
