//! A problem's limits as its layers give them, and as they stand once they are settled.

use crate::language::Language;
use crate::model::{LimitOverrides, Limits, Seconds};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Clone, Debug, Default)]
pub struct LimitLayers {
    /// These outrank the problem's own.
    pub flags: LimitOverrides,
    pub by_language: BTreeMap<Language, LimitOverrides>,
    pub all: LimitOverrides,
    /// How to find the time limit where no layer gives it.
    pub inference: Option<TimeInference>,
}

/// The limit is the slowest accepted run times `factor`, rounded up to whole `step`s of seconds.
#[derive(Clone, Copy, Debug)]
pub struct TimeInference {
    pub factor: f64,
    pub step: f64,
}

impl TimeInference {
    pub fn limit_for(self, slowest: Duration) -> Seconds {
        let steps = (slowest.as_secs_f64() * self.factor / self.step).ceil();
        Seconds(Duration::from_secs_f64(
            (steps.max(1.0) * self.step).min(3600.0),
        ))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SettledLimits {
    all: Limits,
    by_language: BTreeMap<Language, Limits>,
}

impl LimitLayers {
    pub fn pending_inference(&self) -> Option<TimeInference> {
        match self.flags.time.or(self.all.time) {
            Some(_) => None,
            None => self.inference,
        }
    }

    /// For writing answers, which must depend neither on the flags nor on this machine's speed.
    pub fn for_jury(&self, least_time: Seconds) -> SettledLimits {
        let flags = LimitOverrides {
            time: Some(Seconds(
                self.all
                    .time
                    .map_or(least_time.0, |own| own.0.max(least_time.0)),
            )),
            ..LimitOverrides::default()
        };
        Self {
            flags,
            ..self.clone()
        }
        .settle(None)
    }

    /// `inferred` lies under all other layers.
    pub fn settle(&self, inferred: Option<Seconds>) -> SettledLimits {
        let base = self.all.or(LimitOverrides {
            time: inferred,
            ..LimitOverrides::default()
        });
        let settle = |own: LimitOverrides| self.flags.or(own).or(base).with_defaults();
        let languages = self.by_language.iter();
        SettledLimits {
            all: settle(LimitOverrides::default()),
            by_language: languages
                .map(|(language, &own)| (language.clone(), settle(own)))
                .collect(),
        }
    }
}

impl SettledLimits {
    /// Those for every language, and those of the languages that have their own.
    pub fn parts(&self) -> (Limits, &BTreeMap<Language, Limits>) {
        (self.all, &self.by_language)
    }

    pub fn of(&self, language: &Language) -> Limits {
        *self.by_language.get(language).unwrap_or(&self.all)
    }
}
