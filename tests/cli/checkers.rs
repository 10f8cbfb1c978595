//! Checkers in the testlib, Kattis and CMS protocols.

use crate::supervisor::require_sandbox;
use crate::support::{RunOutput, TestDir, require_tools};

fn judge_with_checker(protocol: &str, body: &str) -> RunOutput {
    let dir = TestDir::with_case("in\r\n", "\u{feff}ans\r\n");
    dir.write_script("check", body).judge_command(
        "echo out",
        &format!("--checker check --protocol {protocol}"),
    )
}

#[test]
fn each_protocol_passes_its_files_in_the_right_order() {
    judge_with_checker("testlib", "echo $(cat $1 $2 $3) >&2")
        .assert_verdict("AC")
        .assert_contains("\"in out ans\"");
    judge_with_checker(
        "kattis",
        "echo $(cat $1 $2 -) > ${3}judgemessage.txt; exit 42",
    )
    .assert_verdict("AC")
    .assert_contains("\"in ans out\"");
    judge_with_checker("cms", "echo $(cat $1 $2 $3) >&2; echo 1.0")
        .assert_verdict("AC")
        .assert_contains("\"in ans out\"");
}

#[test]
fn checker_exit_codes_and_output_become_verdicts_and_scores() {
    for (protocol, body, verdict, score) in [
        ("testlib", "exit 1", "WA", Some(0.0)),
        ("testlib", "exit 2", "PE", Some(0.0)),
        ("testlib", "exit 3", "JE", None),
        ("testlib", "exit 42", "JE", None),
        ("testlib", "if then", "JE", None),
        (
            "testlib",
            "echo points 0.25 nearly >&2; exit 7",
            "WA",
            Some(25.0),
        ),
        ("testlib", "echo points 1 >&2; exit 7", "AC", Some(100.0)),
        ("testlib", "echo points 40 >&2; exit 7", "JE", None),
        (
            "testlib",
            "echo debug >&2; echo points 0.5 >&2; exit 7",
            "WA",
            Some(50.0),
        ),
        (
            "testlib",
            "echo 'partially correct (0) no' >&2",
            "WA",
            Some(0.0),
        ),
        (
            "testlib",
            "echo 'partially correct (3) ' >&2; exit 3",
            "WA",
            Some(3.0),
        ),
        (
            "testlib",
            "echo 'partially correct (7) ' >&2; exit 7",
            "WA",
            Some(7.0),
        ),
        (
            "testlib",
            "echo 'partially correct (50) ' >&2; exit 50",
            "WA",
            Some(50.0),
        ),
        (
            "testlib",
            "echo 'partially correct (50) ' >&2; exit 100",
            "WA",
            Some(50.0),
        ),
        (
            "testlib",
            "echo 'partially correct (100) ' >&2; exit 100",
            "AC",
            Some(100.0),
        ),
        (
            "testlib",
            "echo 'partially correct (101) ' >&2; exit 101",
            "JE",
            None,
        ),
        (
            "testlib",
            "echo 'partially correct (90) ' >&2; exit 1",
            "WA",
            Some(0.0),
        ),
        (
            "testlib",
            "printf 'wrong answer got\\npartially correct (257)' >&2; exit 1",
            "WA",
            Some(0.0),
        ),
        ("testlib", "kill -SEGV $$", "JE", None),
        ("kattis", "exit 43", "WA", Some(0.0)),
        ("kattis", "exit 0", "JE", None),
        (
            "kattis",
            "echo 0.5 > $3/score.txt; exit 42",
            "AC",
            Some(50.0),
        ),
        ("cms", "echo 0; echo translate:wrong >&2", "WA", Some(0.0)),
        ("cms", "echo 0.75", "WA", Some(75.0)),
        ("cms", "echo nan", "JE", None),
        ("cms", "echo 1; exit 1", "JE", None),
    ] {
        judge_with_checker(protocol, body)
            .assert_verdict(verdict)
            .assert_score(score);
    }
}

#[test]
fn full_score_scales_the_points_of_a_checker() {
    let dir = TestDir::with_case("", "");
    dir.write("cases/problem.toml", "[compare]\nchecker = 'check'\nfull_score = 50\n[[group]]\nname = '1'\npoints = 10\nscoring = 'min'");
    dir.write_script("cases/check", "echo points 40 >&2; exit 7")
        .judge_command("true", "")
        .assert_score(8.0);
}

#[test]
fn the_checkers_message_appears_in_every_report() {
    let dir = TestDir::with_case("", "");
    dir.write_script("check", "echo edgeless >&2; exit 1");
    for format in [
        "table",
        "json",
        "junit",
        "csv",
        "markdown",
        "html",
        "gradescope",
    ] {
        dir.run(&format!("run --cmd true --checker check --format {format}"))
            .assert_exit(1)
            .assert_contains("edgeless");
    }
}

#[test]
fn a_checker_that_throws_or_does_not_compile_is_a_judge_error() {
    require_tools!("python3", "gcc");
    let dir = TestDir::with_case("", "");
    dir.write("check.py", "int('x')")
        .judge_command("true", "--checker check.py")
        .assert_verdict("JE")
        .assert_contains("ValueError");
    dir.write("check.py", "raise SystemExit('too short')")
        .judge_command("true", "--checker check.py")
        .assert_verdict("WA")
        .assert_contains("too short");
    dir.write(
        "check.c",
        "#include \"lib.h\"\nint main(void) { return CODE; }",
    )
    .write("lib.h", "#define CODE 2");
    dir.judge_command("true", "--checker check.c")
        .assert_verdict("PE");
    dir.write("lib.h", "")
        .judge_command("true", "--checker check.c")
        .assert_verdict("JE")
        .assert_contains("does not compile");
}

#[test]
fn a_checker_runs_in_the_sandbox() {
    require_sandbox!();
    let dir = TestDir::with_case("", "");
    dir.write("private", "")
        .write_script("check", &format!("cat {}", dir.path("private").display()));
    dir.judge_command("true", "--checker check --no-sandbox")
        .assert_verdict("AC");
    dir.judge_command("true", "--checker check")
        .assert_verdict("WA")
        .assert_contains("Permission denied");
}
