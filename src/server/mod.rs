//! `minejudge serve`: an online judge for one class, lab exam or contest.
//!
//! `http` receives requests, and `pages` and `api` answer them. Both ask `access` who may see what.
//! `judging` takes stored submissions from the waiting line and gives them to the engine or to a queue.
//! Everything that outlives the process is in `server_data`.

mod access;
mod api;
mod changes;
mod class_report;
mod error;
mod fixes;
mod http;
mod import;
mod judging;
mod limits;
mod marking;
mod pages;
mod problem;
mod rejudge;
mod request;
mod routes;
mod run;
mod scoreboard;
mod shown_result;
mod start;
mod state;
mod submit;
mod submitted_program;
mod waiting;

pub use http::PublicUrl;
pub use run::serve;
pub use start::{ServeOptions, renew_staff_code};
