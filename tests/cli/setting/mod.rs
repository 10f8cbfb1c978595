//! Setting a problem: what `verify` checks, several generators, and exports for other judges.

mod exported_programs;
mod exported_scores;
mod exports;
mod generators;
mod program_tests;
mod stress_search;
mod timing;
mod unchecked;

use crate::support::{RunOutput, TestDir};
use serde_json::Value;

/// Creates the problem `p`, whose answer is its input of one digit. `more` is added to its manifest.
fn echo_problem(more: &str) -> TestDir {
    let manifest = format!("reference = 'solve.sh'\nvalidator = 'valid'\n{more}");
    let dir = TestDir::with_files(&[("p/problem.toml", &manifest), ("p/solve.sh", "cat\n")]);
    for (name, digit) in [
        ("sample/1", "1\n"),
        ("a/1", "2\n"),
        ("a/2", "3\n"),
        ("b/1", "8\n"),
    ] {
        dir.write(&format!("p/{name}.in"), digit)
            .write(&format!("p/{name}.out"), digit);
    }
    dir.write_script(
        "p/valid",
        "digits=0-9; [ \"$1\" = --small ] && digits=0-4; grep -qx \"[$digits]\" || { echo \"not in $digits\"; exit 1; }",
    );
    dir
}

#[track_caller]
fn json_of(out: &RunOutput) -> Value {
    serde_json::from_str(&out.stdout).unwrap_or_else(|_| panic!("not JSON\n{out}"))
}
