//! The folders that the guide describes.

use crate::support::{Desk, in_package, needs};
use std::process::Command;

#[test]
fn each_kind_starts_from_new_and_verifies() {
    needs!("gcc", "javac", "python3", "make");
    for kind in [
        "prompts",
        "c-function",
        "python-function",
        "java-class",
        "make-tool",
    ] {
        let desk = Desk::new();
        desk.run(&format!("new hw --from {kind}")).exits(0);
        desk.run("verify hw").exits(0).never_says("warning");
        desk.run("bless hw --check").exits(0);
        let guide = std::fs::read_to_string(in_package("docs/assignments.md")).unwrap();
        assert!(guide.contains(&format!("examples/{kind}")));
    }
}

#[test]
fn pytest_runs_one_test_a_case_and_an_early_exit_passes_none() {
    needs!("python3", "pytest");
    let has_module = Command::new("python3")
        .args(["-c", "import pytest"])
        .status();
    assert!(
        has_module.unwrap().success(),
        "pytest belongs to another Python than python3"
    );
    let desk = Desk::with(&[("quits.py", "import os\nos._exit(0)\n")]);
    desk.run("new --from pytest").exits(0);
    desk.run("verify pytest").exits(0);
    desk.judge("pytest -s quits.py").is("WA").scores(0.0);
    let wrong = "run pytest -s pytest/submissions/run_time_error/overdraws.py";
    desk.run(wrong).exits(1).says("DID NOT RAISE");
}
