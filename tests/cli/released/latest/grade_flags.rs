//! The flags of `grade` that write additional files, or that change how downloaded submissions are
//! read.

use super::{CORRECT, HALF_CORRECT, echo_problem};
use crate::support::TestDir;
use serde_json::Value;
use std::fs::File;

fn zip_entries(dir: &TestDir, name: &str) -> Vec<String> {
    let mut archive = zip::ZipArchive::new(File::open(dir.path(name)).unwrap()).unwrap();
    let count = archive.len();
    let name = |index| String::from_utf8(archive.by_index(index).unwrap().name_raw().into());
    (0..count).map(name).map(Result::unwrap).collect()
}

#[test]
fn a_canvas_sheet_gets_the_marks_in_the_chosen_column() {
    let dir = echo_problem("");
    let header = "Student,ID,SIS Login ID,Section,Quiz (40),HW (41)";
    dir.write("class/ann_11_501_a.sh", HALF_CORRECT).write(
        "roster.csv",
        format!("{header}\nPoints Possible,,,,5,20\nAnn,11,a,A,4,\n"),
    );
    let flags = "--assignment HW --format canvas --report canvas=up.csv --feedback up.zip";
    let out = dir.run(&format!(
        "grade --submissions class --roster roster.csv {flags}"
    ));
    let sheet = out.assert_exit(0).stdout;
    assert_eq!(
        Vec::from_iter(sheet.lines()),
        [header, "Points Possible,,,,5,20", "Ann,11,a,A,4,10"]
    );
    assert_eq!(dir.read("up.csv"), sheet);
    assert_eq!(zip_entries(&dir, "up.zip"), ["ann_11_501_feedback.html"]);
}

#[test]
fn a_moodle_worksheet_gets_the_marks_and_comments() {
    let dir = echo_problem("");
    let header = "Identifier,Full name,Email address,Status,Grade,Maximum grade,\
        Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments";
    let row = |grade, comment| {
        format!(
            "Participant 12,Bo Lee,bo@example.org,Submitted for grading,{grade},20.00,Yes,-,-,{comment}"
        )
    };
    dir.write("class/Bo Lee_12_assignsubmission_file/a.sh", HALF_CORRECT)
        .write("roster.csv", format!("{header}\n{}\n", row("", "")))
        .write("adjust.csv", "student,comment\nBo Lee,Nice\n");
    let flags = "--adjust adjust.csv --format moodle --report moodle=up.csv --feedback up.zip";
    let out = dir.run(&format!(
        "grade --submissions class --roster roster.csv {flags}"
    ));
    let sheet = out.assert_exit(0).stdout;
    assert_eq!(Vec::from_iter(sheet.lines()), [header, &row("10", "Nice")]);
    assert_eq!(dir.read("up.csv"), sheet);
    assert_eq!(
        zip_entries(&dir, "up.zip"),
        ["Bo Lee_12_assignsubmission_file/feedback.html"]
    );
}

#[test]
fn collect_writes_the_sources_by_problem_and_student() {
    let dir = echo_problem("");
    dir.write("class/ann/a.sh", CORRECT)
        .write("class/bob/b.sh", HALF_CORRECT);
    dir.run("grade --submissions class --collect all")
        .assert_exit(0);
    assert_eq!(dir.read("all/cases/ann/a.sh"), CORRECT);
    assert_eq!(dir.read("all/cases/bob/b.sh"), HALF_CORRECT);
    assert!(dir.exists("all/.minejudge-collected.json"));
}

#[test]
fn starter_code_is_not_reported_as_a_copy() {
    let dir = echo_problem("");
    for name in ["class/ann.sh", "class/bob.sh", "given.sh"] {
        dir.write(name, HALF_CORRECT);
    }
    for (flag, has_copies) in [("", true), ("--starter given.sh", false)] {
        let out = dir.run(&format!("grade --submissions class --format json {flag}"));
        let report: Value = out.assert_exit(0).stdout.parse().unwrap();
        assert_eq!(report.get("copies").is_some(), has_copies, "{report}");
    }
}

#[test]
fn one_student_reads_the_whole_folder_as_one_upload() {
    let dir = echo_problem("");
    dir.write("upload/main.sh", CORRECT)
        .write("upload/helper.sh", "exit 1");
    let grade = |flag: &str| dir.run(&format!("grade --submissions upload --format json {flag}"));
    assert_eq!(grade("").results().len(), 2);
    assert_eq!(
        grade("--one-student").assert_verdict("AC").results().len(),
        1
    );
}
