//! The JSON and CSV reports of `grade`.

use super::super::csv_rows;
use super::schema::*;
use super::{CORRECT, HALF_CORRECT, echo_problem};
use crate::support::TestDir;
use serde_json::{Value, json};

const GRADE: &str = "grade --submissions class --format json";

/// Returns the expected JSON for a student who passes the first case and fails the second.
fn half_correct(student: &str, fields: Value) -> Value {
    let base = json!({
        "submission": student, "verdict": "WA", "score": 50.0,
        "cases": [case("1", json!({})), failed_case("2", "WA", json!({}))],
    });
    result(merge(base, fields))
}

/// Returns the CSV text that `needs_you` suggests for the `--adjust` file: the header and one row.
fn adjustment(row: &str) -> String {
    format!("student,problem,score,change,comment,use,days_late\n{row}")
}

/// Asserts that `warnings` starts with one line for each `needs_you` item, followed by one line for
/// each set of identical programs. Notes about the downloaded submissions come after those lines.
#[track_caller]
fn assert_warnings_repeat_needs_you_and_copies(report: &Value) {
    let list = |field: &str| report[field].as_array().cloned().unwrap_or_default();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let mut warnings = list("warnings")
        .iter()
        .map(text)
        .collect::<Vec<_>>()
        .into_iter();
    for item in list("needs_you") {
        let names = ["submission", "problem"].map(|field| item[field].as_str());
        let names: Vec<_> = names.into_iter().flatten().collect();
        let expected = match names.is_empty() {
            true => text(&item["message"]),
            false => format!("{}: {}", names.join(", "), text(&item["message"])),
        };
        assert_eq!(warnings.next(), Some(expected), "{report}");
    }
    for copies in list("copies") {
        let students: Vec<_> = copies["students"]
            .as_array()
            .unwrap()
            .iter()
            .map(text)
            .collect();
        let warning = warnings.next().expect("a warning for the copies");
        assert!(warning.starts_with(&text(&copies["problem"])), "{warning}");
        assert!(warning.ends_with(&students.join("; ")), "{warning}");
    }
}

#[test]
fn a_class_without_failures_has_only_an_empty_list_of_mistakes() {
    let dir = echo_problem("");
    dir.write("class/ann.sh", CORRECT);
    let results = [result(json!({"submission": "ann"}))];
    let pattern = report(json!({"results": results, "mistakes": []}));
    assert_json(&dir, GRADE, 0, &pattern);
}

/// A Canvas download with a late submission, two identical programs, a CE, a damaged upload and a
/// missing submission.
fn canvas_class() -> TestDir {
    let dir = echo_problem("");
    dir.write("class/ann_LATE_11_501_a.sh", CORRECT)
        .write("class/bob_12_502_a.sh", HALF_CORRECT)
        .write("class/cyd_13_503_a.sh", HALF_CORRECT)
        .write("class/dee_14_504_a.sh", "if then")
        .write("class/eve_15_505_a.zip", "damaged")
        .write(
            "roster.csv",
            "Name,ID\nAnn,11\nBob,12\nCyd,13\nDee,14\nEve,15\nFay,16\n",
        );
    dir
}

#[test]
fn a_class_has_needs_you_copies_and_mistakes() {
    let pattern = report(json!({
        "results": [
            result(json!({"submission": "Ann", "student_id": "11", "late": true})),
            half_correct("Bob", json!({"student_id": "12"})),
            half_correct("Cyd", json!({"student_id": "13"})),
            result(json!({"submission": "Dee", "student_id": "14", "verdict": "CE", "score": 0.0,
                          "message": TEXT, "cases": []})),
            result_without_program(json!({"submission": "Eve", "student_id": "15", "verdict": "JE",
                                          "fault": "submission", "score": null, "message": TEXT})),
            result_without_program(json!({"submission": "Fay", "student_id": "16",
                                          "verdict": "MISSING", "score": 0.0})),
        ],
        "warnings": [TEXT, TEXT, TEXT],
        "needs_you": [{"submission": "Eve", "problem": "cases", "message": TEXT,
                       "adjustment": adjustment("Eve,cases,SCORE,,,,")}],
        "copies": [{"problem": "cases", "students": ["Bob", "Cyd"]}],
        "mistakes": [
            {"problem": "cases", "summary": TEXT, "students": ["Bob", "Cyd"], "example": "Bob",
             "verdict": "WA", "case": "2"},
            {"problem": "cases", "summary": TEXT, "students": ["Dee"], "example": "Dee",
             "verdict": "CE"},
        ],
    }));
    let arguments = format!("{GRADE} --roster roster.csv --report marks.json");
    let dir = canvas_class();
    let report = assert_json(&dir, &arguments, 3, &pattern);
    assert_warnings_repeat_needs_you_and_copies(&report);
    assert_eq!(dir.read("marks.json").parse::<Value>().unwrap(), report);
}

