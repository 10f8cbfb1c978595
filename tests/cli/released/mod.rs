//! Whatever was written against release 0.1.0 (commit 4e3d707) keeps working.
//!
//! Later releases may add keys, flags and JSON fields. A test here that fails is a broken promise:
//! mend the code, not the test.

mod commands;
mod flags;
mod languages;
mod manifest;
mod reports;

use crate::support::TestDir;

/// A language that needs no compiler.
const SHELL: &str = "[languages.shell]\nextensions = ['sh']\nrun = 'sh {source}'\n";
/// Holds 40 MB for long enough to be sampled, and prints nothing.
const HUNGRY: &str = "dd if=/dev/zero of=/dev/null bs=40M count=4 2> /dev/null";

/// One case, and a `problem.toml`.
fn problem(manifest: &str, input: &str, answer: &str) -> TestDir {
    let dir = TestDir::with_case(input, answer);
    dir.write("cases/problem.toml", manifest);
    dir
}
