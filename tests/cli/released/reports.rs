//! Every field of the JSON report, and every column of the CSV.

use super::{SHELL, csv_rows, problem};
use crate::supervisor::has_sandbox;
use crate::support::{RunOutput, TestDir};
use serde_json::{Value, json};

/// Placeholders that match any value of their type, for measurements and messages.
const TEXT: &str = "<text>";
const NUMBER: &str = "<number>";
const INTEGER: &str = "<integer>";
/// The field is left out, which is not the same as `null`.
const ABSENT: &str = "<absent>";

/// Asserts that `actual` matches `expected`. Objects may have more fields than `expected` lists.
#[track_caller]
fn assert_contains_fields(actual: Option<&Value>, expected: &Value, path: &str) {
    let matches = match (actual, expected) {
        (Some(Value::Object(actual)), Value::Object(fields)) => {
            for (name, field) in fields {
                assert_contains_fields(actual.get(name), field, &format!("{path}.{name}"));
            }
            true
        }
        (Some(Value::Array(actual)), Value::Array(items)) => {
            for (at, item) in items.iter().enumerate() {
                assert_contains_fields(actual.get(at), item, &format!("{path}[{at}]"));
            }
            actual.len() == items.len()
        }
        (None, _) => expected == ABSENT,
        (Some(Value::String(text)), _) if expected == TEXT => !text.is_empty(),
        (Some(actual), _) if expected == NUMBER => actual.is_number(),
        (Some(actual), _) if expected == INTEGER => actual.is_u64(),
        (Some(actual), _) => actual == expected,
    };
    assert!(matches, "{path}: expected {expected}, got {actual:?}");
}

#[track_caller]
fn assert_report(out: &RunOutput, expected: Value) {
    let report = serde_json::from_str(&out.stdout).unwrap_or_else(|_| panic!("not JSON\n{out}"));
    assert_contains_fields(Some(&report), &expected, "report");
}

#[track_caller]
fn assert_case(out: &RunOutput, expected: Value) {
    assert_report(out, json!({"results": [{"cases": [expected]}]}));
}

#[test]
fn json_of_run() {
    let groups = "[[group]]\nname = '1'\npoints = 30\n[[group]]\nname = '2'\npoints = 50
        hidden = true\n[[group]]\nname = 'both'\ncases = ['1']\npoints = 20\nneeds = ['2']";
    let dir = problem(&format!("{SHELL}{groups}"), "#1 a\n", "#1 a\n");
    dir.write("cases/2.in", "#1 a\n#2 x\n")
        .write("cases/2.out", "#1 a\n#2 b\n")
        .write("a.sh", "cat; echo aside >&2");
    let span = |text, marked| json!({"text": text, "marked": marked});
    let detail = json!({
        "difference": {"line": 2, "column": 4, "rows": [
            {"side": "both", "line": 1, "spans": [span("#1 a", false)]},
            {"side": "expected", "line": 2, "spans": [span("#2 ", false), span("b", true)]},
            {"side": "actual", "line": 2, "spans": [span("#2 ", false), span("x", true)]},
        ]},
        "tally": TEXT, "input": "#1 a\n#2 x\n", "stderr": "aside", "rerun": TEXT,
        "output": ABSENT, "dialogue": ABSENT, "hints": ABSENT,
    });
    let result = json!({
        "submission": "a.sh", "student_id": ABSENT, "late": false, "problem": "cases",
        "language": "shell", "sandboxed": has_sandbox(), "verdict": "WA", "score": 30.0,
        "max_score": 100.0, "message": "", "notes": ABSENT, "expected": ABSENT,
        "groups": [
            {"name": "1", "verdict": "AC", "score": 30.0, "max_score": 30.0, "hidden": false,
             "message": ""},
            {"name": "2", "verdict": "WA", "score": 0.0, "max_score": 50.0, "hidden": true,
             "message": ""},
            {"name": "both", "score": 0.0, "max_score": 20.0, "hidden": false, "message": TEXT},
        ],
        "cases": [
            {"name": "1", "verdict": "AC", "cpu_ms": NUMBER, "wall_ms": NUMBER,
             "memory_kib": INTEGER, "message": "", "hidden": false, "credit": ABSENT,
             "points": ABSENT, "detail": ABSENT},
            {"name": "2", "verdict": "WA", "message": TEXT, "hidden": true, "detail": detail},
        ],
    });
    let out = dir.judge("-s a.sh").assert_exit(1);
    assert_report(
        &out,
        json!({"schema": 1, "warnings": [], "faults": ABSENT, "results": [result]}),
    );

    let rerun = out.first_result()["cases"][1]["detail"]["rerun"].clone();
    let mut words = shlex::split(rerun.as_str().unwrap()).unwrap();
    let again = dir.run_command(dir.command("").args(words.split_off(1)));
    again.assert_exit(1).assert_contains("0 of 1");
}