#[test]
fn the_csv_has_final_marks() {
    let dir = canvas_class();
    dir.write("adjust.csv", "student,change\nBob,2.5\n");
    let flags = "--roster roster.csv --adjust adjust.csv --late-penalty 10%";
    let out = dir.run(&format!("grade --submissions class --format csv {flags}"));
    assert_eq!(
        csv_rows(&out.assert_exit(3)),
        [
            "student,id,late,cases,cases verdict,total,max_total",
            "Ann,11,late,90,AC,90,100",
            "Bob,12,,52.5,WA,52.5,100",
            "Cyd,13,,50,WA,50,100",
            "Dee,14,,0,CE,0,100",
            "Eve,15,,,JE,,100",
            "Fay,16,,0,MISSING,0,100",
        ]
    );
}

#[test]
fn needs_you_has_null_where_an_item_names_no_student_or_no_problem() {
    let dir = echo_problem("");
    dir.write("class/ann.sh", CORRECT)
        .write("class/bob.sh", HALF_CORRECT)
        .write("class/zed.sh", "cat -")
        .write("roster.csv", "Name\nann\nbob\n")
        .write_script("check", "exit 3");
    let pattern = report(json!({
        "results": ANY, "warnings": ANY, "mistakes": [],
        "needs_you": [
            {"submission": "zed", "problem": null, "message": TEXT,
             "adjustment": adjustment("STUDENT,,,,,zed.sh,")},
            {"submission": null, "problem": "cases", "message": TEXT,
             "adjustment": adjustment("STUDENT,cases,SCORE,,,,")},
        ],
    }));
    let arguments = format!("{GRADE} --roster roster.csv --checker check");
    assert_warnings_repeat_needs_you_and_copies(&assert_json(&dir, &arguments, 3, &pattern));
}

#[test]
fn needs_you_has_no_adjustment_where_no_row_would_help() {
    let dir = echo_problem("");
    let roster = "Student,ID,SIS Login ID,Section,HW (41)\n    Points Possible,,,,20\nAnn,11,a,A,\nBob,12,b,A,13\n";
    dir.write("class/ann_11_501_a.sh", CORRECT)
        .write("roster.csv", roster);
    let pattern = report(json!({
        "results": ANY, "warnings": [TEXT], "mistakes": [],
        "needs_you": [{"submission": null, "problem": null, "message": TEXT}],
    }));
    let arguments = format!("{GRADE} --roster roster.csv --report canvas=upload.csv");
    assert_warnings_repeat_needs_you_and_copies(&assert_json(&dir, &arguments, 0, &pattern));
}

#[test]
fn a_mistake_names_its_cause_and_the_example_submission_that_it_is_like() {
    let dir = echo_problem("");
    dir.write("cases/submissions/wrong_answer/one.sh", HALF_CORRECT)
        .write("class/ann.sh", "printf 'Enter n: '; cat")
        .write("class/bob.sh", "printf 'Your number? '; cat")
        .write("class/cyd.sh", "expr 0 + 1");
    let mistakes = json!([
        {"problem": "cases", "summary": TEXT, "students": ["ann", "bob"], "example": "ann",
         "verdict": "WA", "cause": "prompt", "case": "1"},
        {"problem": "cases", "summary": TEXT, "students": ["cyd"], "example": "cyd",
         "verdict": "WA", "case": "2", "like": "submissions/wrong_answer/one.sh"},
    ]);
    // All three students fail case 2, so the teacher is asked to check its answer.
    let pattern = report(json!({
        "results": ANY, "mistakes": mistakes, "warnings": [TEXT],
        "needs_you": [{"submission": null, "problem": "cases", "message": TEXT}],
    }));
    assert_warnings_repeat_needs_you_and_copies(&assert_json(&dir, GRADE, 0, &pattern));
}

