//! `audit`: finds the programs that have full marks by luck, and new cases that would make them
//! fail.

mod accepted;
mod audit_run;
mod command;
mod cover;
mod mutants;
mod program;
mod propose;

pub use command::{AuditOptions, audit};
