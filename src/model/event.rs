//! How long jobs tell the command line about their progress without printing.

#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// A stage of `steps` steps begins, and the previous one is over.
    Stage {
        name: &'static str,
        steps: usize,
    },
    Step,
}

pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);
