//! The JSON report of `run`: results, groups, cases and their details.

use super::super::{SHELL, USES_40_MB, problem};
use super::schema::*;
use super::{CORRECT, HALF_CORRECT, echo_problem};
use crate::support::{TestDir, require_root};
use serde_json::{Value, json};
use std::os::unix::fs::MetadataExt;

/// Judges `source` as `a.sh`, and checks the whole report. `fields` holds the expected fields of
/// the report's result.
#[track_caller]
fn assert_result(dir: &TestDir, source: &str, flags: &str, fields: Value) -> Value {
    let result = result(fields);
    let code = match result["verdict"].as_str().unwrap() {
        "AC" => 0,
        "JE" => 3,
        _ => 1,
    };
    dir.write("a.sh", source);
    let arguments = format!("run --format json -s a.sh {flags}");
    let pattern = report(json!({"results": [result], "warnings": ANY}));
    assert_json(dir, &arguments, code, &pattern)
}

/// Like `assert_result`, for a problem with one case.
#[track_caller]
fn assert_case(dir: &TestDir, source: &str, flags: &str, case: Value) -> Value {
    let fields = json!({"verdict": case["verdict"], "score": ANY, "cases": [case]});
    assert_result(dir, source, flags, fields)
}

#[test]
fn an_accepted_result_has_no_optional_fields() {
    let dir = echo_problem("");
    dir.write("a.sh", CORRECT);
    let unconfined = json!({"sandboxed": false, "isolation": "none"});
    let command = json!({"submission": "cat", "language": "command"});
    for (flags, fields) in [
        ("-s a.sh", json!({})),
        ("-s a.sh --no-sandbox", unconfined.clone()),
        ("--cmd cat", merge(unconfined, command)),
        (
            "-s a.sh --case 1",
            json!({"score": null, "cases": [case("1", json!({}))]}),
        ),
    ] {
        let pattern = report(json!({"results": [result(fields)]}));
        assert_json(&dir, &format!("run --format json {flags}"), 0, &pattern);
    }
}

#[test]
fn isolation_is_user_under_run_as() {
    require_root!();
    let dir = echo_problem("");
    dir.chmod("", 0o755)
        .chmod(".tmp", 0o1777)
        .chmod(".cache", 0o700)
        .chmod("cases", 0o700);
    // All processes of this user are killed after a run, so the ID is one that nothing else uses.
    let user = 2_000_000 + dir.path("").metadata().unwrap().ino() % 1_000_000;
    let fields = json!({"sandboxed": false, "isolation": "user"});
    assert_result(&dir, CORRECT, &format!("--run-as {user}"), fields);
}

#[test]
fn a_wrong_answer_has_a_difference() {
    let dir = problem(SHELL, "#1 a\n#2 7\n", "#1 a\n#2 5\n");
    let span = |text, marked| json!({"text": text, "marked": marked});
    let detail = json!({
        "difference": {"line": 2, "column": 4, "rows": [
            {"side": "both", "line": 1, "spans": [span("#1 a", false)]},
            {"side": "expected", "line": 2, "spans": [span("#2 ", false), span("5", true)]},
            {"side": "actual", "line": 2, "spans": [span("#2 ", false), span("7", true)]},
        ]},
        "tally": TEXT, "input": "#1 a\n#2 7\n", "stderr": "aside", "rerun": TEXT,
    });
    let case = failed_case("1", "WA", json!({"case_bytes": 10, "detail": detail}));
    assert_case(&dir, "cat; echo aside >&2", "", case);
}

#[test]
fn behaviour_is_equal_only_for_the_same_failure() {
    let dir = problem("", "", "1\n");
    let behaviour = |command| dir.judge_command(command, "").first_case()["behaviour"].clone();
    assert_eq!(behaviour("echo 5"), behaviour("expr 2 + 3"));
    assert_ne!(behaviour("echo 5"), behaviour("echo 6"));
}

#[test]
fn each_failing_verdict_has_its_code_and_fields() {
    let dir = problem(SHELL, "in\n", "1 2\n");
    let plain = json!({"detail": {"input": "in\n", "rerun": TEXT}});
    let with_output = json!({"detail": {"input": "in\n", "output": TEXT, "rerun": TEXT}});
    let white_space = json!({"cause": "white-space", "cause_text": TEXT});
    for (verdict, source, flags, fields) in [
        ("PE", "echo '1  2'", "", white_space),
        ("RE", "echo 7; exit 3", "", with_output.clone()),
        (
            "TLE",
            "while :; do :; done",
            "--time-limit 50ms",
            plain.clone(),
        ),
        ("MLE", USES_40_MB, "--memory-limit 16", plain),
        ("OLE", "yes", "--output-limit 1KiB", with_output),
    ] {
        assert_case(&dir, source, flags, failed_case("1", verdict, fields));
    }
}

