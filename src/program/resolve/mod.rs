//! Turns a submission's files into a build plan that follows the problem's submission rules.
//!
//! `outline` reads each file, `graph` finds the imports between files, and `select` picks the
//! program. `provided` adds the problem's files to the program, and `stage` arranges all files for
//! the build directory. `user_settings` adds flags, and the headers that `user_headers` finds. `call`
//! adds the driver for a function. No code in this module starts a process or writes a file.

mod call;
mod class_path;
mod cmake;
mod companions;
mod data_files;
mod decode;
mod directives;
mod driver;
mod editable_sources;
mod executable;
mod fingerprint;
mod folder_names;
mod forbid;
mod graph;
mod include_path;
mod java;
mod make;
mod outline;
mod provided;
mod resolver;
mod select;
mod selection;
mod source_hints;
mod stage;
mod staged_source;
mod suite;
mod symbols;
#[cfg(test)]
mod tests;
mod units;
mod user_headers;
mod user_settings;

pub use call::{missing_function_message, select_program};
pub use companions::used_companions;
pub use editable_sources::{EditableSource, editable_sources};
pub use fingerprint::fingerprint;
pub use graph::forms_one_program;
pub(super) use make::{compilers_in, named_compilers};
pub use resolver::resolve;
pub use selection::ProgramDetectionError;
pub(super) use suite::{missing_framework, remove_failed_tests};
pub use suite::{python_packages, suite_packages};
