//! Imports a task of the Contest Management System (CMS), in its Italian format.

mod scoring;
mod task;

pub use task::import;
