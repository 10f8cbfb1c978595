//! The one resolver: from a submission's files to a plan for building them, under the problem's terms.
//!
//! `outline` skims each file, `graph` tells which uses which, `choose` picks the program among
//! them, `provided` joins the problem's files to it, and `stage` lays all of them out.
//! `additions` adds flags, and the headers that `library` finds.
//! Nothing here starts a process or writes a file.

mod additions;
mod advice;
mod choice;
mod choose;
mod companions;
mod decode;
mod directives;
mod driver;
mod executable;
mod fingerprint;
mod forbid;
mod graph;
mod headers;
mod java;
mod library;
mod make;
mod names;
mod outline;
mod prelude;
mod provided;
mod resolver;
mod stage;
#[cfg(test)]
mod tests;
mod text;
mod units;

pub use choice::NoChoice;
pub use choose::choose;
pub use companions::used_companions;
pub use fingerprint::fingerprint;
pub use graph::is_one_by_reference;
pub use resolver::resolve;
