//! Follows the README and the guides as a reader would, and checks the links of the manual.

mod links;
mod reader;
mod steps;

use crate::supervisor::require_sandbox;
use crate::support::{TestDir, require_tools};
use reader::follow;

#[test]
fn the_readme_shows_what_its_commands_print() {
    require_tools!("gcc", "g++", "javac", "python3");
    let dir = TestDir::new();
    dir.copy_from_repo("cases", "cases")
        .copy_from_repo("examples", "examples");
    follow("README.md", &dir, &[1]);
    assert!(dir.read("class.html").contains("off-by-one"));
    assert!(dir.exists("minejudge-data/staff.csv") && dir.exists("largest.zip"));
}

#[test]
fn the_grading_guide_ends_with_a_sheet_for_canvas() {
    require_tools!("gcc", "javac", "python3");
    let dir = TestDir::new();
    dir.copy_from_repo("examples/average-class", "examples/average-class");
    follow("docs/guides/grade-a-homework.md", &dir, &[3]);
    let upload = dir.read("upload.csv");
    let marks = upload
        .lines()
        .skip(2)
        .map(|row| row.rsplit(',').next().unwrap());
    assert_eq!(Vec::from_iter(marks), ["20", "12", "20", "18", "20", "0"]);
    assert!(dir.exists("feedback.zip") && dir.exists("class.html"));
}

#[test]
fn the_server_guide_ends_with_the_mark_of_a_submission() {
    require_sandbox!();
    require_tools!("curl", "python3");
    let dir = TestDir::new();
    follow("docs/guides/run-a-server.md", &dir, &[]);
    assert!(dir.read("marks.csv").contains("Ara Ahn,20260001,,66.67,WA"));
    assert!(dir.exists("backups/monday/minejudge.db"));
}

#[test]
fn the_setting_guide_ends_with_packages_for_two_judges() {
    require_tools!("g++", "python3");
    let dir = TestDir::new();
    follow("docs/guides/set-a-problem.md", &dir, &[1, 1]);
    assert!(dir.exists("pair.zip") && dir.exists("kattis/pair.zip"));
}

#[test]
fn the_practice_guide_finds_and_fixes_a_bug() {
    require_tools!("g++", "python3");
    let dir = TestDir::new();
    follow("docs/guides/practise.md", &dir, &[1, 1]);
    assert_eq!(dir.read("best-sum/negative.out"), "-8\n");
}

#[test]
fn the_examples_of_exporting_and_of_making_cases_work() {
    require_tools!("python3");
    let dir = TestDir::new();
    follow("docs/reference/export.md", &dir, &[]);
    follow("docs/reference/generating.md", &dir, &[]);
    assert!(dir.exists("autograder.zip"));
}
