//! Marking by hand. The decisions themselves are stored by `server_data`.

pub mod actions;
mod class_review;
pub mod findings;
pub mod history;
pub mod presence;
pub mod student;
