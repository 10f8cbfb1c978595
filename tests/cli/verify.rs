//! Checking a problem itself.

use crate::support::{Desk, needs};

fn sound() -> Desk {
    let desk = Desk::with(&[
        ("problem.toml", "reference = 'solve'\nvalidator = 'check'"),
        ("1.in", "1"),
        ("1.out", "1"),
        ("2.in", "2"),
        ("2.out", "2"),
    ]);
    desk.script("solve", "cat").script(
        "check",
        "grep -q '^[0-9]$' || { echo not a digit; exit 1; }",
    );
    desk.script("submissions/accepted/same", "cat")
        .script("submissions/wrong_answer/one", "echo 1");
    desk.script("submissions/run_time_error/quits", "exit 1");
    desk
}

#[test]
fn expected_failures_pass_also_in_junit() {
    let desk = sound();
    desk.run("verify --report junit=r.xml")
        .exits(0)
        .says("wrong_answer/one")
        .says("no fault")
        .never_says("warning:");
    assert!(!desk.read("r.xml").contains("<failure"));
    desk.script("submissions/wrong_answer/one", "cat");
    let ran = desk
        .run("verify --format json --report r.xml")
        .exits(1)
        .says("wrong_answer/one gets AC, but should get WA");
    assert_eq!(
        ran.results()
            .iter()
            .filter(|result| result["expected"]["met"] == false)
            .count(),
        1
    );
    assert_eq!(desk.read("r.xml").matches("<failure").count(), 1);
}

#[test]
fn each_kind_of_fault_is_named() {
    sound()
        .write("2.in", "x")
        .write("2.out", "x")
        .run("verify")
        .exits(1)
        .says("the input of 2 is not valid")
        .says("not a digit");
    sound()
        .write("2.out", "3")
        .run("verify")
        .exits(1)
        .says("reference gets WA on 2");
    sound()
        .script("submissions/time_limit_exceeded/wrong", "echo 9")
        .run("verify")
        .exits(1)
        .says("should get TLE");
    sound()
        .write("3.in", "3")
        .run("verify")
        .exits(3)
        .says("no expected output");
}

#[test]
fn a_broken_validator_is_not_an_invalid_input() {
    needs!("python3");
    sound()
        .write("v.py", "import absent")
        .run("verify --validator v.py")
        .exits(3)
        .says("is broken");
}

#[test]
fn weak_spots_are_warnings() {
    let desk = sound();
    desk.write("problem.toml", "")
        .write("3.in", "1\r\n")
        .write("3.out", "1")
        .script("submissions/misc/x", "cat");
    desk.run("verify")
        .exits(0)
        .says("no reference")
        .says("no validator")
        .says("1 and 3 have the same input")
        .says("misc/x is skipped");
}

#[test]
fn an_accepted_solution_near_the_limit_is_a_warning() {
    needs!("gcc");
    let slow = "#include <stdio.h>\n#include <time.h>\nint main(void) { while (clock() < 300000) {} putchar(getchar()); }";
    sound()
        .write("submissions/accepted/slow.c", slow)
        .run("verify --time-limit 500ms")
        .exits(0)
        .says("slow.c takes")
        .says("close to the time limit");
}
