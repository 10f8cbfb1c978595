//! The example assignments that docs/assignments.md describes.

use crate::support::{TestDir, repo_path, require_tools};
use std::process::Command;

#[test]
fn each_example_assignment_can_be_created_with_new_and_verifies() {
    require_tools!("gcc", "javac", "python3", "make", "g++", "node");
    for kind in [
        "prompts",
        "function-call",
        "c-function",
        "python-function",
        "java-class",
        "make-tool",
    ] {
        let dir = TestDir::new();
        dir.run(&format!("new hw --from {kind}")).assert_exit(0);
        dir.run("verify hw")
            .assert_exit(0)
            .assert_not_contains("warning");
        dir.run("bless hw --check").assert_exit(0);
        let guide = std::fs::read_to_string(repo_path("docs/assignments.md")).unwrap();
        assert!(guide.contains(&format!("examples/{kind}")));
    }
}

#[test]
fn pytest_runs_one_test_per_case_and_an_early_exit_passes_none() {
    require_tools!("python3", "pytest");
    let has_module = Command::new("python3")
        .args(["-c", "import pytest"])
        .status();
    assert!(
        has_module.unwrap().success(),
        "pytest belongs to another Python than python3"
    );
    let dir = TestDir::with_files(&[("quits.py", "import os\nos._exit(0)\n")]);
    dir.run("new --from pytest").assert_exit(0);
    dir.run("verify pytest").assert_exit(0);
    dir.judge("pytest -s quits.py")
        .assert_verdict("WA")
        .assert_score(0.0);
    let wrong = "run pytest -s pytest/submissions/run_time_error/overdraws.py";
    dir.run(wrong)
        .assert_exit(1)
        .assert_contains("DID NOT RAISE");
}
