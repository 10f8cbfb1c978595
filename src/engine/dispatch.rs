//! Shares tasks among the workers.
//!
//! A worker runs the next case of the oldest task that has one, and takes a new task only when there
//! is none. So one task uses every worker, and no more tasks are open at once than there are workers.

use super::instance::Engine;
use super::progress::Progress;
use super::result::{TaskResult, TaskResults};
use super::task::Task;
use crate::model::{Observer, ProgressEvent};
use crate::mutex::lock;
use crate::sandbox::CancelToken;
use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

#[derive(Default)]
struct Queue<'a> {
    state: Mutex<State<'a>>,
    changed: Condvar,
}

#[derive(Default)]
struct State<'a> {
    /// Each with the cases that no worker has taken yet, which are never none.
    open: VecDeque<(Arc<Progress<'a>>, VecDeque<usize>)>,
    /// Workers that are starting a task, and so may yet add cases.
    starting: usize,
    is_exhausted: bool,
}

enum Work<'q, 'a> {
    Case(Arc<Progress<'a>>, usize),
    Start(Starting<'q, 'a>),
}

/// Wakes the waiting workers however the start of a task ends, even by a panic.
struct Starting<'q, 'a>(&'q Queue<'a>);

impl Drop for Starting<'_, '_> {
    fn drop(&mut self) {
        lock(&self.0.state).starting -= 1;
        self.0.changed.notify_all();
    }
}

impl<'a> Queue<'a> {
    fn next(&self) -> Option<Work<'_, 'a>> {
        let must_wait = |s: &mut State| s.open.is_empty() && s.is_exhausted && s.starting > 0;
        let state = self.changed.wait_while(lock(&self.state), must_wait);
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        if let Some((progress, mut cases)) = state.open.pop_front() {
            let index = cases.pop_front()?;
            if !cases.is_empty() {
                state.open.push_front((progress.clone(), cases));
            }
            return Some(Work::Case(progress, index));
        }
        (!state.is_exhausted).then(|| {
            state.starting += 1;
            Work::Start(Starting(self))
        })
    }
}

impl Engine {
    /// Takes tasks as it has room for them, until they end or `cancel` is raised. Each case is a step.
    pub fn judge(
        &self,
        tasks: impl Iterator<Item = Task> + Send,
        cancel: &CancelToken,
        observer: Observer,
        deliver: impl Fn(TaskResult) + Sync,
    ) {
        let tasks = Mutex::new(tasks.take_while(|_| !cancel.is_cancelled()).fuse());
        let queue = Queue::default();
        let start = |task: Task| {
            let steps = task.cases.0.len();
            let progress = Progress::start(self, task, cancel);
            let cases = progress.cases_to_run();
            observer(ProgressEvent::Steps(steps - cases.len()));
            match cases.is_empty() {
                true => deliver(progress.finish()),
                false => (lock(&queue.state).open).push_back((Arc::new(progress), cases.into())),
            }
        };
        self.workers.broadcast(|_| {
            while let Some(work) = queue.next() {
                match work {
                    Work::Start(_starting) => {
                        let task = lock(&tasks).next();
                        match task {
                            Some(task) => start(task),
                            None => lock(&queue.state).is_exhausted = true,
                        }
                    }
                    Work::Case(progress, index) => {
                        progress.run_case(index);
                        observer(ProgressEvent::Steps(1));
                        if let Some(last) = Arc::into_inner(progress) {
                            deliver(last.finish());
                        }
                    }
                }
            }
        });
    }

    /// Judges the tasks as one stage of progress.
    pub fn judge_all(
        &self,
        tasks: Vec<Task>,
        cancel: &CancelToken,
        observer: Observer,
    ) -> TaskResults {
        observer(ProgressEvent::Stage {
            name: "judging",
            steps: tasks.iter().map(|task| task.cases.0.len()).sum(),
        });
        let results = Mutex::new(TaskResults::default());
        let deliver = |result| lock(&results).add(result);
        self.judge(tasks.into_iter(), cancel, observer, deliver);
        results.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
