//! Tests the flags that were added after the first release: the flags of `run`, and the flags that
//! several commands share.

use super::super::{SHELL, problem};
use super::{CORRECT, echo_problem};
use crate::supervisor::require_sandbox;
use crate::support::{TestDir, require_tools};
use std::fs::File;

#[test]
fn comparison_flags_work_under_run_grade_and_verify() {
    for (flag, output) in [
        ("--compare numbers", "total: 3.0"),
        ("--compare contains", "So, Sum 3 it is"),
        ("--ignore-case", "SUM 3"),
        (r"--extract '\d+'", "got 3"),
    ] {
        let dir = problem(SHELL, "", "Sum 3\n");
        dir.write("class/ann.sh", format!("echo '{output}'"));
        dir.judge("-s class/ann.sh").assert_verdict("WA");
        for command in [
            "run -s class/ann.sh",
            "grade --submissions class",
            "verify --reference class/ann.sh",
        ] {
            dir.run(&format!("{command} --format json {flag}"))
                .assert_verdict("AC");
        }
    }
}

#[test]
fn run_takes_a_source_in_place_of_a_problem() {
    require_tools!("python3");
    let files = [("p/1.in", "1"), ("p/1.out", "1"), ("p/a.py", "print(1)")];
    TestDir::with_files(&files)
        .judge("p/a.py")
        .assert_verdict("AC");
}

#[test]
fn input_answer_and_save() {
    let dir = echo_problem("");
    dir.write("a.sh", CORRECT)
        .write("seven", "7\n")
        .write("eight", "8\n");
    let out = dir.judge("-s a.sh --input seven").assert_exit(0);
    assert_eq!(out.first_case()["printed"]["stdout"], "7\n");
    dir.judge("-s a.sh --input seven --answer seven")
        .assert_verdict("AC");
    dir.judge("-s a.sh --input seven --answer eight")
        .assert_verdict("WA");
    for flags in ["--input - --answer seven", "--input seven --answer -"] {
        let mut command = dir.command(&format!("run --format json -s a.sh {flags}"));
        dir.run_command(command.stdin(File::open(dir.path("seven")).unwrap()))
            .assert_verdict("AC");
    }
    dir.run("run -s a.sh --input seven --save extra")
        .assert_exit(0);
    let out = dir.judge("-s a.sh").assert_verdict("AC");
    assert_eq!(out.case_values("name"), "1 2 extra");
}

#[test]
fn flags_and_include_reach_the_compiler() {
    require_tools!("gcc");
    let dir = TestDir::with_case("", "7");
    dir.write("lib/own.h", "#include <stdio.h>").write(
        "src/a.c",
        "#include <own.h>\nint main(void) { printf(\"%d\", N); }",
    );
    dir.judge("-s src/a.c --flags -DN=7").assert_verdict("CE");
    for include in ["-I lib", "--include lib"] {
        dir.judge(&format!("-s src/a.c --flags -DN=7 {include}"))
            .assert_verdict("AC");
    }
}

#[test]
fn readable_opens_a_path_in_the_sandbox() {
    require_sandbox!();
    let dir = problem(SHELL, "", "7");
    dir.write("data/seven", "7")
        .write("a.sh", format!("cat {}", dir.path("data/seven").display()));
    dir.judge("-s a.sh").assert_verdict("RE");
    dir.judge("-s a.sh --readable data").assert_verdict("AC");
}

#[test]
fn no_diagnose_leaves_out_the_line_of_a_crash() {
    require_tools!("gcc");
    let dir = TestDir::with_case("", "7");
    dir.write("a.c", "int *volatile p;\nint main(void) { return *p; }");
    let case = dir
        .judge("-s a.c --no-diagnose")
        .assert_verdict("RE")
        .first_case();
    assert_eq!(case["cause"], "memory-error");
    assert_eq!(case.get("cause_at"), None);
}

#[test]
fn refresh_replaces_a_cached_result() {
    let dir = problem(SHELL, "", "0\n");
    // The output differs on every run, so an equal `behaviour` shows that the result was cached.
    dir.write("class/ann.sh", "date +%s%N");
    let behaviour = |flag: &str| {
        let out = dir.run(&format!("grade --submissions class --format json {flag}"));
        out.first_case()["behaviour"].clone()
    };
    let first = behaviour("");
    assert_eq!(behaviour(""), first);
    let refreshed = behaviour("--refresh");
    assert_ne!(refreshed, first);
    assert_ne!(behaviour("--no-cache"), refreshed);
    assert_eq!(behaviour(""), refreshed);
}