#[test]
fn a_compile_error_has_no_cases_and_scores_zero() {
    let fields = json!({"verdict": "CE", "score": 0.0, "message": TEXT, "cases": []});
    assert_result(&echo_problem(""), "if then", "", fields);
}

#[test]
fn a_skipped_case_has_zero_measurements() {
    let cases = [
        failed_case("1", "WA", json!({})),
        unrun_case("2", "SKIP", json!({})),
    ];
    let fields = json!({"verdict": "WA", "score": null, "cases": cases});
    assert_result(&echo_problem(""), "echo 2", "--fail-fast -j 1", fields);
}

#[test]
fn a_broken_checker_is_a_fault_of_the_problem() {
    let dir = problem(&format!("{SHELL}[[group]]\nname = '1'\npoints = 5"), "", "");
    dir.write_script("check", "exit 3");
    let broken = json!({"verdict": "JE", "fault": "problem", "message": TEXT, "detail": ANY});
    let fields = json!({
        "verdict": "JE", "fault": "problem", "score": null, "message": TEXT, "max_score": 5.0,
        "groups": [{"name": "1", "verdict": "JE", "score": null, "max_score": 5.0,
                    "hidden": false, "message": ""}],
        "cases": [case("1", broken)],
    });
    assert_result(&dir, CORRECT, "--checker check", fields);
}

#[test]
fn a_missing_compiler_is_a_fault_of_the_machine() {
    let manifest = format!("{SHELL}compile = 'no-such-compiler {{source}}'");
    let fields = json!({
        "verdict": "JE", "fault": "machine", "score": null, "message": TEXT, "cases": [],
        "language": null, "sandboxed": false, "isolation": "none",
    });
    assert_result(&problem(&manifest, "", ""), CORRECT, "", fields);
}

#[test]
fn groups_have_scores_and_pass_their_visibility_to_cases() {
    for (setting, hidden, visibility) in [
        ("", false, None),
        ("hidden = true", true, None),
        ("visibility = 'visible'", false, None),
        (
            "visibility = 'after_due_date'",
            false,
            Some("after_due_date"),
        ),
        (
            "visibility = 'after_published'",
            false,
            Some("after_published"),
        ),
        ("visibility = 'hidden'", true, Some("hidden")),
    ] {
        let dir = echo_problem(&format!(
            "[[group]]\nname = '1'\npoints = 30\n[[group]]\nname = '2'\npoints = 50\n{setting}
            [[group]]\nname = 'both'\ncases = ['1']\npoints = 20\nneeds = ['2']"
        ));
        let mut second = failed_case("2", "WA", json!({"hidden": hidden}));
        if let Some(visibility) = visibility {
            second["visibility"] = visibility.into();
        }
        let fields = json!({
            "verdict": "WA", "score": 30.0, "cases": [case("1", json!({})), second],
            "groups": [
                {"name": "1", "verdict": "AC", "score": 30.0, "max_score": 30.0,
                 "hidden": false, "message": ""},
                {"name": "2", "verdict": "WA", "score": 0.0, "max_score": 50.0,
                 "hidden": hidden, "message": ""},
                {"name": "both", "verdict": "AC", "score": 0.0, "max_score": 20.0,
                 "hidden": false, "message": TEXT},
            ],
        });
        assert_result(&dir, HALF_CORRECT, "", fields);
    }
}

#[test]
fn a_checker_gives_credit_and_an_interactor_gives_a_dialogue() {
    let dir = problem(SHELL, "in\n", "answer\n");
    dir.write_script("check", "echo 0.25; echo nearly >&2")
        .write_script("talk", "echo ping; read reply; exit 1");
    let detail = json!({"input": "in\n", "output": "said", "rerun": TEXT});
    let case = failed_case("1", "WA", json!({"credit": 0.25, "detail": detail}));
    let fields = json!({"verdict": "WA", "score": 25.0, "cases": [case]});
    assert_result(&dir, "echo said", "--checker check --protocol cms", fields);

    let detail = json!({"input": "in\n", "dialogue": TEXT, "rerun": TEXT});
    let case = failed_case("1", "WA", json!({"detail": detail}));
    assert_case(&dir, "read line; echo pong", "--interactor talk", case);
}

