//! Turns sources, executables and commands into [`Program`]s that the sandbox can run.

mod advice;
mod arrange;
mod as_is;
mod builder;
mod bundle;
mod cache;
mod compile;
mod gather;
mod java;
mod launch;
mod memo;
mod precompiled;
mod stage;
mod toolchain;

pub use advice::FixedInput;
pub use builder::{BuildOptions, Builder};
pub use cache::{Cache, Key};
pub use launch::Program;
pub use stage::{Role, Staged};

use crate::sandbox::SandboxError;

#[derive(Clone, Debug, thiserror::Error)]
pub enum BuildError {
    /// The author's fault.
    #[error("{0}")]
    Rejected(String),
    /// It is not clear what program this is.
    #[error("{0}")]
    Unrecognized(String),
    #[error("{0}")]
    NoToolchain(String),
    #[error("{0}")]
    Failed(String),
    #[error("interrupted")]
    Interrupted,
}

impl From<SandboxError> for BuildError {
    fn from(error: SandboxError) -> Self {
        match error {
            SandboxError::Interrupted => Self::Interrupted,
            other => Self::Failed(other.to_string()),
        }
    }
}

impl From<std::io::Error> for BuildError {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(format!("cannot prepare the program: {error}"))
    }
}

type Result<T, E = BuildError> = std::result::Result<T, E>;
