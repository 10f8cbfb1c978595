//! How long jobs tell the command line about their progress without printing.

#[derive(Clone, Copy, Debug)]
pub enum ProgressEvent<'a> {
    /// A stage of `steps` steps begins, and the previous one is over.
    Stage {
        name: &'static str,
        steps: usize,
    },
    Steps(usize),
    /// Something to know before the work is done.
    Warning(&'a str),
    /// How work that has no end is getting on.
    #[cfg_attr(not(feature = "queue"), expect(dead_code))]
    Notice(&'a str),
}

pub type Observer<'a> = &'a (dyn Fn(ProgressEvent) + Sync);

/// An observer that outlives the call that it was passed to.
pub type SharedObserver = std::sync::Arc<dyn Fn(ProgressEvent) + Send + Sync>;
