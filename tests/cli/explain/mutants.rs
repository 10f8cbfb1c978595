//! Tests `audit --mutants`.

use super::report;
use crate::support::{TestDir, files_under, require_tools};
use serde_json::json;

const PASSES_PY: &str = "print('pass' if int(input()) >= 60 else 'fail')\n";

/// Creates a problem whose cases say nothing about the mark 60.
fn threshold_problem(manifest: &str) -> TestDir {
    let dir = TestDir::with_files(&[("p/problem.toml", manifest), ("p/reference.py", PASSES_PY)]);
    for (mark, answer) in [(59, "fail"), (61, "pass"), (90, "pass")] {
        dir.write(&format!("p/{mark}.in"), format!("{mark}\n"))
            .write(&format!("p/{mark}.out"), format!("{answer}\n"));
    }
    dir.write("p/gen.py", "import sys\nprint(59 + int(sys.argv[2]) % 3)\n");
    dir
}

#[test]
fn a_bug_that_the_cases_miss_is_shown_with_the_case_that_finds_it() {
    require_tools!("python3");
    let dir = threshold_problem("reference = 'reference.py'\ngenerator = 'gen.py'\n");
    let (audit, files) = (
        "audit p --mutants --seed 1 --runs 6",
        files_under(&dir.path("p")),
    );
    let found = report(&dir.run(&format!("{audit} --format json")).assert_exit(1));
    assert_eq!(files_under(&dir.path("p")), files);
    let counts = &found["problems"][0]["mutants"];
    let count = |name: &str| counts[name].as_u64().unwrap();
    assert_eq!((count("exposed"), count("unexposed")), (2, 0), "{found:#}");
    assert!(
        count("killed") > 3 && count("total") == count("killed") + 2,
        "{found:#}"
    );
    let (before, after) = (
        PASSES_PY.trim_end(),
        PASSES_PY.trim_end().replace(">=", ">"),
    );
    assert_eq!(
        found["findings"][0]["mutant"],
        json!({"file": "reference.py", "line": 1, "before": before, "after": after})
    );
    let proposed = &found["proposed"];
    assert_eq!(
        (
            proposed.as_array().unwrap().len(),
            &proposed[0]["input"],
            &proposed[0]["validated"]
        ),
        (1, &json!("60\n"), &json!(false))
    );

    dir.run(&format!("{audit} --save extra"))
        .assert_exit(1)
        .assert_contains("line 1: change `>=` to `>`")
        .assert_contains("(not validated)");
    let total = count("total");
    dir.run(audit).assert_exit(0).assert_contains(&format!(
        "the cases kill {total} of {total} mutants of the reference"
    ));
}

#[test]
fn harmless_mutants_are_only_counted_and_those_that_do_not_compile_are_not() {
    require_tools!("gcc");
    let dir = TestDir::with_files(&[
        (
            "p/problem.toml",
            "reference = 'r.c'\n[[case]]\nname = 'a'\nstdin = '5'\nstdout = '5'\n",
        ),
        (
            "p/r.c",
            "#include <stdio.h>\nint main(void) {\n_Static_assert(7 > 6, \"\");\nint c = getchar();\nputchar(c);\n}\n",
        ),
    ]);
    let audit = "audit p --mutants --seed 1 --runs 5 --max-mutants 2";
    // The likeliest edit makes `7 >= 6`, which is harmless. Two of the next three do not compile.
    let counts = &report(&dir.run(&format!("{audit} --format json")).assert_exit(0))["problems"][0]
        ["mutants"];
    assert_eq!(
        (&counts["killed"], &counts["exposed"], &counts["total"]),
        (&json!(0), &json!(0), &counts["unexposed"])
    );
    dir.run(audit)
        .assert_contains("-v lists them")
        .assert_contains("--max-mutants")
        .assert_not_contains("7 >= 6");
    dir.run(&format!("{audit} -v")).assert_contains("7 >= 6");
    dir.run("audit p --mutants --runs 1 --max-mutants 4 -v")
        .assert_not_contains("of 4 mutants")
        .assert_not_contains("7 < 6");
}

#[test]
fn a_built_in_reference_is_replaced_by_an_accepted_example() {
    require_tools!("g++");
    let dir = TestDir::new();
    dir.copy_from_repo("cases/boj-4396", "p");
    dir.run("audit p --mutants --seed 1 --runs 5 --max-mutants 3")
        .assert_exit(0)
        .assert_contains("of submissions/accepted/solution.cpp");
    std::fs::remove_dir_all(dir.path("p/submissions/accepted")).unwrap();
    dir.run("audit p --mutants")
        .assert_exit(2)
        .assert_contains("no accepted example in C, C++, Java or Python");
}

#[test]
fn the_mutants_that_a_test_suite_misses_are_listed() {
    require_tools!("python3");
    let dir = TestDir::with_files(&[
        (
            "p/problem.toml",
            "reference = 'mark.py'\n[suite]\nframework = 'unittest'\ntests = 'test_mark.py'\n",
        ),
        ("p/mark.py", "def passes(mark):\n    return mark >= 60\n"),
        (
            "p/test_mark.py",
            "import unittest\nfrom mark import passes\nclass T(unittest.TestCase):\n    def test_high(self):\n        assert passes(90)\n",
        ),
    ]);
    dir.run("audit p --mutants -v")
        .assert_exit(0)
        .assert_contains("+ return mark > 60")
        .assert_not_contains("mark <= 60")
        .assert_contains("no new input is tried");
}

#[test]
fn a_wrong_reference_and_a_class_are_refused() {
    require_tools!("python3");
    let dir = threshold_problem("reference = 'reference.py'\ngenerator = 'gen.py'\n");
    dir.run("audit p --mutants --submissions p").assert_exit(2);
    dir.write("p/90.out", "fail\n");
    dir.run("audit p --mutants")
        .assert_exit(3)
        .assert_contains("on 90, the reference got WA");
}
