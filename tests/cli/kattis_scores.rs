//! Verdicts and scores in Kattis packages: graders, and scores from output validators.

use crate::kattis::{CURRENT, package};
use crate::supervisor::require_sandbox;
use crate::support::{TestDir, require_tools};

const SCORING: &str = "type: scoring\nlimits: {time_limit: 5}\n";
/// A program that crashes on the input `crash`, and prints any other input.
const ECHO_OR_CRASH: &str = "read what; [ $what = crash ] && exit 1; echo $what";

fn legacy_package(manifest: &str, inputs: &[(&str, &str)], settings: &[(&str, &str)]) -> TestDir {
    let cases: Vec<_> = inputs.iter().map(|&(name, it)| (name, it, "ok")).collect();
    let dir = package(manifest, &cases);
    for (folder, text) in settings {
        dir.write(&format!("p/data/{folder}/testdata.yaml"), text);
    }
    dir
}

#[test]
fn the_default_graders_flags_decide_the_verdict_and_the_score() {
    let inputs = [
        ("secret/1", "ok"),
        ("secret/2", "wrong"),
        ("secret/3", "crash"),
        ("secret/4", "ok"),
    ];
    for (on_reject, flags, verdict, score) in [
        ("continue", "", "RE", 0.0),
        ("continue", "worst_error", "RE", 0.0),
        ("continue", "no_errors", "RE", 0.0),
        ("continue", "first_error", "WA", 0.0),
        ("break", "worst_error", "WA", 0.0),
        ("continue", "always_accept no_errors", "RE", 0.0),
        ("continue", "no_errors always_accept", "AC", 22.0),
        ("break", "always_accept", "AC", 11.0),
        ("continue", "accept_if_any_accepted first_error", "AC", 22.0),
        ("continue", "always_accept avg", "AC", 5.5),
        ("continue", "always_accept max min", "AC", 1.0),
        ("continue", "always_accept min max", "AC", 10.0),
    ] {
        let settings = format!(
            "on_reject: {on_reject}\ngrader_flags: '{flags}'\naccept_score: 10\nreject_score: 1"
        );
        let out = legacy_package(SCORING, &inputs, &[("secret", &settings)])
            .judge_command(ECHO_OR_CRASH, "p");
        assert_eq!(
            out.first_result()["groups"][0]["verdict"],
            verdict,
            "{flags}"
        );
        out.assert_verdict(verdict).assert_score(score);
    }
    legacy_package(SCORING, &inputs[..1], &[(".", "grader_flags: fancy")])
        .judge_command(ECHO_OR_CRASH, "p")
        .assert_verdict("AC")
        .assert_contains("no flag `fancy`");
}

#[test]
fn the_score_of_a_failed_group_counts_if_its_parent_always_accepts() {
    let inputs = [("secret/a/1", "ok"), ("secret/a/2", "wrong")];
    let settings = [
        ("secret", "grader_flags: always_accept"),
        ("secret/a", "grader_flags: no_errors\naccept_score: 5"),
    ];
    legacy_package(SCORING, &inputs, &settings)
        .judge_command(ECHO_OR_CRASH, "p")
        .assert_verdict("AC")
        .assert_score(5.0)
        .assert_contains("the package's grading accepts");
}

#[test]
fn verify_uses_the_graders_verdict() {
    let inputs = [("sample/1", "a"), ("secret/1", "b"), ("secret/2", "c")];
    let settings = [
        (".", "on_reject: continue\ngrader_flags: ignore_sample"),
        ("secret", "grader_flags: worst_error"),
    ];
    for (manifest, score) in [(SCORING, 2.0), ("limits: {time_limit: 5}", 100.0)] {
        let dir = legacy_package(manifest, &inputs, &settings);
        dir.write_script(
            "p/submissions/accepted/most",
            "read x; [ $x = a ] || echo ok",
        )
        .write_script("p/submissions/run_time_error/late", "read x; [ $x != c ]");
        dir.run("verify p").assert_exit(0);
        dir.judge("p").assert_verdict("AC").assert_score(score);
        dir.write("p/data/secret/testdata.yaml", "grader_flags: first_error")
            .run("verify p")
            .assert_exit(1)
            .assert_contains("late gets WA");
    }
}

#[test]
fn verify_warns_of_an_accepted_submission_that_loses_points() {
    let inputs = [("secret/1", "ok"), ("secret/2", "wrong")];
    let settings = [("secret", "grader_flags: always_accept")];
    legacy_package(SCORING, &inputs, &settings)
        .write_script("p/submissions/accepted/half", ECHO_OR_CRASH)
        .run("verify p")
        .assert_exit(0)
        .assert_contains("scores only 1 of 2");
}

#[test]
fn old_packages_set_the_grading_in_the_manifest() {
    let manifest = format!("{SCORING}grading: {{accept_score: 7, on_reject: grade}}");
    let inputs = [("secret/1", "wrong"), ("secret/2", "ok")];
    legacy_package(&manifest, &inputs, &[(".", "grader_flags: always_accept")])
        .judge_command(ECHO_OR_CRASH, "p")
        .assert_score(7.0);
}

