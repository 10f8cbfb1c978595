//! Canvas's teams, and the columns that its importer drops.

use crate::marks::course::*;
use crate::marks::importers::{canvas_grades, canvas_pages};
use crate::support::TestDir;

const TEAM_ROSTER: &str = "Student,ID,Section,HW (41),Team\nPoints Possible,,,100,\n\
    \"Lee, Ann\",101,A,,Team_1\n\"Kim, Bo\",102,A,,Team_1\n\"Ng, Cy\",103,A,,Team_2\n";
const UPLOAD: &str = "--roster roster.csv --report canvas=up.csv";

fn uploaded(dir: &TestDir) -> Vec<String> {
    let grades = canvas_grades(&dir.read("up.csv"), &[41]);
    grades.into_values().collect()
}

fn team_class() -> TestDir {
    let dir = course(&["sum"]);
    hand_in(&dir, &[("team_1_101_5012_sum.sh", HALF)]);
    dir.write("roster.csv", TEAM_ROSTER);
    dir
}

#[test]
fn possible_teammates_get_no_zero_until_they_are_settled() {
    let dir = team_class();
    grade(&dir, UPLOAD).assert_not_contains("whole team");
    assert_eq!(uploaded(&dir), ["50", "50", "0"]);

    let roster =
        "Student,ID,Section,HW (41)\n\"Lee, Ann\",101,A,\n\"Kim, Bo\",102,A,\n\"Ng, Cy\",103,A,\n";
    dir.write("roster.csv", roster);
    grade(&dir, UPLOAD).assert_contains("give them a `score`: Kim, Bo; Ng, Cy");
    assert_eq!(uploaded(&dir), ["50", "", ""]);

    let adjust = "student,score,use\n102,,team_1_101_5012_sum.sh\n103,0,\n";
    dir.write("adjust.csv", adjust);
    grade(&dir, &format!("{UPLOAD} --adjust adjust.csv")).assert_not_contains("whole team");
    assert_eq!(uploaded(&dir), ["50", "50", "0"]);
}

#[test]
fn teammates_with_different_totals_are_listed() {
    let dir = team_class();
    dir.write("adjust.csv", "student,change\n102,-10\n");
    grade(&dir, &format!("{UPLOAD} --adjust adjust.csv"))
        .assert_contains("`team_1` have different totals: Kim, Bo (40) and Lee, Ann (50)");
}

#[test]
fn a_number_may_end_a_teams_name_or_start_a_files_name() {
    let dir = course(&["sum"]);
    hand_in(
        &dir,
        &[
            ("team_1_101_5012_sum.sh", HALF),
            ("ngcy_103_5013_2025_sum.sh", RIGHT),
        ],
    );
    let ids = |flags| {
        let results = grade(&dir, flags).results();
        Vec::from_iter(results.iter().map(|result| result["student_id"].clone()))
    };
    assert_eq!(ids(""), ["103", "101"]);

    hand_in(&dir, &[("lab_7_104_5014_sum.sh", RIGHT)]);
    dir.write(
        "roster.csv",
        format!("{TEAM_ROSTER}\"Oh, Di\",104,A,,Lab_7\n"),
    );
    assert_eq!(
        marks(&grade(&dir, "--roster roster.csv")),
        [
            "Kim, Bo WA 50",
            "Lee, Ann WA 50",
            "Ng, Cy AC 100",
            "Oh, Di AC 100"
        ]
    );
}

#[test]
fn a_team_gets_one_page_with_nothing_personal() {
    let dir = team_class();
    let page = |adjust: &str| {
        dir.write("adjust.csv", format!("student,change,comment\n{adjust}\n"));
        grade(
            &dir,
            "--roster roster.csv --adjust adjust.csv --feedback up.zip",
        )
        .assert_exit(0);
        let mut pages = canvas_pages(&dir.path("up.zip"));
        assert!(pages.keys().eq(&[(101, 5012)]), "{:?}", pages.keys());
        pages.pop_first().unwrap().1
    };
    let assert_impersonal = |page: String| {
        assert!(page.contains(">50/100<") && page.contains("Your own mark may differ"));
        for personal in ["Lee, Ann", "Kim, Bo", "<small>101", "Was ill", "30/100"] {
            assert!(!page.contains(personal), "{personal}");
        }
    };
    assert_impersonal(page("101,-20,Was ill"));
    let shared = page("Team_1,5,Clear code");
    assert!(shared.contains(">55/100<") && shared.contains("Clear code"));

    dir.write("roster.csv", "Student,ID,Section\n\"Lee, Ann\",101,A\n");
    assert_impersonal(page("101,-20,Was ill"));
}

#[test]
fn a_title_that_the_importer_drops_is_reported() {
    let dir = course(&["sum"]);
    hand_in(&dir, &[("leeann_101_5012_sum.sh", RIGHT)]);
    for (title, is_dropped) in [("Lab Final Grade", true), ("Lab final grade", false)] {
        let roster = format!("Student,ID,Section,{title} (41)\n\"Lee, Ann\",101,A,\n");
        dir.write("roster.csv", roster);
        let out = grade(&dir, UPLOAD).assert_exit(0);
        assert_eq!(out.stdout.contains("will not import"), is_dropped, "{out}");
    }
}
