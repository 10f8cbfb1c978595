//! Submits a task, and gives its caller a handle with which to follow it or cancel it.

use super::instance::Engine;
use super::result::{TaskEvent, TaskResult};
use super::running_task::RunningTask;
use super::scheduler::JobId;
use super::task::Task;
use crate::model::{Fault, ProgressEvent};
use crate::mutex::lock;
use std::sync::{Arc, Mutex, mpsc};

/// A task that has been submitted. Dropping the handle cancels the task.
pub struct TaskHandle {
    /// The submitter's engine, with a cancel token that belongs to this task alone.
    engine: Engine,
    job: JobId,
    events: Mutex<mpsc::Receiver<TaskEvent>>,
}

impl TaskHandle {
    /// Kills the task's running programs, and drops its cases that have not started.
    pub fn cancel(&self) {
        self.engine.cancel.cancel();
        self.engine.shared.scheduler.withdraw(self.job);
    }

    /// Passes the task's events to `on_event` as they happen, and returns its result.
    pub fn wait(&self, mut on_event: impl FnMut(TaskEvent)) -> TaskResult {
        for event in lock(&self.events).iter() {
            match event {
                TaskEvent::Finished(result) => return *result,
                event => on_event(event),
            }
        }
        // The channel closed without a result, so the last step was withdrawn or it panicked.
        self.engine
            .check_cancelled()
            .err()
            .unwrap_or_else(Fault::after_panic)
            .into()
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
        let (job, (events, receiver)) = (self.caller.new_job(), mpsc::channel());
        let engine = Self {
            cancel: self.cancel.child(),
            ..self.clone()
        };
        let handle = TaskHandle {
            engine: engine.clone(),
            job,
            events: Mutex::new(receiver),
        };
        let span = tracing::info_span!("task", id = job.number, problem = task.problem.spec.name);
        self.shared.scheduler.spawn(job, move || {
            let _entered = span.enter();
            let (task, cases) = RunningTask::start(engine.clone(), task, events);
            let task = Arc::new(task);
            for index in cases {
                let (task, span) = (task.clone(), span.clone());
                engine.shared.scheduler.spawn(job, move || {
                    let _entered = span.enter();
                    task.run_case(index);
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
        let submit = |task: Task| (task.case_count(), self.submit(task));
        let submitted = Vec::from_iter(tasks.into_iter().map(submit));
        let wait = |(mut cases_left, handle): (usize, TaskHandle)| {
            let result = handle.wait(|event| {
                if let TaskEvent::CaseFinished { .. } = event {
                    cases_left -= 1;
                    (self.observer)(ProgressEvent::Steps(1));
                }
            });
            (self.observer)(ProgressEvent::Steps(cases_left));
            result
        };
        submitted.into_iter().map(wait).collect()
    }
}
