//! The HTTP side of the server: connections, checks on each request, signing in, uploads and the stream
//! of events. It is asynchronous, and runs the handlers of `pages` and `api` on ordinary threads.

mod address;
mod connections;
mod dispatch;
mod events;
mod sign_in;
mod site;
mod upload;

pub use address::PublicUrl;
pub use connections::listen;
