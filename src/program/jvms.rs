//! The JVMs that stay running between builds, each shared by a few workers.

use crate::cache::Memo;
use crate::files::Digest;
use crate::mutex::lock;
use crate::sandbox::Service;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

/// A compile takes far less than the cases that follow it.
const WORKERS_PER_JVM: usize = 8;
/// After so many JVMs in a row have compiled nothing, as those before Java 11 cannot, none is started.
const MAX_FAILURES: u32 = 3;

#[derive(Default)]
pub struct Jvms {
    /// A lone source is compiled sooner without one.
    is_wanted: AtomicBool,
    slots: Memo<usize, Arc<Mutex<Slot>>>,
}

#[derive(Default)]
struct Slot {
    jvm: Option<(Digest, Service)>,
    failures: u32,
}

impl Jvms {
    /// Lends this worker's JVM to `work`, and ends it if that fails. `key` is the digest of its
    /// toolchain and of what it may read.
    pub fn with_one<T>(
        &self,
        key: Digest,
        start: impl FnOnce() -> Option<Service>,
        work: impl FnOnce(&mut Service) -> io::Result<T>,
    ) -> Option<T> {
        if !self.is_wanted.swap(true, Ordering::Relaxed) {
            return None;
        }
        let number = rayon::current_thread_index().unwrap_or(0) / WORKERS_PER_JVM;
        let slot = self.slots.get(number, |_| true, Arc::default);
        let mut slot = lock(&slot);
        let known = slot.jvm.take().filter(|(known, _)| *known == key);
        if known.is_none() && slot.failures >= MAX_FAILURES {
            return None;
        }
        slot.failures += 1;
        let mut jvm = known.map(|(_, jvm)| jvm).or_else(start)?;
        let made = work(&mut jvm).ok()?;
        jvm.empty_work_folder().ok()?;
        *slot = Slot {
            jvm: Some((key, jvm)),
            failures: 0,
        };
        Some(made)
    }
}
