//! The one resolver: from a submission's files to a plan for building them, under the problem's terms.
//!
//! `outline` skims each file, `graph` tells which uses which, `choose` picks the program among
//! them, and `stage` lays its files out. Nothing here starts a process or writes a file.

mod advice;
mod choose;
mod decode;
mod executable;
mod fingerprint;
mod graph;
mod headers;
mod java;
mod outline;
mod resolver;
mod stage;
#[cfg(test)]
mod tests;
mod tokens;

pub use choose::{NoChoice, choose};
pub use fingerprint::fingerprint;
pub use graph::is_one_by_reference;
pub use resolver::resolve;
