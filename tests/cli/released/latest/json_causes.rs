//! Every value of `cause`, and the fields `cause_text` and `cause_at` that go with it.

use super::schema::*;
use crate::support::{TestDir, require_tools};
use serde_json::json;

#[test]
fn causes_of_a_wrong_output() {
    let (sum, grid) = ("Sum 4000000000\n2.50\n", "1*.\n11.\n...\n");
    let table = [
        ("white-space", sum, "Sum  4000000000\n2.50\n"),
        ("letter-case", sum, "SUM 4000000000\n2.50\n"),
        ("wording", sum, "Total 4000000000\n2.50\n"),
        ("separator", sum, "Sum: 4000000000\n2.50\n"),
        ("number-format", sum, "Sum 4000000000\n2.5\n"),
        ("rounding", sum, "Sum 4000000000\n2.49\n"),
        ("overflow", sum, "Sum -294967296\n2.50\n"),
        ("not-a-number", sum, "Sum 4000000000\nnan\n"),
        ("prompt", sum, "Enter n: Sum 4000000000\n2.50\n"),
        ("extra-output", sum, "Sum 4000000000\n2.50\n7\n"),
        ("stops-early", sum, "Sum 4000000000\n"),
        ("missing-output", "1\n2\n3\n", "1\n3\n"),
        ("order", sum, "2.50\nSum 4000000000\n"),
        ("transposed", grid, "11.\n*1.\n...\n"),
        ("shifted", grid, ".1*\n.11\n...\n"),
        ("no-output", sum, ""),
        ("unprintable", sum, "Sum 4000000000\n2.50\0\n"),
    ];
    // The program is `cat`, so each case's input is the wrong output.
    let dir = TestDir::new();
    for (index, (_, answer, output)) in table.iter().enumerate() {
        dir.write(&format!("cases/{index}.in"), output)
            .write(&format!("cases/{index}.out"), answer);
    }
    let cases = table.iter().enumerate().map(|(index, (cause, ..))| {
        let verdict = if *cause == "white-space" { "PE" } else { "WA" };
        let fields = json!({"cause": cause, "cause_text": TEXT});
        failed_case(&index.to_string(), verdict, fields)
    });
    let result = dir.judge_command("cat", "").first_result();
    assert_matches(&result["cases"], &cases.collect());

    let out = dir.judge_command("echo 5", "");
    assert_eq!(out.case_values("cause"), ["same-output"; 17].join(" "));
}

#[test]
fn causes_after_a_correct_output() {
    let dir = TestDir::with_case("", "3\n");
    for (cause, verdict, command) in [
        ("exit-code", "RE", "echo 3; exit 1"),
        ("does-not-end", "TLE", "echo 3; while :; do :; done"),
    ] {
        assert_matches(
            &dir.judge_command(command, "--time-limit 100ms")
                .first_case(),
            &failed_case("1", verdict, json!({"cause": cause, "cause_text": TEXT})),
        );
    }
}

/// Asserts that `source` fails at run time with this cause, on line 2 of `file`.
#[track_caller]
fn assert_crash(file: &str, language: &str, source: &str, verdict: &str, cause: &str) {
    let dir = TestDir::with_case("", "three\n");
    dir.write(file, source);
    let fields = json!({"cause": cause, "cause_text": TEXT, "cause_at": {"file": file, "line": 2}});
    let result = result(json!({
        "submission": file, "language": language, "verdict": verdict, "score": 0.0,
        "cases": [failed_case("1", verdict, fields)],
    }));
    let pattern = report(json!({"results": [result]}));
    assert_json(&dir, &format!("run --format json -s {file}"), 1, &pattern);
}

#[test]
fn an_exception_has_a_line() {
    require_tools!("python3");
    assert_crash("a.py", "python", "a = []\nprint(a[1])\n", "RE", "exception");
}

#[test]
fn a_crash_in_c_has_a_line() {
    require_tools!("gcc");
    for (cause, verdict, statement) in [
        ("memory-error", "RE", "return *(int *) (long) zero;"),
        ("division-by-zero", "RE", "return 7 / zero;"),
        ("undefined-behaviour", "WA", "zero = 1 << (zero + 40);"),
    ] {
        let start = "int puts(const char *); volatile int zero; int main(void) { puts(\"4\");";
        let source = format!("{start}\n{statement}\n}}\n");
        assert_crash("a.c", "c", &source, verdict, cause);
    }
    let source = "#include <stdio.h>\nvoid main() { printf(\"%s\\n\", \"three\"); }\n";
    assert_crash("a.c", "c", source, "RE", "void-main");
}

#[test]
fn the_cause_of_a_compile_error_is_on_the_result() {
    require_tools!("gcc");
    let dir = TestDir::with_case("", "");
    dir.write("a.c", "int main(void) {\nint a; scanf_s(\"%d\", &a); }\n");
    let result = result(json!({
        "submission": "a.c", "language": "c", "verdict": "CE", "score": 0.0, "message": TEXT,
        "cause": "unportable", "cause_text": TEXT, "cases": [],
    }));
    let pattern = report(json!({"results": [result]}));
    assert_json(&dir, "run --format json -s a.c", 1, &pattern);
}
