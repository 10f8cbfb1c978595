//! Keeps JVMs running between builds. Each is shared by a few workers.

use crate::cache::MemoryCache;
use crate::files::Digest;
use crate::mutex::lock;
use crate::sandbox::LineServerProcess;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

/// Workers can share a JVM because compiling takes far less time than running the cases.
const WORKERS_PER_JVM: usize = 8;
/// After this many JVMs fail in a row, no more are started. JVMs older than Java 11 always fail.
const MAX_FAILURES: u32 = 3;

#[derive(Default)]
pub struct JvmPool {
    /// Whether a JVM has been requested before. The first request gets no JVM, because plain
    /// `javac` is faster for a single source.
    is_wanted: AtomicBool,
    slots: MemoryCache<usize, Arc<Mutex<JvmSlot>>>,
}

#[derive(Default)]
struct JvmSlot {
    jvm: Option<(Digest, LineServerProcess)>,
    failures: u32,
}

impl JvmPool {
    /// Runs `work` with this worker's JVM, and stops the JVM if `work` fails. `key` is the digest
    /// of the JVM's toolchain and of the paths that the JVM may read.
    pub fn with_jvm<T>(
        &self,
        key: Digest,
        start: impl FnOnce() -> Option<LineServerProcess>,
        work: impl FnOnce(&mut LineServerProcess) -> io::Result<T>,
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
        *slot = JvmSlot {
            jvm: Some((key, jvm)),
            failures: 0,
        };
        Some(made)
    }
}
