//! Decides whose work runs next on a fixed number of workers. It knows nothing about judging.
//!
//! Work is queued in steps, such as one build or one case. A job is a group of steps, such as those
//! of one task. When a worker becomes free, it goes to a caller of the highest priority, and
//! callers of equal priority take turns. A caller's oldest job goes first. So one task can use
//! every worker, and a caller never has more tasks started than there are workers. A step that is
//! running is never interrupted.

use crate::mutex::lock;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, mpsc};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// Runs only when no work of normal priority is waiting. This suits a rejudge.
    Low,
    Normal,
}

/// A source of work that takes turns with the others, such as one command or one student.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caller {
    id: u64,
    priority: Priority,
}

/// Identifies a group of steps that belong together, such as those of one task.
#[derive(Clone, Copy, Debug)]
pub struct JobId {
    caller: Caller,
    pub number: u64,
}

/// Returns a number that is higher than all earlier ones.
fn next_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Caller {
    pub fn new(priority: Priority) -> Self {
        let id = next_number();
        Self { id, priority }
    }

    pub fn new_job(self) -> JobId {
        JobId {
            caller: self,
            number: next_number(),
        }
    }
}

/// Starts a step when a worker is free for it. It must not block.
type StartStep = Box<dyn FnOnce(WorkerPermit) + Send>;

/// One caller's waiting steps, ordered by the number of their job and then by arrival.
type WaitingSteps = BTreeMap<(u64, u64), StartStep>;

#[derive(Default)]
struct SchedulerState {
    busy_workers: usize,
    /// The callers that have waiting steps. The one that has waited longest for a turn is first.
    callers: VecDeque<(Caller, WaitingSteps)>,
}

impl SchedulerState {
    fn steps_of(&mut self, caller: Caller) -> &mut WaitingSteps {
        let known = self.callers.iter().position(|(other, _)| *other == caller);
        let index = known.unwrap_or(self.callers.len());
        if known.is_none() {
            self.callers.push_back((caller, WaitingSteps::new()));
        }
        &mut self.callers[index].1
    }

    fn next_step(&mut self) -> Option<StartStep> {
        let priority = |&index: &usize| Reverse(self.callers[index].0.priority);
        let first = (0..self.callers.len()).min_by_key(priority)?;
        let (caller, mut steps) = self.callers.remove(first)?;
        let (_, step) = steps.pop_first()?;
        if !steps.is_empty() {
            self.callers.push_back((caller, steps));
        }
        Some(step)
    }
}

pub struct Scheduler {
    threads: ThreadPool,
    state: Mutex<SchedulerState>,
    worker_freed: Condvar,
}

/// The right to use one worker. Dropping it passes the worker on to the next waiting step.
pub struct WorkerPermit(Arc<Scheduler>);

impl Drop for WorkerPermit {
    fn drop(&mut self) {
        let mut state = lock(&self.0.state);
        if let Some(start) = state.next_step() {
            drop(state);
            return start(Self(self.0.clone()));
        }
        state.busy_workers -= 1;
        self.0.worker_freed.notify_all();
    }
}

impl Scheduler {
    /// With `workers` set to 0, there is one worker for each core.
    pub fn new(workers: usize) -> Result<Arc<Self>, ThreadPoolBuildError> {
        // Without a panic handler, rayon would abort the process when a step panics, which would
        // end every other caller's work.
        let threads = ThreadPoolBuilder::new().panic_handler(drop);
        Ok(Arc::new(Self {
            threads: threads.num_threads(workers).build()?,
            state: Mutex::default(),
            worker_freed: Condvar::new(),
        }))
    }

    pub fn workers(&self) -> usize {
        self.threads.current_num_threads()
    }

    fn enqueue(self: &Arc<Self>, job: JobId, start: StartStep) {
        let mut state = lock(&self.state);
        if state.busy_workers < self.workers() {
            state.busy_workers += 1;
            drop(state);
            return start(WorkerPermit(self.clone()));
        }
        let position = (job.number, next_number());
        state.steps_of(job.caller).insert(position, start);
    }

    /// Runs `step` on one of the scheduler's threads when its turn comes.
    pub fn spawn(self: &Arc<Self>, job: JobId, step: impl FnOnce() + Send + 'static) {
        let start = |permit: WorkerPermit| {
            permit.0.clone().threads.spawn(move || {
                let _permit = permit;
                step();
            });
        };
        self.enqueue(job, Box::new(start));
    }

    /// Asks for a worker for a step that runs on the caller's own thread. If the job is withdrawn
    /// first, the channel closes without a permit.
    pub fn request_permit(self: &Arc<Self>, job: JobId) -> mpsc::Receiver<WorkerPermit> {
        let (sender, receiver) = mpsc::sync_channel(1);
        self.enqueue(job, Box::new(move |permit| drop(sender.send(permit))));
        receiver
    }

