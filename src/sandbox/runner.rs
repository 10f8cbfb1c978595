//! Pairs the sandbox with the token that cancels one piece of work. It can retry a run after a
//! machine fault, or while no other program is running.

use super::cancel::CancelToken;
use super::error::SandboxError;
use super::isolation::Isolation;
use super::pool::{HelperLease, Sandbox};
use crate::model::FaultSource;
use std::sync::PoisonError;
use std::time::Duration;

/// The pauses before the second and the third attempt. They give a temporary machine fault time to
/// disappear.
const RETRY_DELAYS: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(100)];

#[derive(Clone, Copy)]
pub struct SandboxRunner<'a> {
    pub sandbox: &'a Sandbox,
    pub cancel: &'a CancelToken,
}

impl<'a> SandboxRunner<'a> {
    pub fn lease(self, isolation: Isolation) -> Result<HelperLease<'a>, SandboxError> {
        self.sandbox.lease(isolation, self.cancel)
    }

    /// Calls `run` while other programs may be running. Calls must not be nested.
    pub fn shared<T>(self, run: impl FnOnce() -> T) -> T {
        let cores = self.sandbox.cores.read();
        let _share = cores.unwrap_or_else(PoisonError::into_inner);
        run()
    }

    /// Calls `run` while no other program is running. Calls must not be nested.
    pub fn alone<T>(self, run: impl FnOnce() -> T) -> T {
        let cores = self.sandbox.cores.write();
        let _all = cores.unwrap_or_else(PoisonError::into_inner);
        run()
    }

    /// Calls `work`, and calls it again if `source` says that the machine caused a fault in the
    /// result. `work` is called at most three times.
    pub fn retry_transient<T>(
        self,
        work: impl Fn() -> T,
        source: impl Fn(&T) -> Option<FaultSource>,
    ) -> T {
        for delay in RETRY_DELAYS {
            let result = work();
            if source(&result) != Some(FaultSource::Machine) || self.cancel.is_cancelled() {
                return result;
            }
            tracing::info!(?delay, "retrying after a machine fault");
            std::thread::sleep(delay);
        }
        work()
    }

    /// Calls `run`. If `is_unreliable` says that other programs may have affected the result, calls
    /// `run` once more while no other program is running.
    pub fn retry_alone<T, E>(
        self,
        run: impl Fn() -> Result<T, E>,
        is_unreliable: impl Fn(&T) -> bool,
    ) -> Result<T, E> {
        let first = self.shared(&run)?;
        if !is_unreliable(&first) {
            return Ok(first);
        }
        drop(first);
        tracing::debug!("running again with no other program running");
        self.alone(run)
    }
}
