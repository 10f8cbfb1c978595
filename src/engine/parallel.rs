//! Parallel loops for work that is not a task. Each item waits for a worker in the same way as a
//! case of a task, so these loops respect the same priorities and the same limit on workers.

use super::instance::Engine;
use crate::model::ProgressEvent;
use crate::mutex::lock;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    /// Whether this thread is working on an item of a parallel loop.
    static HOLDS_WORKER: Cell<bool> = const { Cell::new(false) };
}

impl Engine {
    /// Calls `step` repeatedly on all workers until one call returns `Break`. Then waits for the
    /// calls that have already begun.
    fn repeat(&self, step: &(dyn Fn() -> ControlFlow<()> + Sync)) {
        // A nested loop runs on the worker that this thread already holds. Waiting for a second
        // worker could deadlock.
        if HOLDS_WORKER.get() {
            while step().is_continue() {}
            return;
        }
        let (scheduler, job) = (&self.shared.scheduler, self.caller.new_job());
        let is_done = AtomicBool::new(false);
        let work = || {
            let mut request = scheduler.request_permit(job);
            while !is_done.load(Ordering::SeqCst)
                && let Ok(_permit) = request.recv()
            {
                HOLDS_WORKER.set(true);
                let flow = step();
                HOLDS_WORKER.set(false);
                if flow.is_break() || is_done.load(Ordering::SeqCst) {
                    is_done.store(true, Ordering::SeqCst);
                    return scheduler.withdraw(job);
                }
                // The next permit is requested before this one is released, so that lower-priority
                // work cannot take the worker in between.
                request = scheduler.request_permit(job);
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..self.workers() {
                // If a thread cannot be started, the other threads do its work.
                let _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
    }

    /// Works on `items` in parallel, starting them in order, and returns their results in order.
    /// With `stop_at_first`, no further item starts once one has given a result.
    fn filter_map<I, T: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        work: impl Fn(I) -> Option<T> + Sync,
        stop_at_first: bool,
    ) -> Vec<T> {
        let items = Mutex::new(items.fuse().enumerate());
        let results = Mutex::new(BTreeMap::new());
        self.repeat(&|| {
            let Some((index, item)) = lock(&items).next() else {
                return ControlFlow::Break(());
            };
            if let Some(result) = work(item) {
                lock(&results).insert(index, result);
                if stop_at_first {
                    return ControlFlow::Break(());
                }
            }
            ControlFlow::Continue(())
        });
        std::mem::take(&mut *lock(&results)).into_values().collect()
    }

    /// Maps `items` in parallel. They start in order, and the results are in order.
    pub fn map<I, T: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        work: impl Fn(I) -> T + Sync,
    ) -> Vec<T> {
        self.filter_map(items, |item| Some(work(item)), false)
    }

    /// Works on the items in parallel, and returns the result of the earliest item that gives a
    /// result. The answer does not depend on the number of workers.
    pub fn find_first<I, T: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        work: impl Fn(I) -> Option<T> + Sync,
    ) -> Option<T> {
        self.filter_map(items, work, true).into_iter().next()
    }

    /// Maps `items` in parallel, with a progress bar that is labelled `name`.
    pub fn map_with_progress<I: Send, T: Send>(
        &self,
        name: &'static str,
        items: Vec<I>,
        work: impl Fn(I) -> T + Sync,
    ) -> Vec<T> {
        let steps = items.len();
        (self.observer)(ProgressEvent::Stage { name, steps });
        self.map(items.into_iter(), |item| {
            let result = work(item);
            (self.observer)(ProgressEvent::Steps(1));
            result
        })
    }
}
