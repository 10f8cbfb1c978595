//! File plumbing that several layers need.

pub mod atomic;
pub mod text;
