//! Turns sources, executables and commands into [`Program`]s that the sandbox can run.
//!
//! [`resolve`] creates a [`BuildPlan`] from a submission's files without starting any process.
//! [`build`] then compiles the program as that plan describes.

mod build;
mod builder;
mod bundle;
mod command;
mod compile;
mod dialect;
mod elf;
mod error_origin;
mod external_files;
mod jvm_pool;
mod launch;
mod missing_symbols;
mod plan;
mod precompiled;
mod prepared_build;
mod primer;
pub mod resolve;
mod retries;
mod sandbox_hints;
mod sanitizers;
mod suite_build;
mod toolchain;
mod unbuffered;
mod warm_javac;

pub use build::{DiagnosticChanges, SourceEditor, build_jury_program, build_problem_program};
pub use builder::{BuildContext, SharedBuildState};
#[cfg(feature = "queue")]
pub use external_files::external_paths;
pub use external_files::unique_key;
pub use launch::Program;
pub use plan::{BuildReuse, CompileErrorVerdict, Compiled};
pub use prepared_build::PreparedBuild;
pub use toolchain::tool_info;
pub use unbuffered::unbuffered;
