//! Rubrics, comments on lines, and the sheets of several markers.

use super::course::*;
use super::importers::canvas_grades;
use crate::support::{RunOutput, TestDir, files_under};
use serde_json::json;

const RUBRIC: &str = "[[rubric]]\nname = 'style'\npoints = 20\ndescription = 'Names and layout'\n[[rubric]]\nname = '설계'\npoints = 5\n";

/// Creates a problem that is worth 100 points for its cases and 25 for its rubric.
fn class_with_rubric() -> TestDir {
    let dir = course(&["sum"]);
    dir.write(
        "cases/sum/problem.toml",
        dir.read("cases/sum/problem.toml") + RUBRIC,
    );
    hand_in(
        &dir,
        &[
            ("ann/sum.sh", &format!("# Adds.\n{RIGHT}")),
            ("bo/sum.sh", HALF),
        ],
    );
    dir
}

/// Writes the sheets as `0.csv`, `1.csv` and so on, and grades with all of them.
fn grade_with(dir: &TestDir, sheets: &[&str], flags: &str) -> RunOutput {
    let adjust = sheets.iter().enumerate().map(|(at, sheet)| {
        dir.write(&format!("{at}.csv"), sheet);
        format!("--adjust {at}.csv ")
    });
    grade(dir, &(String::from_iter(adjust) + flags))
}

#[test]
fn a_mark_is_unknown_until_every_item_is_marked() {
    let dir = class_with_rubric();
    dir.write("roster.csv", "name,id\nann,1\nbo,2\ncy,3\n");
    let out = grade_with(
        &dir,
        &["student,style,설계\nann,15,5\nbo,10,\n"],
        "--roster roster.csv",
    )
    .assert_exit(0);
    assert_eq!(marks(&out), ["ann AC 120", "bo WA ?", "cy MISSING 0"]);
    let bo = &out.results()[1];
    assert_eq!(
        json!([bo["max_score"], bo["judged_score"], bo["rubric"]]),
        json!([125.0, 50.0, [
        {"name": "style", "points": 20.0, "score": 10.0}, {"name": "설계", "points": 5.0, "score": null}]])
    );
    assert_eq!(needs_you(&out).len(), 1);
    out.assert_contains("the rubric is not fully marked for bo;");
    dir.judge("cases -s class/ann/sum.sh").assert_score(100.0);
    dir.run("grade --submissions class/bo --one-student --format json")
        .assert_score(50.0);
}

#[test]
fn a_penalty_a_score_and_a_change_apply_to_the_cases_and_the_rubric_together() {
    let dir = class_with_rubric();
    let sheet = "student,style,설계,days_late,change,score\nann,15,5,1,10,\nbo,,,,,125\n";
    let out = grade_with(&dir, &[sheet], "--late-penalty 10%").assert_exit(0);
    assert_eq!(marks(&out), ["ann AC 118*", "bo WA 125"]);
    assert!(needs_you(&out).is_empty(), "{out}");
}

#[test]
fn the_sheets_of_two_markers_are_merged_and_a_disagreement_names_both_lines() {
    let dir = class_with_rubric();
    let first = "student,style,설계,change,comment,marker\nann,15,5,,,Kim\nann,,,-2,Long lines,Kim\nbo,10,,,,Kim\n";
    let second =
        "marker,comment,change,student,설계,Style\nKim,Long lines,-2,ann,,\nLee,,,bo,4,10\n";
    let out = grade_with(&dir, &[first, second], "").assert_exit(0);
    assert_eq!(marks(&out), ["ann AC 118", "bo WA 64"]);
    assert_eq!(out.results()[1]["markers"], json!(["Kim", "Lee"]));
    grade_with(&dir, &[first, &second.replace("4,10", "4,11")], "")
        .assert_exit(2)
        .assert_contains("1.csv")
        .assert_contains("line 3")
        .assert_contains("the `style` 11, and line 4 of --adjust 0.csv gives 10");
}

