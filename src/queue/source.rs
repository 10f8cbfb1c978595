//! The interface through which a server gives the queue its tasks one at a time.

use crate::engine::{Priority, Task, TaskResult};

#[cfg_attr(not(feature = "queue"), expect(dead_code))]
pub trait TaskSource {
    /// Returns a task of at least the priority `lowest` if one is waiting, with a number that
    /// identifies it.
    fn next_task(&mut self, lowest: Priority) -> Option<(usize, Task)>;

    fn finish(&mut self, number: usize, result: TaskResult);

    /// Is told again and again how many programs the workers can run at once, or why they can run
    /// none.
    fn set_capacity(&mut self, capacity: Result<usize, String>);
}
