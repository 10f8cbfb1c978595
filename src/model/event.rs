//! The events through which long work reports its progress. Only the command line prints them.

#[derive(Clone, Copy, Debug)]
pub enum ProgressEvent<'a> {
    /// A stage of `steps` steps begins, and the previous one is over.
    Stage {
        name: &'static str,
        steps: usize,
    },
    Steps(usize),
    /// A warning that the user should see before the work is done.
    Warning(&'a str),
    /// A status line from a command that runs until it is stopped, such as `worker`.
    #[cfg_attr(not(feature = "queue"), expect(dead_code))]
    Notice(&'a str),
}

pub type Observer<'a> = &'a (dyn Fn(ProgressEvent) + Sync);

/// An observer that outlives the call that it was passed to.
pub type SharedObserver = std::sync::Arc<dyn Fn(ProgressEvent) + Send + Sync>;
