//! `verify` tests a problem's validator and checker.

use super::echo_problem;
use crate::kattis::{CURRENT, package};
use crate::supervisor::require_sandbox;
use crate::support::{TestDir, files_under};

const FOLDERS: &str = "invalid_inputs = 'invalid'\ninvalid_outputs = 'wrong'\n";
const SMALL_GROUP: &str = "[[group]]\nname = 'a'\nvalidator_args = ['--small']\n";
const CHECKER: &str = "[compare]\nchecker = 'check'\n";

fn with_tests(more: &str) -> TestDir {
    let dir = echo_problem(&format!("{FOLDERS}{more}"));
    dir.write("p/invalid/letter.in", "SECRET\n")
        .write("p/invalid/README.md", "1\n");
    dir.write("p/wrong/x.in", "1\n")
        .write("p/wrong/x.ans", "1\n")
        .write("p/wrong/x.out", "SECRET\n");
    dir
}

#[test]
fn invalid_inputs_must_be_refused_and_are_not_cases() {
    let dir = with_tests(SMALL_GROUP);
    dir.write("p/invalid/a/large.txt", "7\n")
        .run("verify p --strict")
        .assert_exit(0)
        .assert_contains("4 inputs, 2 validator tests, 1 checker test");
    assert_eq!(dir.judge("p").case_values("name"), "a/1 a/2 b/1 sample/1");
    dir.write("p/invalid/windows.in", "7\r\n")
        .run("verify p")
        .assert_exit(0)
        .assert_contains("windows.in is invalid only in its line ends");
    dir.write("p/invalid/fine.in", "7\n")
        .run("verify p")
        .assert_exit(1)
        .assert_contains("the validator accepts invalid/fine.in");
}

#[test]
fn a_group_is_validated_with_its_arguments_also_by_gen() {
    let dir = echo_problem(&format!(
        "generator = 'make'\n{SMALL_GROUP}[[generate]]\ncase = 'a/made'\nargs = [9]"
    ));
    dir.write_script("p/make", "echo $1")
        .run("gen p")
        .assert_exit(1)
        .assert_contains("not in 0-4");
    assert!(!dir.exists("p/a/made.in"));
    dir.write("p/a/2.in", "5\n")
        .write("p/a/2.out", "5\n")
        .run("verify p")
        .assert_exit(1)
        .assert_contains("the input of a/2 is not valid: valid --small: not in 0-4")
        .assert_not_contains("the input of b/1");
}

#[test]
fn invalid_outputs_must_be_refused() {
    let dir = with_tests(CHECKER);
    dir.write_script("p/check", "cmp -s $2 $3")
        .run("verify p --strict")
        .assert_exit(0);
    dir.write_script("p/check", "grep -q SECRET $2 || cmp -s $2 $3")
        .run("verify p")
        .assert_exit(1)
        .assert_contains("the checker accepts wrong/x.out, which it must refuse");
    with_tests("")
        .write("p/wrong/x.out", "1 \n")
        .run("verify p")
        .assert_exit(1)
        .assert_contains("the comparison accepts wrong/x.out");
}

#[test]
fn a_checker_or_interactor_must_refuse_junk_without_failing() {
    for (key, script, code, message) in [
        (
            "checker",
            "true",
            1,
            "fault: p: the checker accepts an empty output, words",
        ),
        (
            "checker",
            "cmp -s $2 $3 || exit 3",
            1,
            "the checker fails on an empty output",
        ),
        (
            "checker",
            "[ ! -s $2 ] || cmp -s $2 $3",
            0,
            "warning: p: the checker accepts an empty output\n",
        ),
        ("interactor", "true", 1, "fault: p: the interactor accepts"),
    ] {
        echo_problem(&format!("[compare]\n{key} = 'check'"))
            .write_script("p/check", script)
            .run("verify p")
            .assert_exit(code)
            .assert_contains(message);
    }
}

#[test]
fn mistakes_in_the_new_keys_name_their_line() {
    for (keys, message) in [
        ("invalid_inputs = 'absent'", "there is no folder"),
        ("invalid_inputs = '.'", "a folder of their own"),
        ("invalid_inputs = '../x'", "leaves the problem's folder"),
        ("invalid_outputs = 'a'", "there is no file p/a/1.ans"),
        ("generator = 'valid \"x'", "is not closed"),
        (
            "generator = ['valid', 'absent 1']",
            "there is no file p/absent,",
        ),
        ("generator = 3", "a program with its arguments"),
        (
            "generate = [{case = 'x', generator = ''}]",
            "name the generator's program",
        ),
    ] {
        let dir = echo_problem(keys);
        dir.run("verify p")
            .assert_exit(2)
            .assert_contains("line 3")
            .assert_contains(message);
    }
    with_tests("[io]\nfiles = 'invalid'")
        .run("verify p")
        .assert_exit(2)
        .assert_contains("a test of the validator or the checker");
}

