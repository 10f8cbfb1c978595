//! The pages. Each file holds the handlers of one page, whose template is in `templates`.

pub mod accounts;
mod attempts;
pub mod home;
mod layout;
pub mod mark_one;
pub mod marking;
pub mod plain;
pub mod problem;
pub mod questions;
pub mod rejudge;
pub mod reports;
pub mod scoreboard;
pub mod settings;
pub mod staff;
pub mod submissions;
