//! Neither a shortcut nor chance changes a mark.

mod chance;
mod plain;
mod precompiled;
mod shared_results;

use crate::support::{RunOutput, TestDir};

/// Grades the folder `class` on the folder `cases`, one student after another.
#[track_caller]
fn grade(dir: &TestDir, flags: &str) -> RunOutput {
    dir.run(&format!(
        "grade --submissions class --format json -j 1 {flags}"
    ))
    .assert_exit(0)
}

/// Returns each student's verdict, joined by spaces.
fn verdicts(out: &RunOutput) -> String {
    let results = out.results();
    Vec::from_iter(results.iter().map(|r| r["verdict"].as_str().unwrap())).join(" ")
}
