//! The flags, the JSON report and the exit codes of `audit`.

use super::schema::*;
use super::{CORRECT, echo_problem};
use crate::support::{TestDir, require_tools};
use serde_json::{Value, json};

const AUDIT: &str = "audit --submissions class --format json --seed 7 --runs 3";

/// The generator always prints 9. Ann is correct, and Bob's program is `source`.
fn class_with(source: &str) -> TestDir {
    let dir = echo_problem("reference = 'solve.sh'\ngenerator = 'make'\nvalidator = 'valid'");
    dir.write("cases/solve.sh", CORRECT)
        .write_script("cases/make", "echo 9")
        .write_script("cases/valid", "grep -qx '[129]'")
        .write("class/ann.sh", CORRECT)
        .write("class/bob.sh", source);
    dir
}

fn audit_report(fields: Value) -> Value {
    let base = json!({
        "seed": 7, "findings": [], "proposed": [],
        "problems": [{"problem": "cases", "accepted": 2, "inputs": INTEGER, "mutated": false}],
    });
    report(merge(base, fields))
}

fn new_case(fields: Value) -> Value {
    let base = json!({
        "problem": "cases", "input": "9\n", "expected": "9\n", "validated": true,
        "beyond_cases": false,
    });
    merge(base, fields)
}

#[test]
fn a_correct_class_has_no_findings() {
    assert_json(&class_with("cat -"), AUDIT, 0, &audit_report(json!({})));
}

#[test]
fn a_finding_has_an_input_and_a_cause_if_one_is_known() {
    for (source, cause) in [
        ("tr 9 5", json!({})),
        (
            "tr -d '9\\n'",
            json!({"cause": "no-output", "cause_text": TEXT}),
        ),
    ] {
        let finding = json!({"submission": "bob", "verdict": "WA", "message": TEXT});
        let pattern = audit_report(json!({
            "findings": [new_case(merge(finding, cause))],
            "proposed": [new_case(json!({"exposes": ["bob"]}))],
        }));
        assert_json(&class_with(source), AUDIT, 1, &pattern);
    }
}

#[test]
fn a_crash_on_an_unvalidated_input_has_a_line() {
    require_tools!("python3");
    let dir = echo_problem("reference = 'solve.sh'\ngenerator = 'make'");
    dir.write("cases/solve.sh", CORRECT)
        .write_script("cases/make", "echo -9")
        .write("class/ann.sh", CORRECT)
        .write("class/bob.py", "n = int(input())\nassert n > 0\nprint(n)\n");
    let case = json!({
        "problem": "cases", "input": TEXT, "expected": TEXT, "validated": false,
        "beyond_cases": false,
    });
    let finding = json!({
        "submission": "bob", "verdict": "RE", "message": TEXT, "cause": "exception",
        "cause_text": TEXT, "cause_at": {"file": "bob.py", "line": 2},
    });
    let pattern = audit_report(json!({
        "findings": [merge(case.clone(), finding)],
        "proposed": [merge(case, json!({"exposes": ["bob"]}))],
    }));
    assert_json(&dir, AUDIT, 1, &pattern);
}

#[test]
fn save_writes_the_proposed_case_and_names_its_file() {
    let dir = class_with("tr 9 5");
    dir.write("roster.csv", "Name\nAnn\nBob\n")
        .write("class/cyd/first.sh", "exit 1")
        .write("class/cyd/second.sh", "tr 9 6")
        .write("adjust.csv", "student,use\ncyd,second.sh\n");
    let flags = "--roster roster.csv --adjust adjust.csv --language shell --max-size 5";
    let out = dir.run(&format!("{AUDIT} {flags} --save extra"));
    let report: Value = out.assert_exit(1).stdout.parse().unwrap();
    let proposed = new_case(json!({"exposes": ["Bob", "cyd"], "saved": "cases/extra/1.in"}));
    assert_matches(&report["proposed"], &json!([proposed]));
    assert_eq!(dir.read("cases/extra/1.in"), "9\n");
    assert_eq!(dir.read("cases/extra/1.out"), "9\n");
}

#[test]
fn without_a_generator_the_cases_are_mutated() {
    let dir = echo_problem("reference = 'solve.sh'");
    dir.write("cases/solve.sh", CORRECT)
        .write("cases/submissions/accepted/a.sh", CORRECT);
    let problems = [json!({"problem": "cases", "accepted": 1, "inputs": INTEGER, "mutated": true})];
    let pattern = audit_report(json!({"problems": problems, "warnings": [TEXT]}));
    assert_json(&dir, "audit --format json --seed 7 --runs 3", 0, &pattern);
    dir.run("audit --format table --runs 1 --case 1")
        .assert_exit(0);
}

#[test]
fn a_submission_that_cannot_be_judged_gives_a_warning_and_exit_code_3() {
    let dir = class_with("cat -");
    dir.write("class/cyd.zip", "damaged");
    assert_json(&dir, AUDIT, 3, &audit_report(json!({"warnings": [TEXT]})));
}
