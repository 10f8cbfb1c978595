//! The JSON and CSV reports of `verify`.

use super::super::csv_rows;
use super::schema::*;
use super::{CORRECT, HALF_CORRECT, echo_problem};
use crate::support::TestDir;
use serde_json::{Value, json};

const VERIFY: &str = "verify --format json";

/// A problem with a reference, an accepted example, and `source` as the example of a wrong answer.
fn problem_with_wrong_answer(source: &str) -> TestDir {
    let dir = echo_problem("reference = 'solve.sh'\nvalidator = 'valid'");
    dir.write("cases/solve.sh", CORRECT)
        .write_script("cases/valid", "true")
        .write("cases/submissions/accepted/a.sh", CORRECT)
        .write("cases/submissions/wrong_answer/b.sh", source);
    dir
}

/// Returns the expected JSON for the three results. `last` holds the fields of the result for the
/// wrong-answer example.
fn results(last: Value) -> Value {
    let met = json!({"met": true, "message": ""});
    let base = json!({"submission": "wrong_answer/b.sh", "expected": met});
    json!([
        result(json!({"submission": "reference", "expected": met})),
        result(json!({"submission": "accepted/a.sh", "expected": met})),
        result(merge(base, last)),
    ])
}

#[test]
fn a_sound_problem_is_verified_and_has_no_faults() {
    let cases = [case("1", json!({})), failed_case("2", "WA", json!({}))];
    let results = results(json!({"verdict": "WA", "score": 50.0, "cases": cases}));
    let pattern = report(json!({"verified": true, "results": results}));
    assert_json(
        &problem_with_wrong_answer(HALF_CORRECT),
        VERIFY,
        0,
        &pattern,
    );
}

#[test]
fn an_unexpected_verdict_is_a_fault() {
    let dir = problem_with_wrong_answer(CORRECT);
    let results = results(json!({"expected": {"met": false, "message": TEXT}}));
    let pattern = report(json!({"verified": false, "faults": [TEXT], "results": results}));
    assert_json(&dir, VERIFY, 1, &pattern);

    let rows = csv_rows(&dir.run("verify --format csv").assert_exit(1));
    assert_eq!(
        rows[..2],
        [
            "submission,problem,case,verdict,cpu_ms,wall_ms,memory_kib,message",
            "reference,cases,1,AC,#,#,#,",
        ]
    );
    assert!(rows[7].starts_with(",,,not verified,,,,"), "{rows:?}");
}

#[test]
fn an_invalid_input_is_a_fault() {
    let dir = problem_with_wrong_answer(HALF_CORRECT);
    dir.write_script("cases/valid", "grep -q 1");
    let pattern = report(json!({"verified": false, "faults": [TEXT], "results": ANY}));
    assert_json(&dir, VERIFY, 1, &pattern);
}

#[test]
fn a_judge_error_is_not_verified() {
    let dir = problem_with_wrong_answer(HALF_CORRECT);
    dir.write_script("check", "exit 3");
    let pattern = report(json!({"verified": false, "faults": ANY, "results": ANY}));
    assert_json(&dir, &format!("{VERIFY} --checker check"), 3, &pattern);
}
