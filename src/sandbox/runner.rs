//! The sandbox as one piece of work sees it: with the token that cancels that work.

use super::cancel::CancelToken;
use super::error::SandboxError;
use super::isolation::Isolation;
use super::pool::{HelperLease, Sandbox};
use crate::model::FaultSource;
use std::sync::PoisonError;
use std::time::Duration;

/// Before the second attempt and the third, so that a passing trouble has time to pass.
const PAUSES: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(100)];

#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub sandbox: &'a Sandbox,
    pub cancel: &'a CancelToken,
}

impl<'a> Runner<'a> {
    pub fn lease(self, isolation: Isolation) -> Result<HelperLease<'a>, SandboxError> {
        self.sandbox.lease(isolation, self.cancel)
    }

    /// For every run that may go on beside others. It must not be nested.
    pub fn shared<T>(self, run: impl FnOnce() -> T) -> T {
        let cores = self.sandbox.cores.read();
        let _share = cores.unwrap_or_else(PoisonError::into_inner);
        run()
    }

    /// For a run beside which no other may go on. It must not be nested.
    pub fn alone<T>(self, run: impl FnOnce() -> T) -> T {
        let cores = self.sandbox.cores.write();
        let _all = cores.unwrap_or_else(PoisonError::into_inner);
        run()
    }

    /// Does `work` again after a pause while the machine is to blame for how it ends.
    pub fn retry_transient<T>(
        self,
        work: impl Fn() -> T,
        blame: impl Fn(&T) -> Option<FaultSource>,
    ) -> T {
        for pause in PAUSES {
            let outcome = work();
            if blame(&outcome) != Some(FaultSource::Machine) || self.cancel.is_cancelled() {
                return outcome;
            }
            std::thread::sleep(pause);
        }
        work()
    }

    /// Runs once, and again with no other run going on if the first outcome is `doubtful`.
    pub fn retry_alone<T, E>(
        self,
        run: impl Fn() -> Result<T, E>,
        doubtful: impl Fn(&T) -> bool,
    ) -> Result<T, E> {
        let first = self.shared(&run)?;
        if !doubtful(&first) {
            return Ok(first);
        }
        drop(first);
        self.alone(run)
    }
}
