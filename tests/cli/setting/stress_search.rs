//! What `stress` tries, and what it says about the inputs that it could not use.

use super::echo_problem;
use crate::support::{TestDir, require_tools};

#[test]
fn the_problems_cases_are_tried_first() {
    let dir = echo_problem("generator = 'make'");
    dir.write_script("p/make", "echo 1")
        .run("stress p --cmd 'tr 8 0' --save again")
        .assert_exit(1)
        .assert_contains("WA on the case b/1")
        .assert_contains("saved as");
    echo_problem("[[case]]\nname = 'b/1'\nargs = ['-']")
        .run("stress p --cmd 'tr 8 0 #' --save again")
        .assert_exit(1)
        .assert_contains("nothing is saved");
}

#[test]
fn refused_mutations_do_not_count_as_runs() {
    let dir = TestDir::with_files(&[
        ("1.in", "100 200\n"),
        ("1.out", "100 200\n"),
        ("2.in", "4 36\n"),
        ("2.out", "4 36\n"),
    ]);
    dir.write_script("solve", "cat")
        .write_script("even", "grep -q '^[0-9]*[02468] '");
    let stress = "stress . --cmd cat --reference solve --validator even --runs 30 --seed 1";
    dir.run(stress)
        .assert_exit(0)
        .assert_contains("no failure in 30 runs")
        .assert_contains("the validator or the reference refused ");
}

#[test]
fn the_sizes_stay_within_what_the_reference_can_solve() {
    require_tools!("python3");
    let dir = TestDir::with_files(&[
        ("class/kim/a.py", "print(input())"),
        ("p/1.in", "1\n"),
        ("p/1.out", "1\n"),
    ]);
    dir.write_script("make", "echo $2")
        .write_script("brute", "read n; while [ $n -ge 20 ]; do :; done; echo $n");
    let flags = "--reference brute --generator make --runs 30 --time-limit 500ms";
    dir.run(&format!("stress p --cmd cat {flags}"))
        .assert_exit(0)
        .assert_contains("no failure in 30 runs")
        .assert_contains("the reference gets TLE at size 2")
        .assert_contains("stayed at sizes up to 1");
    dir.run(&format!("audit p --submissions class {flags}"))
        .assert_exit(0)
        .assert_contains("only smaller sizes are used");
    dir.write_script("brute", "while :; do :; done")
        .run(&format!("stress p --cmd cat {flags} --max-size 1"))
        .assert_exit(3)
        .assert_contains("the reference got TLE");
}

#[test]
fn without_a_reference_the_message_names_the_flags_that_work() {
    require_tools!("python3");
    let dir = TestDir::with_files(&[
        ("main.py", "print('path')"),
        ("brute.py", "print(input())"),
        ("gen.py", "import sys; print(sys.argv[1])"),
    ]);
    dir.run("stress main.py")
        .assert_exit(2)
        .assert_contains("add --reference brute.py --generator gen.py");
    dir.run("stress main.py --reference brute.py --generator 'gen.py tree'")
        .assert_exit(1)
        .assert_contains("input:\ntree\n");
}
