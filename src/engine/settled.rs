//! The only form in which the engine takes a problem.

use crate::problem::{SettledLimits, Spec};
use crate::sandbox::Access;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A problem whose answers are hidden and whose limits are known. Only the engine can make one.
#[derive(Clone)]
pub struct SettledProblem {
    /// Tells it from others in this process, without reading its files as a digest would.
    pub(super) serial: u64,
    pub(super) spec: Arc<Spec>,
    pub(super) limits: Arc<SettledLimits>,
    pub(super) secrets: Arc<Access>,
}

impl SettledProblem {
    pub(super) fn new(spec: Arc<Spec>, limits: SettledLimits, secrets: Arc<Access>) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self {
            serial: COUNT.fetch_add(1, Ordering::Relaxed),
            spec,
            limits: Arc::new(limits),
            secrets,
        }
    }

    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    pub fn limits(&self) -> &SettledLimits {
        &self.limits
    }
}
