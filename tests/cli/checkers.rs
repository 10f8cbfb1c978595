//! The three protocols of checkers.

use crate::supervisor::needs_sandbox;
use crate::support::{Desk, Ran, needs};

fn checked(protocol: &str, body: &str) -> Ran {
    let desk = Desk::with_case("in\r\n", "\u{feff}ans\r\n");
    desk.script("check", body).judge_command(
        "echo out",
        &format!("--checker check --protocol {protocol}"),
    )
}

#[test]
fn each_protocol_gets_its_files_in_its_order() {
    checked("testlib", "echo $(cat $1 $2 $3) >&2")
        .is("AC")
        .says("\"in out ans\"");
    checked(
        "kattis",
        "echo $(cat $1 $2 -) > ${3}judgemessage.txt; exit 42",
    )
    .is("AC")
    .says("\"in ans out\"");
    checked("cms", "echo $(cat $1 $2 $3) >&2; echo 1.0")
        .is("AC")
        .says("\"in ans out\"");
}

#[test]
fn answers_become_verdicts_and_scores() {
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
        checked(protocol, body).is(verdict).scores(score);
    }
}

#[test]
fn full_score_says_what_points_mean() {
    let desk = Desk::with_case("", "");
    desk.write("cases/problem.toml", "[compare]\nchecker = 'check'\nfull_score = 50\n[[group]]\nname = '1'\npoints = 10\nscoring = 'min'");
    desk.script("cases/check", "echo points 40 >&2; exit 7")
        .judge_command("true", "")
        .scores(8.0);
}

#[test]
fn the_message_appears_in_every_report() {
    let desk = Desk::with_case("", "");
    desk.script("check", "echo edgeless >&2; exit 1");
    for format in [
        "table",
        "json",
        "junit",
        "csv",
        "markdown",
        "html",
        "gradescope",
    ] {
        desk.run(&format!("run --cmd true --checker check --format {format}"))
            .exits(1)
            .says("edgeless");
    }
}

#[test]
fn a_checker_that_throws_or_does_not_compile_is_a_judge_error() {
    needs!("python3", "gcc");
    let desk = Desk::with_case("", "");
    desk.write("check.py", "int('x')")
        .judge_command("true", "--checker check.py")
        .is("JE")
        .says("ValueError");
    desk.write("check.py", "raise SystemExit('too short')")
        .judge_command("true", "--checker check.py")
        .is("WA")
        .says("too short");
    desk.write(
        "check.c",
        "#include \"lib.h\"\nint main(void) { return CODE; }",
    )
    .write("lib.h", "#define CODE 2");
    desk.judge_command("true", "--checker check.c").is("PE");
    desk.write("lib.h", "")
        .judge_command("true", "--checker check.c")
        .is("JE")
        .says("does not compile");
}

#[test]
fn a_checker_is_isolated_too() {
    needs_sandbox!();
    let desk = Desk::with_case("", "");
    desk.write("private", "")
        .script("check", &format!("cat {}", desk.path("private").display()));
    desk.judge_command("true", "--checker check --no-sandbox")
        .is("AC");
    desk.judge_command("true", "--checker check")
        .is("WA")
        .says("Permission denied");
}
