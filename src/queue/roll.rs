//! Which workers there are. They may join and leave at any time.

use super::names::VERSION;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

/// A worker that has answered no roll call for so long has gone.
const SILENCE: Duration = Duration::from_secs(8);

/// What a worker says of itself. Every version must be able to read it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Card {
    pub name: String,
    pub version: String,
    #[serde(default)]
    pub jobs: usize,
    /// The built-in languages whose tools it has.
    #[serde(default)]
    pub languages: BTreeSet<String>,
}

#[derive(Default)]
pub struct Roll(BTreeMap<String, (Card, Instant)>);

impl Roll {
    /// Returns a warning when it first hears of a worker that cannot serve.
    pub fn note(&mut self, card: Card) -> Option<String> {
        let is_stranger = card.version != *VERSION && !self.0.contains_key(&card.name);
        let warning = is_stranger.then(|| {
            format!(
                "the worker {} gets no task: it is version {}, and this is {}; install the same minejudge on both",
                card.name, card.version, *VERSION
            )
        });
        self.0.insert(card.name.clone(), (card, Instant::now()));
        warning
    }

    /// Nobody can answer while the server is away, so that time does not count.
    pub fn excuse(&mut self, time: Duration) {
        for (_, heard) in self.0.values_mut() {
            *heard = (*heard + time).min(Instant::now());
        }
    }

    /// By name.
    pub fn present(&self) -> Vec<&Card> {
        let heard = self
            .0
            .values()
            .filter(|(_, heard)| heard.elapsed() < SILENCE);
        heard
            .map(|(card, _)| card)
            .filter(|card| card.version == *VERSION)
            .collect()
    }
}
