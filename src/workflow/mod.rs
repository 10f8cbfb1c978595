//! What each command does, from loaded problems to results. Nothing here prints.

mod batch;
pub mod bless;
mod candidate;
pub mod generate;
pub mod grade;
mod memory;
pub mod run;
pub mod scaffold;
pub mod stress;
mod timing;
pub mod verify;

pub use candidate::Contender;
pub use timing::settle_time_limit;

use crate::judge::Trouble;
use crate::model::Observer;
use crate::program::{BuildError, Builder};
use crate::sandbox::SandboxError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The user's arguments or files are at fault.
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Judge(String),
    #[error("interrupted")]
    Interrupted,
}

impl From<Trouble> for Error {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::Interrupted => Self::Interrupted,
            Trouble::Failed(message) => Self::Judge(message),
        }
    }
}

impl From<BuildError> for Error {
    fn from(error: BuildError) -> Self {
        match error {
            BuildError::Unrecognized(message) => Self::Usage(message),
            other => Trouble::from(other).into(),
        }
    }
}

impl From<SandboxError> for Error {
    fn from(error: SandboxError) -> Self {
        Trouble::from(error).into()
    }
}

impl From<crate::problem::ProblemError> for Error {
    fn from(error: crate::problem::ProblemError) -> Self {
        Self::Usage(error.to_string())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Judge(error.to_string())
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What every workflow works with.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub builder: &'a Builder,
    pub observer: Observer<'a>,
}

impl Context<'_> {
    /// Fails closed, once and before any work, where programs cannot be isolated as asked.
    fn require_sandbox(&self) -> Result<()> {
        self.builder.sandbox.lease(self.builder.options.isolation)?;
        Ok(())
    }

    /// Works through `items` in parallel as one stage of progress.
    fn stage<I: Send, T: Send>(
        &self,
        name: &'static str,
        items: Vec<I>,
        work: impl Fn(I) -> T + Sync,
    ) -> Vec<T> {
        use crate::model::Event;
        (self.observer)(Event::Stage {
            name,
            steps: items.len(),
        });
        crate::judge::schedule::map_in_order(items.into_iter(), |item| {
            let result = work(item);
            (self.observer)(Event::Step);
            result
        })
    }
}
