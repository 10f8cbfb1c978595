//! Checks that the interface of the latest release (commit ed8832f) still works.
//!
//! The tests check names, types and values, but not the wording of messages. JSON objects must have
//! exactly the listed fields, so that an internal field cannot leak into a report unnoticed. When
//! you add a field on purpose, add it here too.

mod command_line;
mod config;
mod environment;
mod flags;
mod grade_flags;
mod json_audit;
mod json_causes;
mod json_grade;
mod json_gradescope;
mod json_run;
mod json_verify;
mod manifest;
mod schema;

use super::SHELL;
use crate::support::TestDir;

/// Passes both cases of `echo_problem`.
const CORRECT: &str = "cat";
/// Passes only the first case of `echo_problem`.
const HALF_CORRECT: &str = "echo 1";

/// Creates a problem in `cases/` with the cases `1` and `2`, whose answers equal their inputs.
/// Solutions are shell scripts. `manifest` is the start of the problem's `problem.toml`.
fn echo_problem(manifest: &str) -> TestDir {
    let dir = TestDir::new();
    let compile = "compile = 'sh -n {source}'";
    dir.write(
        "cases/problem.toml",
        format!("{manifest}\n{SHELL}{compile}"),
    );
    for name in ["1", "2"] {
        dir.write(&format!("cases/{name}.in"), format!("{name}\n"))
            .write(&format!("cases/{name}.out"), format!("{name}\n"));
    }
    dir
}
