//! The sandbox as one piece of work sees it: with the token that cancels that work.

use super::cancel::Cancel;
use super::error::SandboxError;
use super::pool::{Isolation, Lease, Sandbox};
use std::sync::PoisonError;

#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub sandbox: &'a Sandbox,
    pub cancel: &'a Cancel,
}

impl<'a> Runner<'a> {
    pub fn lease(self, isolation: Isolation) -> Result<Lease<'a>, SandboxError> {
        self.sandbox.lease(isolation, self.cancel)
    }

    /// For every run that may go on beside others. It must not be nested.
    pub fn shared<T>(self, run: impl FnOnce() -> T) -> T {
        let cores = self.sandbox.cores.read();
        let _share = cores.unwrap_or_else(PoisonError::into_inner);
        run()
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
        let cores = self.sandbox.cores.write();
        let _all = cores.unwrap_or_else(PoisonError::into_inner);
        run()
    }
}
