//! Compares judging a solution on a test suite with compiling and running that suite by hand.

use crate::bench_dir::BenchDir;
use crate::measure::{compare, timed};
use std::cell::Cell;

const TEST_FILES: usize = 5;
const TESTS_PER_FILE: usize = 15;
const JUNIT_JARS: &str = "/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar";

/// A suite of 75 tests for one function, in one framework.
struct Suite {
    framework: &'static str,
    solution_name: &'static str,
    /// Returns a right solution, which differs for each number.
    solution: fn(usize) -> String,
    /// Returns the name and the text of the test file with this number.
    test_file: fn(usize) -> (String, String),
    /// The shell line that runs the suite by hand, in a folder with the solution and `tests`.
    by_hand: String,
}

/// Joins the tests of one file. `test` gets the function's argument and the expected value.
fn tests_of(file: usize, test: fn(usize, usize) -> String) -> String {
    let numbers = file * TESTS_PER_FILE..(file + 1) * TESTS_PER_FILE;
    numbers.map(|n| test(n, n * (n + 1) / 2)).collect()
}

fn junit() -> Suite {
    let classes: String = (0..TEST_FILES).map(|n| format!(" Sum{n}Test")).collect();
    Suite {
        framework: "junit",
        solution_name: "Sum.java",
        solution: |edit| {
            format!(
                "public class Sum {{ int edit = {edit}; static int upTo(int n) {{ return n * (n + 1) / 2; }} }}\n"
            )
        },
        test_file: |file| {
            let tests = tests_of(file, |n, sum| {
                format!(
                    "@org.junit.Test public void upTo{n}() {{ org.junit.Assert.assertEquals({sum}, Sum.upTo({n})); }}\n"
                )
            });
            (
                format!("Sum{file}Test.java"),
                format!("public class Sum{file}Test {{\n{tests}}}\n"),
            )
        },
        by_hand: format!(
            "javac -d classes -cp {JUNIT_JARS} Sum.java tests/*.java && java -cp classes:{JUNIT_JARS} org.junit.runner.JUnitCore{classes}"
        ),
    }
}

fn pytest() -> Suite {
    Suite {
        framework: "pytest",
        solution_name: "sums.py",
        solution: |edit| format!("EDIT = {edit}\ndef up_to(n):\n    return n * (n + 1) // 2\n"),
        test_file: |file| {
            let tests = tests_of(file, |n, sum| {
                format!("def test_up_to_{n}():\n    assert up_to({n}) == {sum}\n")
            });
            (
                format!("test_sums_{file}.py"),
                format!("from sums import up_to\n{tests}"),
            )
        },
        // As in a new student's folder, no compiled file of an earlier run is there.
        by_hand: "python3 -B -m pytest -q tests".into(),
    }
}

/// Both sides run with `search_path` as their `PATH`.
fn measure(dir: &BenchDir, suite: &Suite, search_path: &str) {
    let run = |line: &str| timed(dir.command(line).env("PATH", search_path));
    let Suite {
        framework,
        solution_name,
        by_hand,
        ..
    } = suite;
    let manifest = format!(
        "reference = '{solution_name}'\n[suite]\nframework = '{framework}'\ntests = 'tests'\n"
    );
    dir.write(&format!("{framework}/problem.toml"), manifest);
    dir.write(&format!("{framework}/{solution_name}"), (suite.solution)(0));
    for (name, text) in (0..TEST_FILES).map(suite.test_file) {
        dir.write(&format!("{framework}/tests/{name}"), text);
    }
    let edits = Cell::new(0);
    let judge = || {
        edits.set(edits.get() + 1);
        dir.write(
            &format!("student/{solution_name}"),
            (suite.solution)(edits.get()),
        );
        run(&format!(
            "minejudge run {framework} -s student/{solution_name}"
        ))
    };
    let plain = || run(&format!("sh -c 'cd {framework} && {by_hand}'"));
    let judge_with_empty_cache = || {
        dir.clear_cache();
        judge()
    };
    let baseline = format!("{framework} by hand");
    compare(
        9,
        (&baseline, &plain),
        (
            "minejudge, which must first list the tests",
            &judge_with_empty_cache,
        ),
    );
    compare(
        21,
        (&baseline, &plain),
        ("minejudge, on a new solution", &judge),
    );
}

pub fn suites(dir: &BenchDir) {
    // A version manager's `python3` is a slow script, which would add the same time to both sides.
    let python = dir
        .command("python3 -c 'import os, sys; print(os.path.dirname(sys.executable))'")
        .output()
        .unwrap()
        .stdout;
    let search_path = format!(
        "{}:{}",
        String::from_utf8_lossy(&python).trim(),
        std::env::var("PATH").unwrap()
    );
    for suite in [junit(), pytest()] {
        measure(dir, &suite, &search_path);
    }
}
