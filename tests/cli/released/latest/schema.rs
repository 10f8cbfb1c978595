//! Compares a JSON report with a pattern, and builds the patterns of results and cases.

use crate::supervisor::has_sandbox;
use crate::support::TestDir;
use serde_json::{Value, json};

/// Matches any string that is not empty.
pub const TEXT: &str = "<text>";
/// Matches any number with a decimal point.
pub const FLOAT: &str = "<float>";
/// Matches any whole number that is not negative.
pub const INTEGER: &str = "<integer>";
/// Matches any value, but the field must be present.
pub const ANY: &str = "<any>";

/// A later release may add fields. These have been added since the latest one, and have tests of their own.
const ADDED_FIELDS: [&str; 3] = ["code_version", "checked", "unchecked"];

/// Adds a line to `errors` for each place where `actual` does not match `pattern`.
fn compare(actual: &Value, pattern: &Value, path: &str, errors: &mut Vec<String>) {
    match (actual, pattern) {
        (Value::Object(actual), Value::Object(fields)) => {
            for (name, field) in fields {
                match actual.get(name) {
                    Some(value) => compare(value, field, &format!("{path}.{name}"), errors),
                    None => errors.push(format!("{path}.{name} is missing")),
                }
            }
            let extra = actual.iter().filter(|(key, _)| {
                !fields.contains_key(*key) && !ADDED_FIELDS.contains(&key.as_str())
            });
            errors.extend(extra.map(|(key, value)| format!("{path}.{key} is extra: {value}")));
        }
        (Value::Array(actual), Value::Array(items)) if actual.len() == items.len() => {
            for (index, (value, item)) in actual.iter().zip(items).enumerate() {
                compare(value, item, &format!("{path}[{index}]"), errors);
            }
        }
        (Value::String(text), _) if pattern == TEXT && !text.is_empty() => {}
        _ if pattern == FLOAT && actual.is_f64() => {}
        _ if pattern == INTEGER && actual.is_u64() => {}
        _ if pattern == ANY || actual == pattern => {}
        _ => errors.push(format!("{path}: expected {pattern}, got {actual}")),
    }
}

/// Asserts that `actual` matches `pattern`. A field that the pattern lacks must be absent.
#[track_caller]
pub fn assert_matches(actual: &Value, pattern: &Value) {
    let mut errors = Vec::new();
    compare(actual, pattern, "", &mut errors);
    assert!(errors.is_empty(), "{}\nin {actual}", errors.join("\n"));
}

/// Asserts the exit code and the JSON that a command prints, and returns the JSON.
///
/// The command runs twice, so that results which come from the cache are checked too.
#[track_caller]
pub fn assert_json(dir: &TestDir, arguments: &str, code: i32, pattern: &Value) -> Value {
    let mut printed = Value::Null;
    for _ in 0..2 {
        let out = dir.run(arguments).assert_exit(code);
        printed = serde_json::from_str(&out.stdout).expect("JSON on stdout");
        assert_matches(&printed, pattern);
    }
    printed
}

/// Returns the object `base` with `fields` added or replaced.
pub fn merge(mut base: Value, fields: Value) -> Value {
    for (name, value) in fields.as_object().unwrap() {
        base[name] = value.clone();
    }
    base
}

/// Returns the expected JSON for a report without warnings.
pub fn report(fields: Value) -> Value {
    merge(json!({"schema": 1, "warnings": []}), fields)
}

/// Returns the expected JSON for the result of `a.sh` when it passes both cases of `echo_problem`.
pub fn result(fields: Value) -> Value {
    let base = json!({
        "submission": "a.sh", "late": false, "problem": "cases", "language": "shell",
        "sandboxed": has_sandbox(), "isolation": if has_sandbox() { "sandbox" } else { "none" },
        "verdict": "AC", "score": 100.0, "max_score": 100.0, "message": "",
        "cases": [case("1", json!({})), case("2", json!({}))],
    });
    merge(base, fields)
}

/// Returns the expected JSON for a result in which no program was found.
pub fn result_without_program(fields: Value) -> Value {
    let base = json!({"language": null, "sandboxed": false, "isolation": "none", "cases": []});
    result(merge(base, fields))
}

/// Returns the expected JSON for an accepted case.
pub fn case(name: &str, fields: Value) -> Value {
    let base = json!({
        "name": name, "verdict": "AC", "cpu_ms": FLOAT, "wall_ms": FLOAT, "memory_kib": INTEGER,
        "message": "", "hidden": false,
    });
    merge(base, fields)
}

/// Returns the expected JSON for a case that the program failed, with no known cause.
pub fn failed_case(name: &str, verdict: &str, fields: Value) -> Value {
    let base = json!({
        "verdict": verdict, "message": TEXT, "case_bytes": INTEGER, "behaviour": TEXT,
        "detail": ANY,
    });
    case(name, merge(base, fields))
}

/// Returns the expected JSON for a case on which the program did not run.
pub fn unrun_case(name: &str, verdict: &str, fields: Value) -> Value {
    let base = json!({"verdict": verdict, "cpu_ms": 0.0, "wall_ms": 0.0, "memory_kib": 0});
    case(name, merge(base, fields))
}
