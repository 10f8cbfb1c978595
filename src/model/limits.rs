//! The limits of one run, and the optional settings that are merged to produce those limits.

use super::{Bytes, Seconds};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// macOS allows a stack of just under 64 MiB, and a runtime needs some of that for itself.
const MAX_DEFAULT_STACK: Bytes = match cfg!(target_os = "macos") {
    true => Bytes::mib(60),
    false => Bytes(u64::MAX),
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time, user plus system.
    pub time: Seconds,
    /// Peak resident memory.
    pub memory: Bytes,
    pub output: Bytes,
    pub stack: Bytes,
}

impl Limits {
    /// Returns these limits raised by the time and memory that the sanitizers add.
    pub fn under_sanitizers(self) -> Self {
        Self {
            time: Seconds(self.time.0 * 5),
            memory: Bytes(self.memory.0 * 4) + Bytes::mib(256),
            stack: Bytes(self.stack.0 * 8)
                .min(Bytes::mib(2048).min(MAX_DEFAULT_STACK))
                .max(self.stack),
            output: self.output,
        }
    }

    /// The limits for checkers, interactors, validators and generators.
    pub const JURY: Self = Self {
        time: Seconds(Duration::from_secs(10)),
        memory: Bytes::mib(2048),
        output: Bytes::mib(256),
        stack: Bytes::mib(256),
    };

    pub fn wall(&self) -> Seconds {
        Seconds(self.time.0 * 2 + Duration::from_secs(1))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LimitOverrides {
    pub time: Option<Seconds>,
    pub memory: Option<Bytes>,
    pub output: Option<Bytes>,
    pub stack: Option<Bytes>,
}

impl LimitOverrides {
    /// Returns these settings, with each unset field taken from `fallback`.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            time: self.time.or(fallback.time),
            memory: self.memory.or(fallback.memory),
            output: self.output.or(fallback.output),
            stack: self.stack.or(fallback.stack),
        }
    }

    pub fn with_defaults(self) -> Limits {
        let memory = self.memory.unwrap_or(Bytes::mib(512));
        Limits {
            time: self.time.unwrap_or(Seconds(Duration::from_secs(2))),
            memory,
            output: self.output.unwrap_or(Bytes::mib(64)),
            stack: self.stack.unwrap_or(memory.min(MAX_DEFAULT_STACK)),
        }
    }
}