#[test]
fn a_row_for_an_earlier_version_is_listed_and_not_counted() {
    let dir = class_with_rubric();
    let version = |out: &RunOutput| {
        out.results()[1]["code_version"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let old = version(&grade(&dir, ""));
    let sheet = format!("student,score,code_version\nann,1,\nbo,60,{old}\n");
    assert_eq!(marks(&grade_with(&dir, &[&sheet], ""))[1], "bo WA 60");
    hand_in(&dir, &[("bo/sum.sh", RIGHT)]);
    let out = grade_with(&dir, &[&sheet], "")
        .assert_exit(0)
        .assert_contains("this is not counted: line 3 of --adjust 0.csv");
    assert_eq!(marks(&out)[1], "bo AC ?");
    assert_eq!(
        marks(&grade_with(
            &dir,
            &[&sheet.replace(&old, &version(&out))],
            ""
        ))[1],
        "bo AC 60"
    );
}

#[test]
fn points_and_comments_on_lines_reach_every_report() {
    let dir = class_with_rubric();
    dir.write(
        "roster.csv",
        "Student,ID,SIS Login ID,Section,HW (41)\nPoints Possible,,,,50\nann,1,a,A,\nbo,2,b,A,\n",
    );
    let sheet = "student,style,설계,comment,change,code_file,code_line\nann,15,5,,,,\nann,,,Say <what> it adds,-5,sum.sh,1\nbo,0,0,Beyond the end,,sum.sh,99\n";
    let flags = "--roster roster.csv --report marks.csv --report class.html --report canvas=up.csv --feedback pages";
    let out = grade_with(&dir, &[sheet], flags).assert_exit(0);
    assert_eq!(
        out.results()[0]["line_comments"],
        json!([{"file": "sum.sh", "line": 1, "comment": "Say <what> it adds", "change": -5.0}])
    );
    let gradebook = dir.read("marks.csv");
    assert!(
        gradebook.contains("total,max_total,sum style,sum 설계,sum comments\r\nann,"),
        "{gradebook}"
    );
    assert!(
        gradebook.contains(",115,AC,115,125,15,5,") && gradebook.contains("Say <what> it adds"),
        "{gradebook}"
    );
    assert_eq!(canvas_grades(&dir.read("up.csv"), &[41])[&(1, 41)], "46");
    let pages = Vec::from_iter(
        files_under(&dir.path("pages"))
            .into_iter()
            .map(|(_, bytes)| String::from_utf8_lossy(&bytes).into_owned()),
    );
    let page_with = |text| pages.iter().find(|page| page.contains(text)).unwrap();
    for page in [page_with("it adds"), &dir.read("class.html")] {
        assert!(
            page.contains("<p class=\"comment\">Say ")
                && page.contains("Names and layout")
                && !page.contains("<what>")
        );
    }
    assert!(!page_with("Beyond the end").contains("it adds"));
}

#[test]
fn moodle_s_feedback_has_the_rubric_and_the_comments() {
    let dir = class_with_rubric();
    dir.write("moodle/Ann Lee_12_assignsubmission_file/sum.sh", RIGHT)
        .write("sheet.csv", "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments\nParticipant 12,Ann Lee,a@example.org,Submitted for grading,,25.00,Yes,-,-,\n")
        .write("a.csv", "student,style,설계,comment,code_file,code_line\nAnn Lee,15,5,Neat,sum.sh,1\n");
    dir.run("grade --submissions moodle --roster sheet.csv --adjust a.csv --report moodle=up.csv")
        .assert_exit(0);
    let upload = dir.read("up.csv");
    assert!(
        [",24", "style: 15/20", "설계: 5/5", "line 1", "Neat"]
            .iter()
            .all(|text| upload.contains(text)),
        "{upload}"
    );
}

#[test]
fn a_sheet_as_spreadsheets_save_it_gives_the_same_marks() {
    let dir = class_with_rubric();
    let decomposed = "\u{1109}\u{1165}\u{11af}\u{1100}\u{1168}";
    for sheet in [
        "student,style,설계,comment,code_file,code_line\nann,12.5,5,Neat,sum.sh,2\n".to_owned(),
        "\u{feff}Student;Style (20);설계;Comments;Code file;Code Line\r\nann;12,50;5,0;Neat;sum.sh;2,0\r\n;;;;;\r\n".into(),
        format!("Week 3\n\nstudent\t STYLE \t{decomposed}\tcomment\tcode-file\tcode_line\nann\t12.5\t５\tNeat\tsum.sh\t2.0"),
    ] {
        let ann = grade_with(&dir, &[&sheet], "").assert_exit(0).first_result();
        assert_eq!(json!([ann["score"], ann["line_comments"][0]["line"]]), json!([117.5, 2]), "{sheet}");
    }
}

#[test]
fn a_wrong_cell_or_item_is_an_error_with_its_line() {
    let dir = class_with_rubric();
    for (sheet, cause) in [
        (
            "student,style\nann,21\n",
            "21 is over the maximum of `style`, which is 20",
        ),
        (
            "student,style\nann,-2\n",
            "give the points that were earned",
        ),
        (
            "student,style\nann,1\nann,2\n",
            "line 2 also gives `ann` a `style`",
        ),
        ("student,styel\nann,1\n", "is it `style`?"),
        (
            "student,comment,code_line\nann,x,1-2\n",
            "is not the number of a line",
        ),
        ("student,comment,code_line\nann,,3\n", "has no `comment`"),
        (
            "student,style,code_version\nann,1,1.2E+11\n",
            "is not a version",
        ),
    ] {
        grade_with(&dir, &[sheet], "")
            .assert_exit(2)
            .assert_contains("line ")
            .assert_contains(cause);
    }
    for (name, column) in [("Comments", "`comment`"), ("Style", "`style`")] {
        dir.write(
            "cases/sum/problem.toml",
            format!("{RUBRIC}[[rubric]]\nname = '{name}'\npoints = 1\n"),
        );
        grade(&dir, "")
            .assert_exit(2)
            .assert_contains("line 9")
            .assert_contains(column);
    }
}
