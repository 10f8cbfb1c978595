//! Kattis problems that run a solution again, on an input that the validator writes.

use crate::kattis::package;
use crate::support::{TestDir, require_tools};

const DOUBLE: &str = "read x; echo $((2 * x))";
/// A validator that expects the solution to print its input doubled. It uses that output as the
/// input of the next round, until the output equals the answer.
const VALIDATOR: &str = r#"read said
echo "heard $said" >> $3/judgemessage.txt
[ "$said" = $((2 * $(cat $1))) ] || exit 43
[ "$said" = $(cat $2) ] || echo $said > $3/nextpass.in
exit 42"#;

fn doubling_package(kind: &str, limits: &str) -> TestDir {
    let manifest = format!(
        "problem_format_version: 2025-09\ntype: [multi-pass, {kind}]\nlimits: {{time_limit: 5, {limits}}}"
    );
    let dir = package(&manifest, &[("secret/1", "1\n", "8\n")]);
    let greeting = if kind == "interactive" { "cat $1" } else { "" };
    dir.write_script(
        "p/output_validator/run",
        &format!("{greeting}\n{VALIDATOR}"),
    );
    dir
}

#[test]
fn each_pass_gets_the_validators_input_and_the_feedback_directory_is_kept() {
    for kind in ["pass-fail", "interactive"] {
        let dir = doubling_package(kind, "validation_passes: 3");
        let message = |command, verdict| {
            let case = dir
                .judge_command(command, "p")
                .assert_verdict(verdict)
                .first_case();
            case["message"].as_str().unwrap().to_owned()
        };
        let heard = message(DOUBLE, "AC");
        assert!(
            ["heard 2", "heard 4", "heard 8"]
                .iter()
                .all(|it| heard.contains(it)),
            "{heard}"
        );
        assert!(message("echo 3", "WA").starts_with("pass 1: "));
        assert!(message("echo 2", "WA").starts_with("pass 2: "));
        let late_crash = "read x; echo $((2 * x)); [ $x != 2 ]";
        assert_eq!(message(late_crash, "RE"), "pass 2: exit code 1");
    }
}

#[test]
fn a_solution_keeps_nothing_from_one_pass_to_the_next() {
    let dir = doubling_package("pass-fail", "validation_passes: 3");
    dir.write_script(
        "keep",
        &format!("[ -e note ] && exit 1; echo > note; {DOUBLE}"),
    )
    .judge("p -s keep")
    .assert_verdict("AC");
}

#[test]
fn a_validator_that_breaks_the_rules_of_passes_is_a_judge_error() {
    let dir = doubling_package("pass-fail", "");
    dir.judge_command(DOUBLE, "p")
        .assert_verdict("JE")
        .assert_contains("more than 2 passes");
    dir.write_script("p/output_validator/run", "echo > $3/nextpass.in; exit 43")
        .judge_command(DOUBLE, "p")
        .assert_verdict("JE")
        .assert_contains("but wrote nextpass.in");
    doubling_package("pass-fail", "validation_passes: 1.5")
        .judge_command(DOUBLE, "p")
        .assert_exit(2)
        .assert_contains("whole number");
}

#[test]
fn the_last_pass_gives_the_score() {
    let dir = doubling_package("scoring", "validation_passes: 3");
    let scoring = VALIDATOR.replace("exit 42", "echo $said > $3/score.txt; exit 42");
    dir.write_script("p/output_validator/run", &scoring)
        .judge_command(DOUBLE, "p")
        .assert_score(8.0);
}

#[test]
fn changing_the_pass_limit_invalidates_the_cached_result() {
    require_tools!("python3");
    let dir = doubling_package("pass-fail", "validation_passes: 3");
    dir.write("class/ann.py", "print(2 * int(input()))");
    let grade = || dir.run("grade p --submissions class --format json");
    grade().assert_score(100.0);
    dir.write(
        "p/problem.yaml",
        dir.read("p/problem.yaml").replace("passes: 3", "passes: 2"),
    );
    grade().assert_score(None);
}