#[test]
fn json_of_unknown_scores_and_unrun_cases() {
    let dir = problem("[[group]]\nname = 'g'\ncases = ['*']\npoints = 5", "1", "1");
    dir.write("cases/2.in", "2").write("cases/stray.out", "");
    let result = json!({
        "language": "command", "sandboxed": false, "verdict": "JE", "score": null,
        "max_score": 5.0, "groups": [{"verdict": "JE", "score": null}],
        "cases": [{"verdict": "AC"}, {"verdict": "JE", "message": TEXT}],
    });
    let out = dir.judge_command("cat", "").assert_exit(3);
    assert_report(&out, json!({"warnings": [TEXT], "results": [result]}));

    dir.write("cases/2.out", "2");
    let skipped = json!({"verdict": "SKIP", "cpu_ms": 0.0, "wall_ms": 0.0, "memory_kib": 0});
    let out = dir.judge_command("false", "--fail-fast").assert_exit(1);
    assert_report(
        &out,
        json!({"results": [{"cases": [{"verdict": "RE"}, skipped]}]}),
    );
    dir.judge_command("cat", "--case 1")
        .assert_verdict("AC")
        .assert_score(None);
}

#[test]
fn json_of_checkers_and_interactors() {
    let dir = problem("", "in\n", "answer\n");
    dir.write_script("check", "echo 0.25; echo nearly >&2")
        .write_script("talk", "echo ping; read reply; exit 1");
    assert_case(
        &dir.judge_command("echo said", "--checker check --protocol cms"),
        json!({"verdict": "WA", "credit": 0.25, "points": ABSENT, "message": "25% credit: nearly",
               "detail": {"output": "said", "difference": ABSENT}}),
    );
    assert_case(
        &dir.judge_command("read line; echo pong", "--interactor talk"),
        json!({"verdict": "WA", "detail": {"dialogue": "judge:   ping\nprogram: pong\n"}}),
    );

    let manifest = "type: scoring\nvalidation: custom score\nlimits: {time_limit: 1}";
    dir.write("p/problem.yaml", manifest)
        .write("p/data/secret/1.in", "")
        .write("p/data/secret/1.ans", "")
        .write_script(
            "p/output_validators/check",
            "echo 7.5 > $3/score.txt; exit 42",
        );
    assert_case(
        &dir.judge_command("true", "p"),
        json!({"verdict": "AC", "points": 7.5}),
    );
}

#[test]
fn json_of_notes_and_hints() {
    let out = problem(SHELL, "1", "1")
        .write("a.sh", b"echo \xb0\xa1 # open('input.txt')\n")
        .judge("-s a.sh");
    assert_report(&out, json!({"results": [{"notes": [TEXT]}]}));
    assert_case(&out, json!({"detail": {"hints": [TEXT]}}));
}

/// Grades a class with a late correct answer, a wrong answer, a CE and a JE on the first of two
/// problems. Only the first student submits the second problem.
fn grade_sample_class(format: &str) -> RunOutput {
    let dir = TestDir::new();
    for name in ["echo", "extra"] {
        dir.write(
            &format!("cases/{name}/problem.toml"),
            format!("{SHELL}compile = 'sh -n {{source}}'"),
        );
        for n in ["1", "2", "3"] {
            dir.write(&format!("cases/{name}/{n}.in"), n)
                .write(&format!("cases/{name}/{n}.out"), n);
        }
    }
    dir.write("class/ann_LATE_11_501_echo.sh", "cat")
        .write("class/ann_LATE_11_502_extra.sh", "cat")
        .write("class/bob_12_503_echo.sh", "echo 1")
        .write("class/cyd_13_504_echo.sh", "if then")
        .write("class/dee_14_505_echo.zip", "damaged");
    dir.run(&format!("grade --submissions class --format {format}"))
        .assert_exit(3)
}

