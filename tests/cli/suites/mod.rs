//! Problems that are graded by a teacher's unit tests, under `[suite]`.

mod cpp;
mod hidden;
mod java;
mod manifest;
mod python;

use crate::support::{RunOutput, TestDir, report_skipped};
use serde_json::Value;

/// Skips the test unless the frameworks are installed. With `CI=true`, the test fails instead.
macro_rules! require_frameworks {
    ($($name:expr),+) => {
        if ![$($name),+].into_iter().all($crate::suites::has_framework) {
            return;
        }
    };
}
pub(crate) use require_frameworks;

pub fn has_framework(name: &str) -> bool {
    let imports = |module: &str| {
        let output = std::process::Command::new("python3")
            .args(["-c", &format!("import {module}")])
            .output();
        output.is_ok_and(|output| output.status.success())
    };
    let exists = |path| std::path::Path::new(path).exists();
    let found = match name {
        "junit4" => exists("/usr/share/java/junit4.jar"),
        "junit5" => exists("/usr/share/java/junit-jupiter-engine.jar"),
        "googletest" => exists("/usr/include/gmock/gmock.h"),
        "catch2" => exists("/usr/include/catch2"),
        module => imports(module),
    };
    if !found {
        assert!(
            std::env::var("CI").as_deref() != Ok("true"),
            "CI needs {name}"
        );
        report_skipped(&format!("{name} is not installed"));
    }
    found
}

/// Creates the problem `hw`, whose reference is the folder `hw/reference` and whose tests are in
/// `hw/tests`. `more` is the rest of its manifest.
fn problem(framework: &str, more: &str, files: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::with_files(files);
    let manifest = format!(
        "reference = 'reference'\n[suite]\nframework = '{framework}'\ntests = 'tests'\n{more}"
    );
    dir.write("hw/problem.toml", manifest);
    dir
}

impl RunOutput {
    /// Returns the first result's case whose name ends with `name`.
    #[track_caller]
    fn test(&self, name: &str) -> Value {
        let cases = self.first_result()["cases"].as_array().unwrap().clone();
        let found = cases
            .into_iter()
            .find(|case| case["name"].as_str().unwrap().ends_with(name));
        found.unwrap_or_else(|| panic!("no test {name}\n{self}"))
    }

    /// Asserts each test's verdict, and that its result mentions the text that is given with it.
    #[track_caller]
    fn assert_tests(self, expected: &[(&str, &str, &str)]) -> Self {
        for &(name, verdict, text) in expected {
            let test = self.test(name);
            assert!(
                test["verdict"] == verdict && test.to_string().contains(text),
                "{name}: expected {verdict} and {text:?}\n{test:#}"
            );
        }
        assert_eq!(
            self.first_result()["cases"].as_array().unwrap().len(),
            expected.len(),
            "{self}"
        );
        self
    }
}

#[test]
fn each_framework_has_an_example_that_verifies() {
    crate::support::require_tools!("javac", "g++");
    require_frameworks!("pytest", "junit5", "googletest", "catch2");
    let guide =
        std::fs::read_to_string(crate::support::repo_path("docs/reference/suites.md")).unwrap();
    for name in ["pytest", "unittest", "junit", "googletest", "catch2"] {
        let dir = TestDir::new();
        dir.run(&format!("new hw --from {name}")).assert_exit(0);
        dir.run("verify hw")
            .assert_exit(0)
            .assert_contains("2 submissions judged")
            .assert_not_contains("warning");
        assert!(guide.contains(&format!("examples/{name}")));
    }
}
