//! The `--adjust` file, in which the teacher changes marks, and late penalties.

use super::course::*;
use crate::support::{RunOutput, TestDir};

fn grade_with_sheet(dir: &TestDir, sheet: impl AsRef<[u8]>, flags: &str) -> RunOutput {
    grade(
        dir.write("adjust.csv", sheet),
        &format!("--adjust adjust.csv {flags}"),
    )
}

#[test]
fn the_sheet_may_use_any_common_separator_and_encoding() {
    let dir = course(&["sum"]);
    hand_in(&dir, &[("a/sum.sh", HALF), ("b/sum.sh", HALF)]);
    dir.write(
        "roster.csv",
        "\u{feff}name,id,email\n\"García, Ana\",00123,a@example.org\nBo Lee,00124,b@example.org\n",
    );
    let clean = "student,score,change,comment\n\"García, Ana\",72.5,,\"Neat, très\"\n00124,,-10,\n";
    let utf16 = format!(
        "\u{feff}{}",
        "student\tscore\tchange\tcomment\r\nGarcía, Ana\t72.5\t\tNeat, très\r\n124\t\t-10\t\r\n"
    );
    let mut sheets: Vec<Vec<u8>> = [
        clean,
        "\u{feff}Student;Score;Change;Comment\r\nGarcía, Ana;72,50;;Neat, très\r\n124;;−10,00;\r\n;;;\r\n",
        "sep=;\nDecisions, week 3\n\n Comment ;STUDENT;change;score;my notes\nNeat, très;Ana Garci\u{301}a;;72,5;x\n;=\"00124\";(10);;",
        "\"student\",\"score\",\"change\",\"comment\",\r\"a@example.org\",\"72.5\",\"\",\"Neat, très\",\r\"124.0\",\"\",\"'-10\",\"\",",
    ].map(Into::into).into();
    sheets.push(utf16.encode_utf16().flat_map(u16::to_le_bytes).collect());
    let legacy = encoding_rs::WINDOWS_1252.encode(clean).0.into();
    let sheets = sheets.into_iter().map(|sheet| (sheet, "utf-8"));
    for (sheet, encoding) in sheets.chain([(legacy, "windows-1252")]) {
        let flags = format!("--roster roster.csv --source-encoding {encoding}");
        let out = grade_with_sheet(&dir, sheet, &flags).assert_exit(0);
        assert_eq!(marks(&out), ["Bo Lee WA 40", "García, Ana WA 72.5"]);
        let ana = &out.results()[1];
        assert!(
            ana["judged_score"] == 50.0 && ana["comment"] == "Neat, très",
            "{ana}"
        );
    }
}

#[test]
fn an_invalid_row_is_an_error_with_its_line() {
    let dir = course(&["one", "two"]);
    hand_in(&dir, &[("90001/one.sh", HALF), ("Bo/one.sh", HALF)]);
    dir.write("roster.csv", "name,id\nKim,90001\nKim,90002\nBo,90003\n");
    for (row, cause) in [
        ("Nobody,one,1,,", "`Nobody` matches no student"),
        (
            "Kim,one,1,,",
            "`Kim` matches `Kim (90001)` and `Kim (90002)`",
        ),
        ("Bo,three,1,,", "the problem `three` is not one of"),
        ("Bo,,1,,", "a score or change needs its problem"),
        ("Bo,one,+5,,", "score `+5` has a sign"),
        ("Bo,one,-5,,", "score `-5` has a sign"),
        ("Bo,one,101,,", "the score 101 is over the maximum"),
        ("Bo,one,,50%,", "change `50%` is not a number"),
        ("Bo,one,,,lost.sh", "the download has no `lost.sh`"),
        ("9.00E+04,one,1,,", "a spreadsheet rounded"),
        ("Bo,one,7,5,,x", "it has more cells"),
        (",one,1,,", "it names no student"),
        ("90001,two,2,,", "line 2 also gives `Kim (90001)` a `score`"),
    ] {
        let sheet = format!("student,problem,score,change,use\n90001,two,1,,\n{row}\n");
        grade_with_sheet(&dir, sheet, "--roster roster.csv")
            .assert_exit(2)
            .assert_contains(&format!("adjust.csv: line 3: {cause}"));
    }
    grade_with_sheet(&dir, "student,comment,scroe\n", "")
        .assert_exit(2)
        .assert_contains("is it `score`?");
    grade_with_sheet(&dir, "who,points\nBo,1\n", "")
        .assert_exit(2)
        .assert_contains("expected a header");
}

