//! Tests that a mark is what the plain toolchain would give to the files that were handed in.

mod growth;
mod platforms;
mod projects;
mod secrets;
mod shortcuts;
