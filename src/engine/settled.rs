//! A problem that is ready to be judged, which is the only form that the engine accepts.

use crate::problem::{ProblemSpec, SettledLimits};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A problem whose answers are hidden and whose limits are known. Only the engine can make one.
#[derive(Clone)]
pub struct SettledProblem {
    /// A number that identifies the problem within this process. A digest is not used, because
    /// computing it would read all of the problem's files.
    pub(super) serial: u64,
    pub(super) spec: Arc<ProblemSpec>,
    pub(super) limits: Arc<SettledLimits>,
}

impl SettledProblem {
    pub(super) fn new(spec: Arc<ProblemSpec>, limits: SettledLimits) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self {
            serial: COUNT.fetch_add(1, Ordering::Relaxed),
            spec,
            limits: Arc::new(limits),
        }
    }

    /// Returns the same problem with other settings or limits. Its files stay hidden.
    pub fn variant(&self, change: impl FnOnce(&mut ProblemSpec, &mut SettledLimits)) -> Self {
        let mut spec = ProblemSpec::clone(&self.spec);
        let mut limits = SettledLimits::clone(&self.limits);
        change(&mut spec, &mut limits);
        Self::new(Arc::new(spec), limits)
    }

    pub fn spec(&self) -> &ProblemSpec {
        &self.spec
    }

    /// Returns the time limit for a submission in `language`, with any allowance for the
    /// sanitizers.
    #[cfg(feature = "queue")]
    pub fn time_limit_of(&self, language: &crate::language::Language) -> crate::model::Seconds {
        let has_sanitizers = self
            .spec
            .languages
            .config(language)
            .is_some_and(|row| row.sanitize.is_some());
        let limits = self.limits.of(language);
        match self.spec.build.sanitize && has_sanitizers {
            true => limits.under_sanitizers().time,
            false => limits.time,
        }
    }

    pub fn limits(&self) -> &SettledLimits {
        &self.limits
    }
}
