//! Kattis problems that run a solution again, on an input that the validator writes.

use crate::kattis::package;
use crate::support::{Desk, needs};

const DOUBLE: &str = "read x; echo $((2 * x))";
/// It wants the input doubled, and hands the result on until that is the answer.
const VALIDATOR: &str = r#"read said
echo "heard $said" >> $3/judgemessage.txt
[ "$said" = $((2 * $(cat $1))) ] || exit 43
[ "$said" = $(cat $2) ] || echo $said > $3/nextpass.in
exit 42"#;

fn doubling(kind: &str, limits: &str) -> Desk {
    let manifest = format!(
        "problem_format_version: 2025-09\ntype: [multi-pass, {kind}]\nlimits: {{time_limit: 5, {limits}}}"
    );
    let desk = package(&manifest, &[("secret/1", "1\n", "8\n")]);
    let greeting = if kind == "interactive" { "cat $1" } else { "" };
    desk.script(
        "p/output_validator/run",
        &format!("{greeting}\n{VALIDATOR}"),
    );
    desk
}

#[test]
fn each_pass_gets_the_validator_s_input_and_its_feedback_lasts() {
    for kind in ["pass-fail", "interactive"] {
        let desk = doubling(kind, "validation_passes: 3");
        let message = |command, verdict| {
            let case = desk.judge_command(command, "p").is(verdict).case();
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
    let desk = doubling("pass-fail", "validation_passes: 3");
    desk.script(
        "keep",
        &format!("[ -e note ] && exit 1; echo > note; {DOUBLE}"),
    )
    .judge("p -s keep")
    .is("AC");
}

#[test]
fn a_validator_that_breaks_the_rules_of_passes_is_a_judge_error() {
    let desk = doubling("pass-fail", "");
    desk.judge_command(DOUBLE, "p")
        .is("JE")
        .says("more than 2 passes");
    desk.script("p/output_validator/run", "echo > $3/nextpass.in; exit 43")
        .judge_command(DOUBLE, "p")
        .is("JE")
        .says("but wrote nextpass.in");
    doubling("pass-fail", "validation_passes: 1.5")
        .judge_command(DOUBLE, "p")
        .exits(2)
        .says("whole number");
}

#[test]
fn the_last_pass_gives_the_score() {
    let desk = doubling("scoring", "validation_passes: 3");
    let scoring = VALIDATOR.replace("exit 42", "echo $said > $3/score.txt; exit 42");
    desk.script("p/output_validator/run", &scoring)
        .judge_command(DOUBLE, "p")
        .scores(8.0);
}

#[test]
fn a_cached_result_does_not_outlive_the_limit_on_passes() {
    needs!("python3");
    let desk = doubling("pass-fail", "validation_passes: 3");
    desk.write("class/ann.py", "print(2 * int(input()))");
    let grade = || desk.run("grade p --submissions class --format json");
    grade().scores(100.0);
    desk.write(
        "p/problem.yaml",
        desk.read("p/problem.yaml")
            .replace("passes: 3", "passes: 2"),
    );
    grade().scores(None);
}
