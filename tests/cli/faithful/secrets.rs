//! Tests that a problem's secrets stay closed, that exports work elsewhere, and that a killed
//! command leaves nothing behind.

mod exported_paths;
mod hidden_tests;
mod large_manifests;
mod opened_folders;
mod unfinished_writes;