    /// Drops the steps of `job` that have not started.
    pub fn withdraw(&self, job: JobId) {
        let mut state = lock(&self.state);
        let positions = (job.number, 0)..=(job.number, u64::MAX);
        let steps = state
            .steps_of(job.caller)
            .extract_if(positions, |_, _| true);
        // Dropping a step may delete its temporary directory, which must not happen while the lock
        // is held.
        let _withdrawn = Vec::from_iter(steps);
        state.callers.retain(|(_, steps)| !steps.is_empty());
        drop(state);
    }

    /// Blocks until no step is running or waiting.
    pub fn wait_until_idle(&self) {
        let is_busy = |state: &mut SchedulerState| state.busy_workers > 0;
        drop(self.worker_freed.wait_while(lock(&self.state), is_busy));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A scheduler with one worker, which stays busy until [`Self::run`] is called.
    struct PausedScheduler {
        scheduler: Arc<Scheduler>,
        permit: WorkerPermit,
        order: Arc<Mutex<Vec<String>>>,
    }

    impl PausedScheduler {
        fn new() -> Self {
            let scheduler = Scheduler::new(1).unwrap();
            let job = Caller::new(Priority::Normal).new_job();
            let permit = scheduler.request_permit(job).recv().unwrap();
            Self {
                scheduler,
                permit,
                order: Arc::default(),
            }
        }

        fn add(&self, job: JobId, name: &str) {
            let (order, name) = (self.order.clone(), name.to_owned());
            self.scheduler.spawn(job, move || lock(&order).push(name));
        }

        /// Returns the names of the steps in the order in which they ran.
        fn run(self) -> String {
            drop(self.permit);
            self.scheduler.wait_until_idle();
            lock(&self.order).join(" ")
        }
    }

    #[test]
    fn a_new_job_goes_before_500_waiting_jobs_of_low_priority() {
        let (paused, rejudge) = (PausedScheduler::new(), Caller::new(Priority::Low));
        (0..500).for_each(|_| paused.add(rejudge.new_job(), "slow"));
        paused.add(Caller::new(Priority::Normal).new_job(), "new");
        assert_eq!(paused.run(), format!("new{}", " slow".repeat(500)));
    }

    #[test]
    fn callers_of_equal_priority_take_turns() {
        let paused = PausedScheduler::new();
        for (name, jobs) in [("a", 4), ("b", 1), ("c", 2)] {
            let caller = Caller::new(Priority::Normal);
            (0..jobs).for_each(|_| paused.add(caller.new_job(), name));
        }
        assert_eq!(paused.run(), "a b c a c a a");
    }

    #[test]
    fn the_steps_of_an_older_job_go_first_even_if_they_arrive_later() {
        let (paused, caller) = (PausedScheduler::new(), Caller::new(Priority::Normal));
        let (older, newer) = (caller.new_job(), caller.new_job());
        for (job, name) in [(newer, "build"), (older, "case1"), (older, "case2")] {
            paused.add(job, name);
        }
        assert_eq!(paused.run(), "case1 case2 build");
    }

    #[test]
    fn withdrawing_a_job_drops_its_steps_and_no_others() {
        let (paused, caller) = (PausedScheduler::new(), Caller::new(Priority::Normal));
        let jobs = [(); 3].map(|()| caller.new_job());
        for (job, name) in jobs.into_iter().zip(["a", "b", "c"]).cycle().take(6) {
            paused.add(job, name);
        }
        let request = paused.scheduler.request_permit(jobs[1]);
        paused.scheduler.withdraw(jobs[1]);
        paused
            .scheduler
            .withdraw(Caller::new(Priority::Normal).new_job());
        assert!(request.recv().is_err());
        assert_eq!(paused.run(), "a a c c");
    }

    #[test]
    fn a_step_that_panics_frees_its_worker() {
        let (paused, job) = (PausedScheduler::new(), Caller::new(Priority::Low).new_job());
        paused
            .scheduler
            .spawn(job, || panic!("this step is meant to panic"));
        paused.add(job, "next");
        assert_eq!(paused.run(), "next");
    }

    #[test]
    fn permits_and_spawned_steps_share_the_same_workers() {
        let (scheduler, job) = (
            Scheduler::new(2).unwrap(),
            Caller::new(Priority::Low).new_job(),
        );
        let [first, _second, third] = [(); 3].map(|()| scheduler.request_permit(job));
        let (sender, has_run) = mpsc::channel();
        scheduler.spawn(job, move || sender.send(()).unwrap());
        assert!(third.try_recv().is_err());
        drop(first);
        let permit = third.try_recv().unwrap();
        assert!(has_run.try_recv().is_err());
        drop(permit);
        has_run.recv().unwrap();
    }
}
