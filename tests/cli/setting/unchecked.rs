//! `verify` says which checks it made, and which it could not make.

use super::{echo_problem, json_of};
use crate::kattis::{CURRENT, package};
use crate::support::TestDir;

/// Asserts that `verify` passes, that its `unchecked` has each of `parts`, and that `--strict` fails.
#[track_caller]
fn assert_unchecked(dir: &TestDir, arguments: &str, parts: &[&str]) {
    let out = dir
        .run(&format!("verify {arguments} --format json"))
        .assert_exit(0);
    let unchecked = json_of(&out)["unchecked"].to_string();
    assert!(
        parts.iter().all(|part| unchecked.contains(part)),
        "{unchecked}"
    );
    dir.run(&format!("verify {arguments} --strict"))
        .assert_exit(1)
        .assert_contains("not checked: ")
        .assert_contains("not verified: ");
}

#[test]
fn a_complete_problem_lists_its_checks_and_passes_strictly() {
    let dir = echo_problem("");
    dir.run("verify p --strict")
        .assert_exit(0)
        .assert_contains("checked: p: 4 inputs and 1 solution\nverified: 1 problem, no fault");
    let out = dir.run("verify p --format json");
    assert_eq!(json_of(&out)["unchecked"], serde_json::json!([]));
}

#[test]
fn a_folder_of_bare_cases_says_that_nothing_was_checked() {
    let dir = TestDir::with_case("1", "1");
    dir.run("verify")
        .assert_exit(0)
        .assert_contains("not verified: nothing was checked")
        .assert_not_contains("no fault");
    assert_unchecked(&dir, "", &["no validator", "no reference"]);
}

#[test]
fn cases_and_problems_that_are_not_selected_are_named() {
    let dir = echo_problem("");
    dir.write("q/problem.toml", "")
        .write("q/1.in", "")
        .write("q/1.out", "");
    dir.run("verify p --case a")
        .assert_contains("partly verified: 1 problem, 1 check not made")
        .assert_not_contains("no fault");
    assert_unchecked(
        &dir,
        "p q --case a",
        &["p: 2 of 4 cases", "q: none of its cases"],
    );
}

#[test]
fn generated_cases_that_are_missing_or_out_of_date_are_named() {
    let manifest =
        |digit| format!("generator = 'make'\n[[generate]]\ncase = 'made'\nargs = [{digit}]");
    let dir = echo_problem(&manifest(5));
    dir.write_script("p/make", "echo $1");
    assert_unchecked(&dir, "p", &["made: not generated yet"]);
    dir.run("gen p").assert_exit(0);
    dir.run("verify p --strict")
        .assert_exit(0)
        .assert_contains("1 generator call");
    dir.write(
        "p/problem.toml",
        dir.read("p/problem.toml").replace("[5]", "[6]"),
    );
    assert_unchecked(&dir, "p", &["made: out of date"]);
    dir.write_script("p/make", "exit 4");
    assert_unchecked(
        &dir,
        "p",
        &["made may be out of date: the generator failed"],
    );
}

#[test]
fn a_solution_that_cannot_be_run_is_named() {
    let dir = package(CURRENT, &[("secret/1", "1\n", "1\n")]);
    dir.write("p/submissions/accepted/a.sh", "cat")
        .write("p/submissions/accepted/b.hs", "main = interact id");
    assert_unchecked(&dir, "p", &["accepted/b.hs is skipped"]);
}

#[test]
fn files_of_other_tools_are_named() {
    let dir = echo_problem("");
    for name in [
        "solutions/ac/fast.cpp",
        "submissions/loose.py",
        "init.yml",
        "info.toml",
    ] {
        dir.write(&format!("p/{name}"), "");
    }
    let parts = [
        "solutions/ holds ac/fast.cpp",
        "submissions/ holds loose.py",
        "init.yml is not read",
        "info.toml is not read",
    ];
    assert_unchecked(&dir, "p", &parts);
    std::fs::remove_file(dir.path("p/problem.toml")).unwrap();
    dir.write("p/verifier.cpp", "");
    assert_unchecked(
        &dir,
        "p",
        &[&parts[..], &["verifier.cpp is not run"]].concat(),
    );
    dir.write("zipped/init.yml", "archive: data.zip")
        .run("verify zipped")
        .assert_exit(2)
        .assert_contains("does not read init.yml");
}

#[test]
fn domjudges_tag_outranks_the_folder() {
    let tagged = |results| format!("# @EXPECTED_RESULTS@: {results}\nexit 1\n");
    let kattis = package(CURRENT, &[("secret/1", "1\n", "1\n")]);
    for dir in [echo_problem(""), kattis] {
        let verify = |results| {
            dir.write("p/submissions/wrong_answer/crash.sh", tagged(results))
                .run("verify p")
        };
        verify("WRONG-ANSWER, RUN-ERROR").assert_exit(0);
        verify("WRONG-ANSWER, TIMELIMIT")
            .assert_exit(1)
            .assert_contains("should get WA or PE or TLE");
        verify("CRASH")
            .assert_exit(1)
            .assert_contains("`CRASH` is not a result");
    }
}

#[test]
fn the_table_tells_long_names_apart_and_has_no_legend_for_numbers() {
    let dir = TestDir::with_files(&[("1.in", "1"), ("1.out", "1"), ("2.in", "2"), ("2.out", "2")]);
    let names = ["left", "right"].map(|side| {
        format!("wrong_answer/forgets-the-{side}-child-of-every-node-in-the-whole-tree")
    });
    for name in &names {
        dir.write_script(&format!("submissions/{name}"), "echo 0");
    }
    dir.run("verify")
        .assert_contains(&names[0])
        .assert_contains(&names[1])
        .assert_not_contains("1=1");
}
