//! Tests the `visibility` setting of a group of cases, and grading a single student's upload.

use crate::support::{SUM_PY, TestDir, require_tools};
use serde_json::Value;

fn problem_with_visibility(visibility: &str) -> TestDir {
    let groups = format!(
        "[[group]]\nname = 'now'\npoints = 30\n[[group]]\nname = 'later'\npoints = 70\nvisibility = '{visibility}'"
    );
    TestDir::with_files(&[
        ("cases/problem.toml", &groups),
        ("cases/now.in", "1 2"),
        ("cases/now.out", "3"),
        ("cases/later.in", "1234 1"),
        ("cases/later.out", "5678"),
        ("a.py", SUM_PY),
    ])
}

#[test]
fn a_withheld_group_appears_only_in_tests_with_its_visibility() {
    require_tools!("python3");
    for visibility in ["after_due_date", "after_published", "hidden"] {
        let dir = problem_with_visibility(visibility);
        let mut report: Value =
            serde_json::from_str(&dir.run("run -s a.py --format gradescope").stdout).unwrap();
        assert_eq!(report["score"].take(), 30.0);
        let tests = report["tests"].as_array_mut().unwrap();
        let later: Vec<Value> = tests
            .extract_if(.., |test| test["visibility"] == visibility)
            .collect();
        let later = Value::from(later).to_string();
        assert!(
            later.contains("30/100") && later.contains("cases: later"),
            "{later}"
        );
        assert_eq!(later.contains("5678"), visibility != "hidden", "{later}");
        let now = report.to_string();
        assert!(now.contains("cases: now"), "{now}");
        assert!(
            ["later", "30/", "WA", "5678"]
                .iter()
                .all(|word| !now.contains(word)),
            "{now}"
        );
        assert_eq!(dir.judge("-s a.py").first_case()["visibility"], visibility);
        dir.run("export --for students --to out")
            .assert_exit(0)
            .assert_contains("1 of 2 cases");
    }
    problem_with_visibility("visible")
        .run("run -s a.py --format gradescope")
        .assert_contains("30/100")
        .assert_not_contains("visibility");
    problem_with_visibility("soon")
        .run("run -s a.py")
        .assert_exit(2)
        .assert_contains("problem.toml")
        .assert_contains("after_due_date");
}

#[test]
fn one_student_treats_the_upload_as_a_single_submission() {
    require_tools!("python3");
    let dir = problem_with_visibility("visible");
    dir.write("up/kim.py", "import lee")
        .write("up/lee.py", SUM_PY)
        .zip("up", "", "up.zip");
    for upload in ["up", "up.zip"] {
        let out = dir.run(&format!(
            "grade --submissions {upload} --one-student --format json"
        ));
        assert_eq!(out.assert_exit(0).assert_score(30.0).results().len(), 1);
    }
}
