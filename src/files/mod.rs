//! File plumbing that several layers need.

pub mod atomic;