#[test]
fn a_kattis_validator_gives_points_and_a_student_message() {
    let dir = problem(SHELL, "", "");
    let messages = "echo private > $3/judgemessage.txt; echo public > $3/teammessage.txt";
    dir.write_script("check", &format!("{messages}; exit 43"));
    let fields = json!({"student_message": "public"});
    let flags = "--checker check --protocol kattis";
    assert_case(&dir, "echo 1", flags, failed_case("1", "WA", fields));

    let manifest = "type: scoring\nvalidation: custom score\nlimits: {time_limit: 1}";
    dir.write("p/problem.yaml", manifest)
        .write("p/data/secret/1.in", "")
        .write("p/data/secret/1.ans", "")
        .write_script(
            "p/output_validators/check",
            "echo 7.5 > $3/score.txt; exit 42",
        );
    assert_matches(
        &dir.judge_command("true", "p").first_case(),
        &case("secret/1", json!({"points": 7.5, "hidden": true})),
    );
}

#[test]
fn detail_has_the_command_the_files_and_the_extracted_values() {
    let manifest = format!(
        "{SHELL}[[case]]\nname = '1'\nargs = ['x']\nfiles = 'files'
        compare = {{ extract = 'is (\\d+)' }}"
    );
    let dir = problem(&manifest, "in\n", "it is 5\n");
    dir.write("cases/files/data.txt", "123");
    let detail = json!({
        "looked_for": TEXT, "found": TEXT, "command": TEXT, "files": "data.txt", "input": "in\n",
        "output": "it is 7", "rerun": TEXT,
    });
    let case = failed_case("1", "WA", json!({"detail": detail}));
    assert_case(&dir, "echo it is 7", "", case);
}

#[test]
fn notes_hints_and_warnings_are_lists_of_strings() {
    let dir = problem(SHELL, "1", "1");
    dir.write("a.sh", b"echo \xb0\xa1 # open('input.txt')\n")
        .write("cases/stray.out", "");
    let detail = json!({"difference": ANY, "input": "1\n", "hints": [TEXT], "rerun": TEXT});
    let case = json!({"cause": "unprintable", "cause_text": TEXT, "detail": detail});
    let result = result(json!({
        "verdict": "WA", "score": 0.0, "notes": [TEXT], "cases": [failed_case("1", "WA", case)],
    }));
    let pattern = report(json!({"warnings": [TEXT], "results": [result]}));
    assert_json(&dir, "run --format json -s a.sh", 1, &pattern);
}

#[test]
fn has_wrong_integer_marks_an_integer_that_only_the_tolerance_accepts() {
    let dir = problem(SHELL, "", "1000000007\n");
    let case = case("1", json!({"has_wrong_integer": true, "message": TEXT}));
    let report = assert_case(&dir, "echo 1000000009", "--tolerance 1e-6", case);
    assert_matches(&report["warnings"], &json!([TEXT]));
}

#[test]
fn show_output_adds_printed() {
    let dir = problem(SHELL, "1\n", "1\n");
    for (source, flags, printed) in [
        ("cat", "", json!({"stdout": "1\n", "stderr": ""})),
        (
            "cat > out.txt; echo a; echo b >&2",
            "--output-file out.txt",
            json!({"stdout": "a\n", "stderr": "b\n", "file": "1\n"}),
        ),
    ] {
        let case = case("1", json!({"printed": printed}));
        assert_case(&dir, source, &format!("--show-output {flags}"), case);
    }
}

#[test]
fn a_case_without_an_answer_is_je_and_has_printed() {
    let dir = echo_problem("");
    std::fs::remove_file(dir.path("cases/2.out")).unwrap();
    let second = json!({
        "verdict": "JE", "fault": "problem", "message": TEXT,
        "printed": {"stdout": "2\n", "stderr": ""},
    });
    let fields = json!({
        "verdict": "JE", "fault": "problem", "score": null, "message": TEXT,
        "cases": [case("1", json!({})), case("2", second)],
    });
    assert_result(&dir, CORRECT, "", fields);
}

#[test]
fn control_characters_are_escaped() {
    let dir = problem("", "", "");
    let out = dir.judge_command(r"printf '\177\302\233'", "--show-output");
    assert!(!out.stdout.contains(['\x7f', '\u{9b}']), "{out}");
    assert_eq!(out.first_case()["printed"]["stdout"], "\x7f\u{9b}");
}