#[test]
fn each_column_of_the_adjust_sheet_changes_the_result() {
    let dir = echo_problem("");
    dir.write("class/ann.sh", HALF_CORRECT)
        .write("class/bob.sh", "echo  '1'")
        .write("class/cyd.zip", "damaged")
        .write("class/dee/first.sh", "exit 1")
        .write("class/dee/second.sh", CORRECT)
        .write("class/eve.sh", "cat -")
        .write(
            "adjust.csv",
            "student,problem,score,change,comment,use,days_late
ann,cases,,5,Clear code,,3
bob,,80,,,,
cyd,,70,,Seen in the lab,,
dee,,,,,second.sh,
eve,,,,Well done,,
",
        );
    let results = json!([
        half_correct(
            "ann",
            json!({"late": true, "score": 40.0, "judged_score": 50.0,
                                   "comment": "Clear code", "steps": [TEXT, TEXT]})
        ),
        half_correct(
            "bob",
            json!({"score": 80.0, "judged_score": 50.0, "comment": "",
                                   "steps": [TEXT]})
        ),
        result_without_program(json!({
            "submission": "cyd", "verdict": "JE", "fault": "submission", "message": TEXT,
            "score": 70.0, "judged_score": null, "comment": "Seen in the lab", "steps": [TEXT],
        })),
        result(json!({"submission": "dee", "judged_score": 100.0, "comment": "", "steps": [TEXT]})),
        result(
            json!({"submission": "eve", "judged_score": 100.0, "comment": "Well done",
                      "steps": []})
        ),
    ]);
    // The exit code is 0, because the teacher's score resolves the JE.
    let arguments = format!("{GRADE} --adjust adjust.csv --late-penalty 10%/day");
    let pattern = report(json!({"results": results, "mistakes": ANY, "warnings": [TEXT, TEXT]}));
    assert_json(&dir, &arguments, 0, &pattern);
}

#[test]
fn a_late_penalty_applies_once_or_for_each_day() {
    let dir = echo_problem("");
    dir.write("class/ann_LATE_11_501_a.sh", CORRECT)
        .write("adjust.csv", "student,days_late\nann,2\n");
    for (flags, score) in [
        ("25%", 75.0),
        ("25%/day", 75.0),
        ("25% --adjust adjust.csv", 75.0),
        ("25%/day --adjust adjust.csv", 50.0),
    ] {
        let result = result(json!({
            "submission": "ann", "student_id": "11", "late": true, "score": score,
            "judged_score": 100.0, "comment": "", "steps": [TEXT],
        }));
        let pattern = report(json!({"results": [result], "mistakes": [], "warnings": ANY}));
        assert_json(
            &dir,
            &format!("{GRADE} --late-penalty {flags}"),
            0,
            &pattern,
        );
    }
}

#[test]
fn a_baseline_adds_changes() {
    let dir = echo_problem("");
    dir.write("class/ann.sh", HALF_CORRECT)
        .write("class/bob.sh", "cat -");
    dir.run(&format!("{GRADE} --report old.json"))
        .assert_exit(0);
    let arguments = format!("{GRADE} --baseline old.json");
    let pattern = |changes| report(json!({"results": ANY, "mistakes": ANY, "changes": changes}));
    assert_json(&dir, &arguments, 0, &pattern(json!([])));

    std::fs::remove_file(dir.path("class/bob.sh")).unwrap();
    dir.write("class/ann.sh", CORRECT)
        .write("class/cyd.sh", "cat -u")
        .write("cases/3.in", "3\n")
        .write("cases/3.out", "3\n");
    let changes = json!([
        {"submission": "ann", "problem": "cases", "before": 50.0, "after": 100.0, "reason": "",
         "cases": [{"name": "2", "before": "WA", "after": "AC"},
                   {"name": "3", "before": null, "after": "AC"}]},
        {"submission": "cyd", "problem": "cases", "before": null, "after": 100.0, "reason": TEXT,
         "cases": []},
        {"submission": "bob", "problem": "cases", "before": 100.0, "after": null, "reason": TEXT,
         "cases": []},
    ]);
    assert_json(&dir, &arguments, 0, &pattern(changes));
}

#[test]
fn a_report_that_the_release_wrote_is_still_a_valid_baseline() {
    let dir = canvas_class();
    let baseline = include_str!("baseline.json");
    dir.write("old.json", baseline)
        .write("class/bob_12_502_a.sh", "cat -");
    let out = dir.run(&format!("{GRADE} --roster roster.csv --baseline old.json"));
    assert_matches(
        &out.stdout.parse::<Value>().unwrap()["changes"],
        &json!([{"submission": "Bob", "problem": "cases", "before": 50.0, "after": 100.0,
                 "cases": [{"name": "2", "before": "WA", "after": "AC"}], "reason": ""}]),
    );
}