#[test]
fn json_of_grade() {
    let missing = json!({"problem": "extra", "verdict": "MISSING", "language": null,
        "sandboxed": false, "late": false, "score": 0.0, "max_score": 100.0, "cases": []});
    let results = json!([
        {"submission": "ann", "student_id": "11", "late": true, "problem": "echo",
         "language": "shell", "sandboxed": has_sandbox(), "verdict": "AC", "score": 100.0, "groups": ABSENT},
        {"submission": "ann", "problem": "extra", "verdict": "AC"},
        {"submission": "bob", "late": false, "verdict": "WA", "score": NUMBER},
        missing,
        {"submission": "cyd", "verdict": "CE", "score": 0.0, "message": TEXT, "cases": []},
        missing,
        {"submission": "dee", "verdict": "JE", "score": null, "message": TEXT, "cases": []},
        missing,
    ]);
    let out = grade_sample_class("json");
    assert_report(&out, json!({"schema": 1, "results": results}));
    let unrounded = out.results()[2]["score"].as_f64().unwrap();
    assert!((unrounded - 100.0 / 3.0).abs() < 1e-6, "{unrounded}");
}

#[test]
fn csv_of_grade() {
    assert_eq!(
        csv_rows(&grade_sample_class("csv")),
        [
            "student,id,late,echo,echo verdict,extra,extra verdict,total,max_total",
            "ann,11,late,100,AC,100,AC,200,200",
            "bob,12,,33.33,WA,0,MISSING,33.33,200",
            "cyd,13,,0,CE,0,MISSING,0,200",
            "dee,14,,,JE,0,MISSING,,200",
        ]
    );
}

/// Creates a problem whose wrong-answer example submission actually gets AC.
fn problem_with_passing_wrong_answer() -> TestDir {
    let dir = problem("reference = 'solve'\nvalidator = 'solve'", "1", "1");
    dir.write_script("cases/solve", "cat")
        .write_script("cases/submissions/accepted/a", "cat")
        .write_script("cases/submissions/wrong_answer/b", "cat");
    dir
}

#[test]
fn json_of_verify() {
    let results = json!([
        {"submission": "reference", "verdict": "AC", "expected": {"met": true, "message": ""}},
        {"submission": "accepted/a", "language": "binary", "expected": {"met": true}},
        {"submission": "wrong_answer/b", "expected": {"met": false, "message": TEXT}},
    ]);
    assert_report(
        &problem_with_passing_wrong_answer()
            .run("verify --format json")
            .assert_exit(1),
        json!({"schema": 1, "warnings": [], "faults": [TEXT], "results": results}),
    );
}

#[test]
fn csv_of_run_and_verify() {
    let header = "submission,problem,case,verdict,cpu_ms,wall_ms,memory_kib,message";
    assert_eq!(
        csv_rows(
            &problem_with_passing_wrong_answer()
                .run("verify --format csv")
                .assert_exit(1)
        ),
        [
            header,
            "reference,cases,1,AC,#,#,#,",
            "accepted/a,cases,1,AC,#,#,#,",
            "wrong_answer/b,cases,1,AC,#,#,#,",
            ",,,not verified,,,,cases: wrong_answer/b gets AC, but should get WA or PE",
        ]
    );
    let dir = problem(&format!("{SHELL}compile = 'sh {{source}}'"), "", "");
    dir.write("a.sh", "true")
        .write("b.sh", "echo refused; exit 1")
        .write_script("check", "echo 'no, not that' >&2; exit 1");
    for (program, row) in [
        ("a.sh", "a.sh,cases,1,WA,#,#,#,no, not that"),
        ("b.sh", "b.sh,cases,,CE,,,,refused"),
    ] {
        let out = dir.run(&format!("run --format csv --checker check -s {program}"));
        assert_eq!(csv_rows(&out.assert_exit(1)), [header, row]);
    }
}