#[test]
fn the_row_that_needs_you_suggests_resolves_the_item() {
    let dir = course(&["sum"]);
    hand_in(
        &dir,
        &[
            ("ann/a.sh", RIGHT),
            ("ann/b.sh", WRONG),
            ("bo/work.ipynb", "{}"),
            ("cy/sum.sh", HALF),
            ("cy/rest.7z", ""),
            ("cy/sum.rar", ""),
            ("dy/sum.sh", RIGHT),
        ],
    );
    dir.write("roster.csv", "name\nann\nbo\ncy\ndi\n");
    let items = needs_you(&grade(&dir, "--roster roster.csv").assert_exit(3));
    let texts = items
        .iter()
        .map(|item| item["adjustment"].as_str().unwrap());
    let sheet = texts.collect::<Vec<_>>().join("\n");
    dir.run("grade --submissions class --roster roster.csv")
        .assert_contains("ann,sum,,,,ann/a.sh,");
    grade_with_sheet(&dir, &sheet, "--roster roster.csv").assert_exit(2);
    let sheet = sheet.replace("SCORE", "80").replace("STUDENT", "di");
    let out = grade_with_sheet(&dir, &sheet, "--roster roster.csv").assert_exit(0);
    assert_eq!(
        marks(&out),
        ["ann AC 100", "bo JE 80", "cy WA 50", "di AC 100"]
    );
    assert!(needs_you(&out).is_empty() && out.results()[1]["judged_score"].is_null());
}

#[test]
fn the_use_column_selects_a_resubmission_a_text_file_or_a_folder() {
    crate::support::require_tools!("python3");
    let dir = course(&["one", "two"]);
    hand_in(
        &dir,
        &[
            ("ann_1_10_one.sh", WRONG),
            ("ann_1_11_one-1.sh", RIGHT),
            ("bo_2_12_main.py.txt", crate::support::SUM_PY),
            ("cy/old/one.sh", WRONG),
            ("cy/new/one.sh", HALF),
            ("cy/old/two.sh", WRONG),
            ("cy/new/two.sh", RIGHT),
        ],
    );
    let sheet = "student,problem,use\nann,one,ann_1_11_one-1.sh\nbo,two,main.py.txt\ncy,,cy/new\n";
    assert_eq!(
        marks(&grade_with_sheet(&dir, sheet, "").assert_exit(0)),
        [
            "ann AC 100",
            "ann MISSING 0",
            "bo MISSING 0",
            "bo AC 100",
            "cy WA 50",
            "cy AC 100"
        ]
    );
}

#[test]
fn the_use_column_assigns_work_to_a_namesake_or_a_teammate() {
    let dir = course(&["sum"]);
    hand_in(&dir, &[("Kim/sum.sh", RIGHT), ("red_7_501_sum.sh", HALF)]);
    dir.write(
        "roster.csv",
        "Student,ID,Section\nKim,5,A\nKim,6,A\nAnn,7,A\nBo,8,A\n",
    );
    let out = grade_with_sheet(
        &dir,
        "student,use\n6,Kim/sum.sh\nBo,red_7_501_sum.sh\n",
        "--roster roster.csv",
    );
    assert_eq!(
        marks(&out),
        [
            "Ann WA 50",
            "Bo WA 50",
            "Kim (5) MISSING 0",
            "Kim (6) AC 100"
        ]
    );
    assert!(
        needs_you(&out).is_empty() && report(&out)["copies"].is_null(),
        "{out}"
    );
}

#[test]
fn the_gradescope_report_shows_the_adjustment_and_the_comment() {
    let dir = course(&["sum"]);
    hand_in(&dir, &[("ann_1_1_sum.sh", HALF)]);
    grade_with_sheet(
        &dir,
        "student,change,comment\nann,5,Neat\n",
        "--report gradescope=r.json",
    )
    .assert_exit(0);
    let results = dir.read("r.json");
    assert!(
        ["\"score\": 55.0", "50 + 5 = 55", "Neat"]
            .iter()
            .all(|text| results.contains(text)),
        "{results}"
    );
}

#[test]
fn the_penalty_comes_first_and_the_arithmetic_is_shown() {
    let dir = course(&["sum"]);
    for name in ["a_LATE_1_1", "b_LATE_2_2", "c_LATE_3_3", "d_4_4", "e_5_5"] {
        dir.write(&format!("class/{name}_sum.sh"), HALF);
    }
    let sheet = "student,days_late,change\nb,3,+5\nc,0,\nd,20,\n";
    let out = grade_with_sheet(&dir, sheet, "--late-penalty 10%/day --feedback pages");
    assert_eq!(
        marks(&out),
        ["a WA 45*", "b WA 40*", "c WA 50", "d WA 0*", "e WA 50"]
    );
    assert!(out.results()[4].get("judged_score").is_none());
    let steps = [
        "Late by 3 days, at 10% a day: 50 - 30% = 35",
        "Changed by the teacher: 35 + 5 = 40",
    ];
    assert_eq!(out.results()[1]["steps"], serde_json::json!(steps));
    let page = dir.read("pages/b.html");
    assert!(steps.iter().all(|step| page.contains(step)));
    assert_eq!(
        marks(&grade_with_sheet(&dir, sheet, "--late-penalty 10%")),
        ["a WA 45*", "b WA 50*", "c WA 50", "d WA 45*", "e WA 50"]
    );
    grade(&dir, "--late-penalty 10")
        .assert_exit(2)
        .assert_contains("10%/day");
}
