//! Gradescope's `results.json`.

use super::schema::*;
use super::{CORRECT, HALF_CORRECT, echo_problem};
use serde_json::{Value, json};

const RUN: &str = "run -s a.sh --format gradescope";

fn results_file(fields: Value) -> Value {
    let base = json!({
        "output": TEXT, "output_format": "text", "test_output_format": "text",
        "test_name_format": "text",
    });
    merge(base, fields)
}

fn test_entry(case: &str, fields: Value) -> Value {
    merge(
        json!({"name": format!("cases: {case}"), "output": TEXT}),
        fields,
    )
}

fn passed(case: &str) -> Value {
    test_entry(case, json!({"status": "passed"}))
}

fn failed(case: &str) -> Value {
    test_entry(case, json!({"status": "failed"}))
}

#[test]
fn each_case_is_a_test_without_a_score() {
    let dir = echo_problem("");
    dir.write("a.sh", HALF_CORRECT);
    let pattern = results_file(json!({"score": 50.0, "tests": [passed("1"), failed("2")]}));
    assert_json(&dir, RUN, 1, &pattern);
}

#[test]
fn a_compile_error_is_one_failed_test() {
    let dir = echo_problem("");
    dir.write("a.sh", "if then");
    let pattern = results_file(json!({"score": 0.0, "tests": [failed("submission")]}));
    assert_json(&dir, RUN, 1, &pattern);
}

#[test]
fn an_unknown_score_is_absent_and_a_skipped_test_has_no_status() {
    let dir = echo_problem("");
    dir.write("a.sh", "echo 2");
    let pattern = results_file(json!({"tests": [failed("1"), test_entry("2", json!({}))]}));
    let results = assert_json(&dir, &format!("{RUN} --fail-fast -j 1"), 1, &pattern);
    // docs/reference/reports.md promises this prefix.
    assert!(results["output"].as_str().unwrap().starts_with("NO SCORE"));
}

#[test]
fn a_withheld_case_has_a_visibility_and_so_has_the_score() {
    for visibility in ["after_due_date", "after_published", "hidden"] {
        let dir = echo_problem(&format!(
            "[[group]]\nname = '2'\nvisibility = '{visibility}'"
        ));
        dir.write("a.sh", HALF_CORRECT);
        let withheld = json!({"visibility": visibility});
        let tests = [
            passed("1"),
            merge(failed("2"), withheld.clone()),
            test_entry("score", withheld),
        ];
        let pattern = results_file(json!({"score": 50.0, "tests": tests}));
        assert_json(&dir, RUN, 1, &pattern);
    }
}

#[test]
fn a_hidden_case_shows_none_of_its_data() {
    let dir = echo_problem("[[group]]\nname = '2'\nhidden = true");
    dir.write("cases/2.in", "secret-input\n")
        .write("cases/2.out", "secret-answer\n")
        .write("a.sh", "tee /dev/stderr");
    dir.run(RUN).assert_exit(1).assert_not_contains("secret-");
}

#[test]
fn grade_one_student_gives_the_adjusted_score() {
    let dir = echo_problem("");
    dir.write("ann/a.sh", CORRECT)
        .write("adjust.csv", "student,change\nann,-10\n");
    let arguments = "grade --submissions ann --one-student --adjust adjust.csv --format gradescope";
    let pattern = results_file(json!({"score": 90.0, "tests": [passed("1"), passed("2")]}));
    assert_json(&dir, arguments, 0, &pattern);
}

#[test]
fn verify_of_several_submissions_has_no_score_and_no_tests() {
    let dir = echo_problem("reference = 'solve.sh'");
    dir.write("cases/solve.sh", CORRECT)
        .write("cases/submissions/accepted/a.sh", CORRECT);
    let pattern = results_file(json!({"tests": []}));
    assert_json(&dir, "verify --format gradescope", 0, &pattern);
}
