//! `MINEJUDGE_LOG` writes a log to standard error, and changes nothing else.

use crate::support::{RunOutput, TestDir};

fn run_with_log(filter: &str) -> RunOutput {
    let dir = TestDir::with_case("1", "1");
    let mut command = dir.command("run --cmd cat --format json");
    dir.run_command(command.env("MINEJUDGE_LOG", filter))
}

#[test]
fn the_log_follows_a_task_at_the_level_and_in_the_modules_asked_for() {
    assert_eq!(run_with_log("").assert_verdict("AC").stderr, "");
    run_with_log("info")
        .assert_verdict("AC")
        .assert_contains("task finished")
        .assert_not_contains("case ran");
    run_with_log("debug")
        .assert_verdict("AC")
        .assert_contains("case ran")
        .assert_contains("minejudge::sandbox");
    run_with_log("minejudge::engine=debug")
        .assert_contains("case ran")
        .assert_not_contains("minejudge::sandbox");
}

#[test]
fn an_unknown_log_level_is_a_usage_error() {
    run_with_log("minejudge=loud")
        .assert_exit(2)
        .assert_contains("MINEJUDGE_LOG");
}
