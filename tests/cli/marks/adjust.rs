//! The teacher's decisions, and late work.

use super::course::*;
use crate::support::{Desk, Ran};

fn adjusted(desk: &Desk, sheet: impl AsRef<[u8]>, flags: &str) -> Ran {
    grade(
        desk.write("adjust.csv", sheet),
        &format!("--adjust adjust.csv {flags}"),
    )
}

#[test]
fn the_sheet_reads_the_same_however_it_is_saved() {
    let desk = course(&["sum"]);
    hand_in(&desk, &[("a/sum.sh", HALF), ("b/sum.sh", HALF)]);
    desk.write(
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
        let ran = adjusted(&desk, sheet, &flags).exits(0);
        assert_eq!(marks(&ran), ["Bo Lee WA 40", "García, Ana WA 72.5"]);
        let ana = &ran.results()[1];
        assert!(
            ana["judged_score"] == 50.0 && ana["comment"] == "Neat, très",
            "{ana}"
        );
    }
}

#[test]
fn an_unclear_row_is_an_error_with_its_line() {
    let desk = course(&["one", "two"]);
    hand_in(&desk, &[("90001/one.sh", HALF), ("Bo/one.sh", HALF)]);
    desk.write("roster.csv", "name,id\nKim,90001\nKim,90002\nBo,90003\n");
    for (row, cause) in [
        ("Nobody,one,1,,", "`Nobody` fits nobody"),
        ("Kim,one,1,,", "`Kim` fits `Kim (90001)` and `Kim (90002)`"),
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
        adjusted(&desk, sheet, "--roster roster.csv")
            .exits(2)
            .says(&format!("adjust.csv: line 3: {cause}"));
    }
    adjusted(&desk, "student,comment,scroe\n", "")
        .exits(2)
        .says("is it `score`?");
    adjusted(&desk, "who,points\nBo,1\n", "")
        .exits(2)
        .says("expected a header");
}

#[test]
fn the_row_that_an_item_shows_settles_it() {
    let desk = course(&["sum"]);
    hand_in(
        &desk,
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
    desk.write("roster.csv", "name\nann\nbo\ncy\ndi\n");
    let items = needs_you(&grade(&desk, "--roster roster.csv").exits(3));
    let texts = items
        .iter()
        .map(|item| item["adjustment"].as_str().unwrap());
    let sheet = texts.collect::<Vec<_>>().join("\n");
    desk.run("grade --submissions class --roster roster.csv")
        .says("ann,sum,,,,ann/a.sh,");
    adjusted(&desk, &sheet, "--roster roster.csv").exits(2);
    let sheet = sheet.replace("SCORE", "80").replace("STUDENT", "di");
    let ran = adjusted(&desk, &sheet, "--roster roster.csv").exits(0);
    assert_eq!(
        marks(&ran),
        ["ann AC 100", "bo JE 80", "cy WA 50", "di AC 100"]
    );
    assert!(needs_you(&ran).is_empty() && ran.results()[1]["judged_score"].is_null());
}

#[test]
fn use_picks_a_resubmission_a_text_document_or_a_folder() {
    crate::support::needs!("python3");
    let desk = course(&["one", "two"]);
    hand_in(
        &desk,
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
        marks(&adjusted(&desk, sheet, "").exits(0)),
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
fn use_says_which_namesake_handed_in_and_who_else_is_in_a_team() {
    let desk = course(&["sum"]);
    hand_in(&desk, &[("Kim/sum.sh", RIGHT), ("red_7_501_sum.sh", HALF)]);
    desk.write(
        "roster.csv",
        "Student,ID,Section\nKim,5,A\nKim,6,A\nAnn,7,A\nBo,8,A\n",
    );
    let ran = adjusted(
        &desk,
        "student,use\n6,Kim/sum.sh\nBo,red_7_501_sum.sh\n",
        "--roster roster.csv",
    );
    assert_eq!(
        marks(&ran),
        [
            "Ann WA 50",
            "Bo WA 50",
            "Kim (5) MISSING 0",
            "Kim (6) AC 100"
        ]
    );
    assert!(
        needs_you(&ran).is_empty() && report(&ran)["copies"].is_null(),
        "{ran}"
    );
}

#[test]
fn gradescope_shows_the_decision_beside_the_mark() {
    let desk = course(&["sum"]);
    hand_in(&desk, &[("ann_1_1_sum.sh", HALF)]);
    adjusted(
        &desk,
        "student,change,comment\nann,5,Neat\n",
        "--report gradescope=r.json",
    )
    .exits(0);
    let results = desk.read("r.json");
    assert!(
        ["\"score\": 55.0", "50 + 5 = 55", "Neat"]
            .iter()
            .all(|text| results.contains(text)),
        "{results}"
    );
}

#[test]
fn the_penalty_comes_first_and_the_arithmetic_is_shown() {
    let desk = course(&["sum"]);
    for name in ["a_LATE_1_1", "b_LATE_2_2", "c_LATE_3_3", "d_4_4", "e_5_5"] {
        desk.write(&format!("class/{name}_sum.sh"), HALF);
    }
    let sheet = "student,days_late,change\nb,3,+5\nc,0,\nd,20,\n";
    let ran = adjusted(&desk, sheet, "--late-penalty 10%/day --feedback pages");
    assert_eq!(
        marks(&ran),
        ["a WA 45*", "b WA 40*", "c WA 50", "d WA 0*", "e WA 50"]
    );
    assert!(ran.results()[4].get("judged_score").is_none());
    let steps = [
        "Late by 3 days, at 10% a day: 50 - 30% = 35",
        "Changed by the teacher: 35 + 5 = 40",
    ];
    assert_eq!(ran.results()[1]["steps"], serde_json::json!(steps));
    let page = desk.read("pages/b.html");
    assert!(steps.iter().all(|step| page.contains(step)));
    assert_eq!(
        marks(&adjusted(&desk, sheet, "--late-penalty 10%")),
        ["a WA 45*", "b WA 50*", "c WA 50", "d WA 45*", "e WA 50"]
    );
    grade(&desk, "--late-penalty 10").exits(2).says("10%/day");
}
