//! File plumbing that several layers need.

pub mod archive;
pub mod atomic;
pub mod clutter;
pub mod text;
mod tree;

pub use tree::{copy_tree, files_under};
