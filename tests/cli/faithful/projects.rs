//! Tests that whole projects, as IDEs make them, get the mark that the plain tools would give.

mod c_layouts;
mod choices;
mod clutter;
mod drivers;
mod notebooks;
mod rerun;
mod sanitizer_runtime;
mod toolchains;

use crate::support::TestDir;
use serde_json::Value;

/// Returns a problem in `cases` whose only case has the input `1 2` and the answer `3`, and these files.
fn sum_problem(files: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::with_case("1 2\n", "3\n");
    for (name, text) in files {
        dir.write(name, text);
    }
    dir
}

fn grade(dir: &TestDir, arguments: &str) -> Value {
    let out = dir.run(&format!(
        "grade cases --time-limit 10s --format json {arguments}"
    ));
    serde_json::from_str(&out.stdout).unwrap_or_else(|_| panic!("{out}"))
}

fn list<'a>(report: &'a Value, field: &str) -> &'a [Value] {
    report[field].as_array().map_or(&[], Vec::as_slice)
}

/// Returns the verdicts of a report in the order of the students, separated by spaces.
fn verdicts(report: &Value) -> String {
    let results = list(report, "results").iter();
    Vec::from_iter(results.map(|result| result["verdict"].as_str().unwrap())).join(" ")
}

/// Grades the folder `class`, and checks the verdicts and that nothing needs the teacher.
#[track_caller]
fn assert_grades(dir: &TestDir, expected: &str) {
    let report = grade(dir, "--submissions class");
    assert_eq!(verdicts(&report), expected, "{report:#}");
    assert!(list(&report, "needs_you").is_empty(), "{report:#}");
}

/// Grades the folder `class` again with the row of the only item under "Needs you", and checks the
/// verdicts and that the item is gone.
#[track_caller]
fn assert_row_settles(dir: &TestDir, report: &Value, expected: &str) {
    let [item] = list(report, "needs_you") else {
        panic!("{report:#}")
    };
    dir.write("adjust.csv", item["adjustment"].as_str().unwrap());
    let report = grade(dir, "--submissions class --adjust adjust.csv");
    assert_eq!(verdicts(&report), expected, "{report:#}");
    assert!(list(&report, "needs_you").is_empty(), "{report:#}");
}
