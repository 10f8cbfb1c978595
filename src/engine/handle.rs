//! Submits a task, and gives its caller a handle with which to follow it or cancel it.

use super::instance::Engine;
use super::result::{TaskEvent, TaskResult};
use super::running_task::RunningTask;
use super::scheduler::JobId;
use super::task::{Task, TaskCachePolicy};
use crate::model::{Fault, ProgressEvent};
use crate::mutex::lock;
use std::sync::{Arc, Mutex, mpsc};

/// A task that has been submitted. Dropping the handle cancels the task.
pub struct TaskHandle {
    /// A clone of the submitter's `Engine`, with a cancel token that belongs only to this task.
    engine: Engine,
    job: JobId,
    events: Mutex<mpsc::Receiver<TaskEvent>>,
    /// The result has its own channel, so that events do not wake a caller who ignores them.
    result: Mutex<mpsc::Receiver<Box<TaskResult>>>,
}

impl TaskHandle {
    /// Kills the task's running programs, and drops its cases that have not started.
    pub fn cancel(&self) {
        self.engine.cancel.cancel();
        self.engine.shared.scheduler.withdraw(self.job);
    }

    /// Blocks until the task's next event. Returns `None` once the task has ended.
    pub fn next_event(&self) -> Option<TaskEvent> {
        lock(&self.events).recv().ok()
    }

    /// Blocks until the task has ended, and returns its result.
    pub fn wait(&self) -> TaskResult {
        if let Ok(result) = lock(&self.result).recv() {
            return *result;
        }
        // The channel closed without a result, so the task's last step was withdrawn or panicked.
        let cancelled = self.engine.check_cancelled().err();
        cancelled.unwrap_or_else(Fault::after_panic).into()
    }
}

impl Drop for TaskHandle {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Engine {
    /// Queues `task` under this caller's priority, and returns at once.
    pub fn submit(&self, task: Task) -> TaskHandle {
        let (events, event_receiver) = mpsc::channel();
        let (result, result_receiver) = mpsc::sync_channel(1);
        let job = self.caller.new_job();
        let engine = Self {
            cancel: self.cancel.child(),
            is_plain: self.is_plain || task.reuse == TaskCachePolicy::Plain,
            ..self.clone()
        };
        let handle = TaskHandle {
            engine: engine.clone(),
            job,
            events: Mutex::new(event_receiver),
            result: Mutex::new(result_receiver),
        };
        let span = tracing::info_span!("task", id = job.number, problem = task.problem.spec.name);
        self.shared.scheduler.spawn(job, move || {
            let _entered = span.enter();
            let (task, steps) = RunningTask::start(engine.clone(), task, events, result);
            let task = Arc::new(task);
            for step in steps {
                let (task, span) = (task.clone(), span.clone());
                engine.shared.scheduler.spawn(job, move || {
                    let _entered = span.enter();
                    task.run_step(step);
                    task.release();
                });
            }
            task.release();
        });
        handle
    }

    /// Judges `tasks` with one progress bar, and returns their results in the same order.
    pub fn judge_all(&self, tasks: Vec<Task>) -> Vec<TaskResult> {
        let (name, steps) = ("judging", tasks.iter().map(Task::case_count).sum());
        (self.observer)(ProgressEvent::Stage { name, steps });
        let handles = Vec::from_iter(tasks.into_iter().map(|task| self.submit(task)));
        handles.into_iter().map(|handle| handle.wait()).collect()
    }
}
