//! `verify`, which checks a problem's inputs, reference and example submissions.

use crate::support::{TestDir, require_tools};

fn valid_problem() -> TestDir {
    let dir = TestDir::with_files(&[
        ("problem.toml", "reference = 'solve'\nvalidator = 'check'"),
        ("1.in", "1"),
        ("1.out", "1"),
        ("2.in", "2"),
        ("2.out", "2"),
    ]);
    dir.write_script("solve", "cat").write_script(
        "check",
        "grep -q '^[0-9]$' || { echo not a digit; exit 1; }",
    );
    dir.write_script("submissions/accepted/same", "cat")
        .write_script("submissions/wrong_answer/one", "echo 1");
    dir.write_script("submissions/run_time_error/quits", "exit 1");
    dir
}

#[test]
fn expected_failures_pass_also_in_junit() {
    let dir = valid_problem();
    dir.run("verify --report junit=r.xml")
        .assert_exit(0)
        .assert_contains("wrong_answer/one")
        .assert_contains("no fault")
        .assert_not_contains("warning:");
    assert!(!dir.read("r.xml").contains("<failure"));
    dir.write_script("submissions/wrong_answer/one", "cat");
    let out = dir
        .run("verify --format json --report r.xml")
        .assert_exit(1)
        .assert_contains("wrong_answer/one gets AC, but should get WA");
    assert_eq!(
        out.results()
            .iter()
            .filter(|result| result["expected"]["met"] == false)
            .count(),
        1
    );
    assert_eq!(dir.read("r.xml").matches("<failure").count(), 1);
}

#[test]
fn each_kind_of_fault_is_named() {
    valid_problem()
        .write("2.in", "x")
        .write("2.out", "x")
        .run("verify")
        .assert_exit(1)
        .assert_contains("the input of 2 is not valid")
        .assert_contains("not a digit");
    valid_problem()
        .write("2.out", "3")
        .run("verify")
        .assert_exit(1)
        .assert_contains("reference gets WA on 2");
    valid_problem()
        .write_script("submissions/time_limit_exceeded/wrong", "echo 9")
        .run("verify")
        .assert_exit(1)
        .assert_contains("should get TLE");
    valid_problem()
        .write("3.in", "3")
        .run("verify")
        .assert_exit(3)
        .assert_contains("no expected output");
}

#[test]
fn a_broken_validator_is_not_an_invalid_input() {
    require_tools!("python3");
    valid_problem()
        .write("v.py", "import absent")
        .run("verify --validator v.py")
        .assert_exit(3)
        .assert_contains("is broken");
}

#[test]
fn missing_tools_and_duplicate_inputs_are_warnings() {
    let dir = valid_problem();
    dir.write("problem.toml", "")
        .write("3.in", "1\r\n")
        .write("3.out", "1")
        .write_script("submissions/misc/x", "cat");
    dir.run("verify")
        .assert_exit(0)
        .assert_contains("no reference")
        .assert_contains("no validator")
        .assert_contains("1 and 3 have the same input")
        .assert_contains("misc/x is skipped");
}

#[test]
fn an_accepted_solution_near_the_limit_is_a_warning() {
    require_tools!("gcc");
    let slow = "#include <stdio.h>\n#include <time.h>\nint main(void) { while (clock() < 300000) {} putchar(getchar()); }";
    valid_problem()
        .write("submissions/accepted/slow.c", slow)
        .run("verify --time-limit 500ms")
        .assert_exit(0)
        .assert_contains("slow.c takes")
        .assert_contains("close to the time limit");
}
