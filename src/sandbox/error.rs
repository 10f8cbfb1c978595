//! The errors that prevent a program from being run, and their conversion to `Fault`.

use super::execution::MachineInterference;
use crate::model::Fault;
use std::io;

#[derive(Debug, thiserror::Error)]
pub enum SandboxError {
    #[error("interrupted")]
    Cancelled,
    #[error("cannot isolate programs on this machine: {}. {}", .0, isolation_advice())]
    CannotIsolate(String),
    #[error("--run-as: {0}")]
    CannotRunAs(String),
    #[error("cannot start {program}: {cause}")]
    CannotStart { program: String, cause: io::Error },
    #[error(transparent)]
    Interference(MachineInterference),
    #[error("cannot run the program: {0}")]
    Io(#[from] io::Error),
}

fn isolation_advice() -> &'static str {
    match cfg!(target_os = "linux") && rustix::process::geteuid().is_root() {
        true => {
            "In a container, pass --run-as USER to run submissions as another user. \
             If you trust the code, pass --no-sandbox to run it unprotected"
        }
        false => "If you trust the code, pass --no-sandbox to run it unprotected",
    }
}

impl From<SandboxError> for Fault {
    fn from(error: SandboxError) -> Self {
        match &error {
            SandboxError::Cancelled => Self::Cancelled,
            SandboxError::CannotStart { cause, .. }
                if cause.raw_os_error() == Some(libc::ENOEXEC) =>
            {
                Self::Submission(error.to_string())
            }
            _ => Self::Machine(error.to_string()),
        }
    }
}
