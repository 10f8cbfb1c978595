//! The events through which long operations report their progress. Only the `cli` module prints
//! them.

#[derive(Clone, Copy, Debug)]
pub enum ProgressEvent<'a> {
    /// A new stage of the work begins, and the previous stage is over. `steps` is the total for the
    /// new stage's progress bar.
    Stage {
        name: &'static str,
        steps: usize,
    },
    Steps(usize),
    /// A warning that the user should see before the work is done.
    Warning(&'a str),
    /// A status line from a command that runs until it is stopped, such as `worker`.
    Notice(&'a str),
}

pub type Observer<'a> = &'a (dyn Fn(ProgressEvent) + Sync);

/// An observer that outlives the call that it was passed to.
pub type SharedObserver = std::sync::Arc<dyn Fn(ProgressEvent) + Send + Sync>;
