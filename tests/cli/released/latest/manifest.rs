//! The keys of `problem.toml` that were added after the first release. The language keys are tested
//! in `config.rs`, and `visibility` is tested in `json_run.rs`.

use super::super::{SHELL, problem};
use crate::support::{TestDir, require_tools};

#[test]
fn url_is_accepted_and_unknown_keys_and_formats_are_not() {
    for (manifest, code) in [
        ("url = 'https://judge.example/1'", 0),
        ("no_such_key = 1", 2),
        ("format = 2", 2),
    ] {
        problem(manifest, "", "")
            .judge_command("true", "")
            .assert_exit(code);
    }
}

#[test]
fn comparison_keys_work_for_a_problem_and_for_one_case() {
    for (setting, output) in [
        ("mode = 'numbers'", "total: 3.0"),
        ("mode = 'contains'", "So, Sum 3 it is"),
        ("ignore_case = true", "SUM 3"),
        (r"extract = '\d+'", "got 3"),
        ("tolerance = 0.1", "Sum 3.01"),
    ] {
        for manifest in [
            format!("[compare]\n{setting}"),
            format!("[[case]]\nname = 1\ncompare = {{ {setting} }}"),
        ] {
            problem(&manifest, "", "Sum 3\n")
                .judge_command(&format!("echo '{output}'"), "")
                .assert_verdict("AC");
        }
    }
}

#[test]
fn io_files_are_copied_into_the_work_directory() {
    problem("[io]\nfiles = 'common'", "", "7")
        .write("cases/common/data", "7")
        .judge_command("cat data", "")
        .assert_verdict("AC");
}

#[test]
fn each_key_of_a_case() {
    for (keys, correct, wrong, verdict) in [
        ("stdin = 'a'\nstdout = 'a'", "cat", "echo b", "WA"),
        ("stdin = 7\nstdout = 7", "cat", "echo 8", "WA"),
        (
            "args = ['a', 7]\nstdout = 'a 7'",
            "echo $@",
            "echo $1",
            "WA",
        ),
        (
            "shell = 'echo a | {program}'\nstdout = 'a'",
            "cat",
            "echo b",
            "WA",
        ),
        ("matches = 'b+'", "echo abba", "echo a", "WA"),
        ("stderr = 'usage'", "echo usage >&2", "true", "WA"),
        ("exit = 2", "exit 2", "exit 1", "WA"),
        ("exit = 0", "true", "exit 1", "RE"),
        ("exit = 'nonzero'", "exit 5", "true", "WA"),
        (
            "exit = 'any'\nstdout = 'a'",
            "echo a; exit 5",
            "exit 5",
            "WA",
        ),
        ("files = 'files'\nstdout = 7", "cat data", "echo 8", "WA"),
        (
            "writes = { 'o' = 'files/data' }",
            "echo 7 > o",
            "echo 8 > o",
            "WA",
        ),
    ] {
        let dir = TestDir::with_files(&[
            (
                "cases/problem.toml",
                &format!("{SHELL}[[case]]\nname = 'c'\n{keys}"),
            ),
            ("cases/files/data", "7\n"),
        ]);
        for (source, verdict) in [(correct, "AC"), (wrong, verdict)] {
            let out = dir.write("a.sh", source).judge("-s a.sh");
            assert_eq!(out.case_values("verdict"), verdict, "{keys}\n{out}");
        }
    }
    let out = problem("[[case]]\nname = '1'\nhidden = true", "", "").judge_command("true", "");
    assert_eq!(out.first_case()["hidden"], true);
}

#[test]
fn provided_entry_and_save_as() {
    require_tools!("python3");
    for names in [
        "entry = 'driver.py'\nsave_as = 'work.py'",
        "entry.python = 'driver.py'\nsave_as.python = 'work.py'",
    ] {
        problem(
            &format!("[submission]\nprovided = 'given'\n{names}"),
            "",
            "7",
        )
        .write("cases/given/driver.py", "import work\nprint(work.seven())")
        .write("a.py", "def seven(): return 7")
        .judge("-s a.py")
        .assert_verdict("AC");
    }
}

#[test]
fn languages_and_forbid() {
    for (rule, verdict) in [
        ("languages = ['shell']", "AC"),
        ("languages = ['c']", "CE"),
        (r"forbid = ['\bsort\b']", "AC"),
        (r"forbid = ['\bcat\b']", "CE"),
    ] {
        problem(&format!("{SHELL}[submission]\n{rule}"), "1", "1")
            .write("a.sh", "cat")
            .judge("-s a.sh")
            .assert_verdict(verdict);
    }
}

#[test]
fn build_and_run() {
    require_tools!("make", "gcc");
    problem("[submission]\nbuild = 'make tool'\nrun = './tool'", "", "7")
        .write(
            "project/Makefile",
            "other:\n\tfalse\ntool:\n\tgcc -DN=7 -o tool a.c\n",
        )
        .write(
            "project/a.c",
            "#include <stdio.h>\nint main(void) { printf(\"%d\", N); }",
        )
        .judge("-s project")
        .assert_verdict("AC");
}

#[test]
fn sanitize_and_leaks() {
    require_tools!("gcc");
    let leak = "#include <stdlib.h>\nvoid *volatile p;\nint main(void) { p = malloc(9); p = 0; }";
    let overflow = "volatile int n = 2147483647;\nint main(void) { n = n + 1; }";
    for (rules, source, verdict) in [
        ("sanitize = false", overflow, "AC"),
        ("sanitize = true", overflow, "RE"),
        ("sanitize = true", leak, "RE"),
        ("sanitize = true\nleaks = false", leak, "AC"),
    ] {
        problem(&format!("[submission]\n{rules}"), "", "")
            .write("a.c", source)
            .judge("-s a.c")
            .assert_verdict(verdict);
    }
}
