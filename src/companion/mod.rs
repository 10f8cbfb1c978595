//! `listen`: receives problems from the Competitive Companion browser extension.

mod folder;
mod request;
mod server;

pub use folder::{Destination, Received};
pub use server::Server;
