//! A problem's limits: the layers of settings that specify them (command line, per language, whole
//! problem), and the final values for each language.

use crate::language::Language;
use crate::model::{LimitOverrides, Limits, Seconds};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

/// The time limit should be at least this multiple of the time of an accepted solution, which may
/// otherwise fail on a slower machine. The Kattis format has the same default.
pub const MIN_ACCEPTED_MARGIN: f64 = 2.0;
/// A solution that is meant to be too slow should need at least this multiple of the time limit.
pub const MIN_TOO_SLOW_MARGIN: f64 = 1.5;

/// The sources of a problem's limits, from the highest precedence to the lowest.
#[derive(Clone, Debug, Default)]
pub struct LimitLayers {
    /// The limits given on the command line.
    pub flags: LimitOverrides,
    pub by_language: BTreeMap<Language, LimitOverrides>,
    pub all: LimitOverrides,
    /// How to infer the time limit if no other field specifies it.
    pub inference: Option<TimeInference>,
}

/// A rule for inferring a time limit. The time of the slowest accepted run is multiplied by
/// `factor`, and rounded up to a multiple of `step` seconds.
#[derive(Clone, Copy, Debug)]
pub struct TimeInference {
    pub factor: f64,
    pub step: f64,
}

impl TimeInference {
    pub fn limit_for(self, slowest: Duration) -> Seconds {
        let steps = (slowest.as_secs_f64() * self.factor / self.step).ceil();
        let seconds = (steps.max(1.0) * self.step).min(3600.0);
        Seconds(Duration::from_secs_f64(seconds))
    }
}

/// The final limits, after the layers and the defaults have been applied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SettledLimits {
    /// The limits of every language that is not in `by_language`.
    pub all: Limits,
    pub by_language: BTreeMap<Language, Limits>,
}

impl LimitLayers {
    /// Returns how to infer the time limit, or `None` if the limit is already specified or cannot
    /// be inferred.
    pub fn pending_inference(&self) -> Option<TimeInference> {
        let given = self.flags.time.or(self.all.time);
        self.inference.filter(|_| given.is_none())
    }

    /// Returns the limits for a solution that generates answers, with a time limit of at least
    /// `min_time`. These limits do not depend on the command line or on this machine's speed.
    pub fn for_jury(&self, min_time: Seconds) -> SettledLimits {
        let mut layers = self.clone();
        let own_time = self.all.time.unwrap_or(min_time);
        layers.flags = LimitOverrides::default();
        layers.flags.time = Some(Seconds(own_time.0.max(min_time.0)));
        layers.settle(None)
    }

    /// Combines the layers into the final limits. The `inferred` time limit is used only if no
    /// layer specifies a time limit.
    pub fn settle(&self, inferred: Option<Seconds>) -> SettledLimits {
        let mut base = self.all;
        base.time = base.time.or(inferred);
        let settle = |own: LimitOverrides| self.flags.or(own).or(base).with_defaults();
        let languages = self.by_language.iter();
        let languages = languages.map(|(language, &own)| (language.clone(), settle(own)));
        SettledLimits {
            all: settle(LimitOverrides::default()),
            by_language: languages.collect(),
        }
    }
}

impl SettledLimits {
    pub fn of(&self, language: &Language) -> Limits {
        *self.by_language.get(language).unwrap_or(&self.all)
    }
}
