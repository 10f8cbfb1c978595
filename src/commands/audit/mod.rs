//! `audit`: finds the programs that have full marks by luck, and the cases that would expose them.

mod accepted;
mod command;
mod cover;
mod hearing;
mod propose;
mod subject;

pub use command::{AuditOptions, audit};