/// Creates a package whose grader gives each group the square of the number of accepted cases,
/// times the group's `grader_flags`.
fn package_with_custom_grader() -> TestDir {
    let inputs = [
        ("secret/a/1", "ok"),
        ("secret/a/2", "ok"),
        ("secret/b/1", "ok"),
        ("secret/b/2", "crash"),
    ];
    let settings = [
        (".", "on_reject: continue\nrange: 0 100"),
        ("secret/a", "grading: custom\ngrader_flags: 10\nrange: 0 40"),
        ("secret/b", "grading: custom\ngrader_flags: 15\nrange: 0 60"),
    ];
    let dir = legacy_package(SCORING, &inputs, &settings);
    dir.write_script(
        "p/graders/grade",
        "n=$(grep -c '^AC 1.0$'); echo AC $((n * n * $1))",
    );
    dir
}

#[test]
fn a_custom_grader_gives_groups_their_verdict_and_score() {
    let dir = package_with_custom_grader();
    let out = dir
        .judge_command(ECHO_OR_CRASH, "p")
        .assert_verdict("AC")
        .assert_score(55.0);
    let group = &out.first_result()["groups"][2];
    assert_eq!(
        (group["score"].as_f64(), group["max_score"].as_f64()),
        (Some(15.0), Some(60.0))
    );
    dir.judge_command("echo ok", "p")
        .assert_verdict("AC")
        .assert_score(100.0);
    dir.judge_command("echo ok", "p --case 'secret/a/*' --case secret/b/1")
        .assert_verdict("AC")
        .assert_score(None);
    dir.write_script("p/graders/grade", "tail -n 1")
        .judge_command(ECHO_OR_CRASH, "p")
        .assert_verdict("RE")
        .assert_score(0.0);
}

#[test]
fn the_grader_also_runs_for_cached_results_and_serialized_tasks() {
    require_tools!("python3");
    let dir = package_with_custom_grader();
    dir.write("class/ann.py", "x = input()\nassert x == 'ok'\nprint(x)\n");
    let grade = || dir.run("grade p --submissions class --format json");
    let (first, second) = (grade().assert_score(55.0), grade().assert_score(55.0));
    // Equal measurements show that the case was not run again.
    assert_eq!(
        first.first_result()["cases"][3],
        second.first_result()["cases"][3]
    );
    dir.write_script("p/graders/grade", "echo AC $1");
    grade().assert_score(25.0);

    let task = dir.run("--internal-tasks store write p -s class/ann.py");
    dir.write("task", task.assert_exit(0).stdout);
    std::fs::remove_dir_all(dir.path("p")).unwrap();
    let mut worker = dir.command("--internal-tasks store judge");
    dir.run_command(worker.stdin(std::fs::File::open(dir.path("task")).unwrap()))
        .assert_exit(0)
        .assert_contains("\"score\":25.0");
}

#[test]
fn a_broken_grader_is_a_fault_of_the_problem() {
    let dir = package_with_custom_grader();
    for (grader, cause) in [
        ("echo oops >&2; exit 1", "oops"),
        ("echo AC", "it printed `AC`"),
        ("echo AC nan", "it printed `AC nan`"),
        ("echo JE 0", "it printed `JE 0`"),
    ] {
        dir.write_script("p/graders/grade", grader);
        let out = dir
            .judge_command(ECHO_OR_CRASH, "p")
            .assert_verdict("JE")
            .assert_score(None);
        assert_eq!(
            out.assert_contains(cause).first_result()["fault"],
            "problem"
        );
    }
    dir.write_script("p/submissions/accepted/any", "echo ok")
        .run("verify p")
        .assert_exit(3)
        .assert_contains("the grader failed on `10`");
}

#[test]
fn a_grader_runs_in_the_sandbox() {
    require_sandbox!();
    let dir = package_with_custom_grader();
    let answer = dir.path("p/data/secret/a/1.ans");
    let grader = format!("cat {} >&2 && echo AC 50 || echo AC 1", answer.display());
    dir.write_script("p/graders/grade", &grader)
        .judge_command(ECHO_OR_CRASH, "p")
        .assert_score(2.0);
}

#[test]
fn a_validators_score_counts_only_in_a_group_that_sums_points() {
    let cases = [("sample/1", "", ""), ("secret/a/1", "", "")];
    for (kind, group, verdict, score) in [
        (
            "scoring",
            "max_score: 100\nscore_aggregation: sum",
            "AC",
            Some(7.0),
        ),
        (
            "scoring",
            "max_score: 0\nscore_aggregation: sum",
            "AC",
            Some(0.0),
        ),
        ("scoring", "max_score: 100", "JE", None),
        ("pass-fail", "", "AC", Some(100.0)),
    ] {
        package(&format!("{CURRENT}type: {kind}"), &cases)
            .write("p/data/secret/a/test_group.yaml", group)
            .write_script("p/output_validator/run", "echo 7 > $3/score.txt; exit 42")
            .judge_command("true", "p")
            .assert_verdict(verdict)
            .assert_score(score);
    }
}
