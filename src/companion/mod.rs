//! The server behind `listen`. It receives problems from the Competitive Companion browser
//! extension over HTTP on the loopback addresses, and saves each as a problem folder.

mod folder;
mod request;
mod server;

pub use folder::{ProblemSaver, SavedProblem};
pub use server::CompanionServer;
