//! Turns sources, executables and commands into [`Program`]s that the sandbox can run.
//!
//! [`resolve`] makes a [`BuildPlan`] of a submission's files without starting anything, and
//! [`build`] carries the plan out.

mod attempts;
mod build;
mod builder;
mod bundle;
mod command;
mod compile;
mod diagnosis;
mod dialect;
mod elf;
mod jvms;
mod launch;
mod missing;
mod obstacles;
mod outside;
mod plan;
mod precompiled;
mod primer;
pub mod resolve;
mod sanitizers;
mod toolchain;
mod unbuffered;
mod warm_javac;

pub use build::{Build, build_jury_program, build_own};
pub use builder::{BuildState, Builder};
pub use launch::Program;
#[cfg(feature = "queue")]
pub use outside::named_paths;
pub use plan::{CompileError, Compiled};
pub use toolchain::known as known_tool;
pub use unbuffered::unbuffered;
