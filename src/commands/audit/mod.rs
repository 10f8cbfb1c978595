//! `audit`: finds the programs that have full marks by luck, and the cases that would expose them.

mod accepted;
mod audit_run;
mod command;
mod cover;
mod program;
mod propose;

pub use command::{AuditOptions, audit};