#[test]
fn the_tests_and_generators_stay_secret() {
    require_sandbox!();
    let dir = with_tests(
        "[languages.shell]\nextensions = ['sh']\nrun = 'sh {source}'\nreadable = ['.']\n[[generate]]\ncase = 'a/1'\ngenerator = 'other.sh'",
    );
    dir.write("p/other.sh", "echo 2 # SECRET")
        .write("p/notes.txt", "OPEN\n");
    let files = ["notes.txt", "invalid/letter.in", "wrong/x.out", "other.sh"];
    let paths = files.map(|name| dir.path("p").join(name).display().to_string());
    dir.write("spy.sh", format!("cat {} 2> /dev/null", paths.join(" ")))
        .run("run p -s spy.sh --show-output")
        .assert_contains("OPEN")
        .assert_not_contains("SECRET");
    dir.run("export p --for students --to handout")
        .assert_exit(0);
    for (name, bytes) in files_under(&dir.path("handout")) {
        assert!(
            !String::from_utf8_lossy(&bytes).contains("SECRET"),
            "{name:?}"
        );
    }
}

#[test]
fn a_kattis_packages_tests_are_run() {
    let dir = package(
        CURRENT,
        &[
            ("secret/1", "1\n", "a\n"),
            ("invalid_output/1", "1\n", "a\n"),
            ("valid_output/1", "1\n", "a\n"),
        ],
    );
    dir.write("p/input_validators/v.sh", "grep -qx \"${1:-1}\" && exit 42")
        .write("p/data/invalid_input/deep/1.in", "1\n")
        .write(
            "p/data/invalid_input/test_group.yaml",
            "input_validator_args: ['2']",
        )
        .write("p/data/invalid_output/1.out", "b\n")
        .write("p/data/valid_output/1.out", "A\n")
        .run("verify p")
        .assert_exit(0)
        .assert_contains("1 input, 1 validator test and 2 checker tests");
    dir.write("p/data/invalid_input/deep/1.in", "2\n")
        .write(
            "p/data/valid_output/1.yaml",
            "output_validator_args: [case_sensitive]",
        )
        .run("verify p")
        .assert_exit(1)
        .assert_contains("the validator accepts invalid_input/deep/1")
        .assert_contains("the comparison refuses valid_output/1, which it must accept");
}

#[test]
fn a_polygon_packages_tests_are_run() {
    let manifest = |validator_tests: &str, checker_test: &str| {
        format!(
            r#"<problem><judging><testset name="tests"><time-limit>1000</time-limit><memory-limit>268435456</memory-limit>
            <input-path-pattern>t/%d</input-path-pattern><answer-path-pattern>t/%d.a</answer-path-pattern><tests><test/></tests></testset></judging>
            <assets><checker><source path="check.sh"/><testset><input-path-pattern>t/%d</input-path-pattern>
            <output-path-pattern>t/%d.o</output-path-pattern><answer-path-pattern>t/%d.a</answer-path-pattern>
            <tests><test verdict="{checker_test}"/></tests></testset></checker>
            <validators><validator><source path="v.sh"/><testset><input-path-pattern>v/%d</input-path-pattern>
            <tests>{validator_tests}</tests></testset></validator></validators></assets></problem>"#
        )
    };
    let dir = TestDir::with_files(&[
        ("p/t/1", "1\r\n"),
        ("p/t/1.a", "1\r\n"),
        ("p/t/1.o", "2\r\n"),
        ("p/v/1", "1\r\n"),
        ("p/v/2", "1\r\n"),
        ("p/check.sh", "cmp -s $2 $3"),
        ("p/v.sh", "[ \"$*\" != '--group tiny' ] && grep -qx 1"),
    ]);
    let tests = r#"<test verdict="valid"/><test verdict="invalid" group="tiny"/>"#;
    dir.write("p/problem.xml", manifest(tests, "wrong-answer"))
        .run("verify p")
        .assert_exit(0)
        .assert_contains("2 validator tests, 1 checker test");
    let tests =
        r#"<test verdict="valid" group="tiny"/><test verdict="invalid"/><test verdict="valid"/>"#;
    dir.write("p/problem.xml", manifest(tests, "ok"))
        .run("verify p")
        .assert_exit(1)
        .assert_contains("validator test 1 is valid, but the validator refuses it")
        .assert_contains("the validator accepts validator test 2")
        .assert_contains("validator test 3 is skipped: its file is missing")
        .assert_contains("the checker refuses checker test 1");
}
