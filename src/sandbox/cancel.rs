//! A request to stop some work, which every thread that does that work can see.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Code that waits for a program checks its `CancelToken` at least this often.
pub(super) const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// A flag that asks running work to stop. Clones share the flag, so cancelling one clone cancels
/// all of them.
#[derive(Clone, Default)]
pub struct CancelToken {
    flag: Arc<AtomicBool>,
    parent: Option<Arc<CancelToken>>,
}

impl CancelToken {
    /// Returns a child token. Cancelling this token also cancels the child, but cancelling the
    /// child does not affect this token.
    pub fn child(&self) -> Self {
        Self {
            flag: Arc::default(),
            parent: Some(Arc::new(self.clone())),
        }
    }

    pub fn cancel(&self) {
        self.flag.store(true, Ordering::SeqCst);
    }

    /// Returns the flag itself, for a signal handler to set.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.flag.clone()
    }

    pub fn is_cancelled(&self) -> bool {
        self.flag.load(Ordering::SeqCst) || self.parent.as_ref().is_some_and(|p| p.is_cancelled())
    }
}
