//! Grades a mock download from each platform, and checks the files to upload with that platform's
//! import rules.

use super::course::*;
use super::importers::*;
use crate::support::TestDir;

const GRADEBOOK: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (40),HW 1 (41),Current Score,Team
,,,,,,Manual Posting,,
    Points Possible,,,,,5.00,20.00,(read only),
\"Kim, Min\",1,0090001,mk1,A,4.50,,90,
\"Kim, Min\",2,0090002,mk2,A,3.00,,60,
\"Late, Lu\",3,0090003,ll,A,EX,,,
\"Long, Ex\",4,0090004,le,A,,,,
\"Over, Ride\",5,0090005,or,B,1.00,2.00,20,
\"Red, Ann\",6,0090006,ra,B,,,,Team Red
\"Red, Bo\",7,0090007,rb,B,,,,Team Red
\"Note, Book\",8,0090008,nb,B,,13.00,,
\"Gone, Al\",9,0090009,ga,B,,,,
\"Sick, Sy\",10,0090010,ss,B,,EX,,
\"Student, Test\",11,,t,B,,,,
";

fn canvas_class() -> TestDir {
    let dir = course(&["sum"]);
    hand_in(
        &dir,
        &[
            ("kimmin_1_501_sum.sh", RIGHT),
            ("kimmin_2_502_sum-1.sh", HALF),
            ("latelu_LATE_3_503_sum.sh", RIGHT),
            ("longex_LATE_4_504_sum.sh", RIGHT),
            ("override_5_505_sum.sh", WRONG),
            ("teamred_7_507_sum.sh", HALF),
            ("notebook_8_508_sum.ipynb", "{}"),
        ],
    );
    let adjust = "student,score,comment,days_late\n\"Long, Ex\",,,0\n90005,72.5,Seen in the lab,\n";
    dir.write("roster.csv", GRADEBOOK)
        .write("adjust.csv", adjust);
    dir
}

const MARKING: &str = "--roster roster.csv --adjust adjust.csv --late-penalty 10%/day";

#[test]
fn a_canvas_download_gives_an_importable_gradebook_and_feedback_zip() {
    let dir = canvas_class();
    let flags = format!("{MARKING} --report canvas=up.csv --assignment 'hw 1' --feedback up.zip");
    grade(&dir, &flags)
        .assert_exit(3)
        .assert_contains("the total is unknown: Note, Book")
        .assert_contains("late policy")
        .assert_contains("up.zip has no page for ");
    let grades = canvas_grades(&dir.read("up.csv"), &[40, 41]);
    let column = |assignment| {
        (1..=11)
            .map(|user| grades[&(user, assignment)].as_str())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        column(41),
        [
            "20", "10", "18", "20", "14.5", "10", "10", "13.00", "0", "EX", ""
        ]
    );
    assert_eq!(
        column(40),
        ["4.50", "3.00", "EX", "", "1.00", "", "", "", "", "", ""]
    );
    assert_eq!(rows(&dir.read("up.csv"))[3][2], "0090001");

    let pages = canvas_pages(&dir.path("up.zip"));
    let expected = [
        (1, 501),
        (2, 502),
        (3, 503),
        (4, 504),
        (5, 505),
        (7, 507),
        (8, 508),
    ];
    assert!(pages.keys().eq(&expected), "{:?}", pages.keys());
    for ((user, _), page) in &pages {
        let is_team = *user == 7;
        assert_eq!(page.contains(&format!("009000{user}")), !is_team, "{user}");
    }
}

#[test]
fn every_report_has_the_same_marks() {
    let dir = canvas_class();
    dir.write("roster.csv", GRADEBOOK.replace("20.00", "100.00"));
    let files =
        "--report m.csv --report m.json --report m.html --report canvas=up.csv --assignment 41";
    let table = dir
        .run(&format!(
            "grade --submissions class {MARKING} {files} --feedback pages"
        ))
        .stdout;
    let json: serde_json::Value = serde_json::from_str(&dir.read("m.json")).unwrap();
    let (csv, class_page) = (rows(&dir.read("m.csv")), dir.read("m.html"));
    let upload = canvas_grades(&dir.read("up.csv"), &[40, 41]);
    for (user, name, page, mark) in [
        (3, "Late, Lu", "Late__Lu", "90"),
        (4, "Long, Ex", "Long__Ex", "100"),
        (5, "Over, Ride", "Over__Ride", "72.5"),
        (6, "Red, Ann", "Red__Ann", "50"),
        (9, "Gone, Al", "Gone__Al", "0"),
    ] {
        let line = table.lines().find(|line| line.starts_with(name)).unwrap();
        assert_eq!(line.split(' ').next_back(), Some(mark), "{table}");
        let row = csv.iter().find(|row| row[0] == name).unwrap();
        assert_eq!([&row[3], &row[5]], [mark, mark]);
        let mut results = json["results"].as_array().unwrap().iter();
        let result = results.find(|result| result["submission"] == name).unwrap();
        assert_eq!(result["score"].as_f64(), mark.parse().ok());
        assert_eq!(upload[&(user, 41)], mark);
        assert!(
            dir.read(&format!("pages/{page}.html"))
                .contains(&format!(">{mark}/100<")),
            "{name}"
        );
        let row = class_page
            .split("<tr")
            .find(|row| row.contains(name) && row.contains("</tr>"))
            .unwrap();
        let row = row.split("</tr>").next().unwrap();
        assert!(
            row.split(['<', '>']).any(|text| text.trim() == mark),
            "{row}"
        );
    }
}

const ENGLISH: (MoodleLabels, &str, [&str; 3]) = (
    MoodleLabels {
        participant: "Participant ",
        identifier: "Identifier",
        grade: "Grade",
        modified: "Last modified (grade)",
        comments: "Feedback comments",
    },
    "Identifier,\"Full name\",\"Email address\",Status,Group,Grade,\"Maximum Grade\",\"Grade can be changed\",\
     \"Last modified (submission)\",\"Last modified (grade)\",\"Feedback comments\"",
    [
        "Submitted for grading",
        "Submitted for grading - 2 days 3 hours late",
        "No submission",
    ],
);
const GERMAN: (MoodleLabels, &str, [&str; 3]) = (
    MoodleLabels {
        participant: "Teilnehmer/in",
        identifier: "ID",
        grade: "Bewertung",
        modified: "Zuletzt geändert (Bewertung)",
        comments: "Feedback als Kommentar",
    },
    "ID,\"Vollständiger Name\",E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,\"Bewertung kann geändert werden\",\
     \"Zuletzt geändert (Abgabe)\",\"Zuletzt geändert (Bewertung)\",\"Feedback als Kommentar\"",
    [
        "Zur Bewertung abgegeben",
        "Zur Bewertung abgegeben - 2 Tage 3 Stunden später",
        "Keine Abgabe",
    ],
);

#[test]
fn a_moodle_download_gives_an_importable_worksheet_and_feedback_zip() {
    for (site, header, statuses) in [ENGLISH, GERMAN] {
        let dir = course(&["sum"]);
        // Each team's number is also the number of a participant in another team, so confusing the
        // two gives wrong marks.
        hand_in(
            &dir,
            &[
                ("Red_3_assignsubmission_file/sum.sh", RIGHT),
                ("Blue_1_assignsubmission_file/sum.sh", HALF),
                ("Green_2_assignsubmission_file/sum.sh", RIGHT),
                ("Grey_4_assignsubmission_file/sum.ipynb", "{}"),
            ],
        );
        let people = [
            ("Min Kim", "Red", 0),
            ("Ann_2 Lee", "Red", 0),
            ("Min Kim", "Blue", 0),
            ("Lu Late", "Green", 1),
            ("Ex Long", "Green", 1),
            ("Note Book", "Grey", 0),
            ("Al Gone", "Pink", 2),
        ];
        let mut sheet = format!("\u{feff}{header}\n");
        for (id, (name, team, status)) in (1..).zip(people) {
            let (word, old) = (site.participant, if team == "Grey" { "3,00" } else { "" });
            let time = if status == 2 { "-" } else { "4 May 2029, 9:00" };
            let status = statuses[status];
            sheet += &format!(
                "{word}{id},{name},s{id}@example.org,{status},{team},\"{old}\",\"10,00\",Yes,\"{time}\",-,\n"
            );
        }
        let adjust = "student,score,comment,days_late\nEx Long,,,0\ns3@example.org,65,a < b,\n";
        dir.write("roster.csv", &sheet).write("adjust.csv", adjust);
        grade(
            &dir,
            &format!("{MARKING} --report moodle=up.csv --feedback up.zip"),
        )
        .assert_exit(3);

        let grades = moodle_grades(&dir.read("up.csv"), &site, 10.0);
        let marks: Vec<f64> = grades.values().map(|(grade, _)| grade.unwrap()).collect();
        assert_eq!(marks, [10.0, 10.0, 6.5, 7.0, 10.0, 3.0, 0.0], "{header}");
        assert_eq!(grades[&3].1, "a &lt; b");
        for (before, after) in rows(&sheet).iter().zip(rows(&dir.read("up.csv"))) {
            assert_eq!((&before[..5], &before[6..10]), (&after[..5], &after[6..10]));
        }
        let pages = moodle_pages(&dir.path("up.zip"));
        assert!(pages.keys().copied().eq(1..=7));
        for (id, page) in &pages {
            assert!(page.contains(people[*id as usize - 1].0));
        }
        assert!(pages[&3].contains(">65/100<") && pages[&1].contains(">100/100<"));
    }
}

#[test]
fn a_sheet_that_cannot_be_filled_is_refused_before_anything_is_written() {
    let dir = canvas_class();
    dir.write("list.csv", "name\nann\n");
    for (flags, cause) in [
        ("--report canvas=up.csv", "pass it as --roster"),
        (
            "--report canvas=up.csv --roster list.csv",
            "not Canvas's gradebook",
        ),
        (
            "--report moodle=up.csv --roster roster.csv",
            "not Moodle's grading worksheet",
        ),
        (
            "--report canvas=up.csv --roster roster.csv",
            "`Quiz (40)` and `HW 1 (41)` with --assignment",
        ),
        (
            "--report canvas=up.csv --roster roster.csv --assignment HW2",
            "no assignment `HW2`",
        ),
        (
            "--report canvas=roster.csv --roster roster.csv",
            "overwrite the roster",
        ),
        (
            "--report adjust.csv --adjust adjust.csv --roster roster.csv",
            "overwrite the --adjust sheet",
        ),
        ("--feedback class/up.zip", "inside the submissions"),
    ] {
        grade(&dir, flags).assert_exit(2).assert_contains(cause);
    }
    dir.run("run cases/sum --cmd true --report canvas=up.csv")
        .assert_exit(2)
        .assert_contains("only `grade`");
    assert!(!dir.exists("up.csv") && dir.read("roster.csv") == GRADEBOOK);
}

#[test]
fn without_a_platform_the_zip_holds_the_plain_pages() {
    let dir = course(&["sum"]);
    hand_in(&dir, &[("ann.sh", RIGHT), ("bo.sh", HALF)]);
    grade(&dir, "--feedback pages.zip").assert_exit(0);
    let names: Vec<String> = unzipped(&dir.path("pages.zip"))
        .into_iter()
        .map(|(name, _)| name)
        .collect();
    assert_eq!(names, ["ann.html", "bo.html"]);
}
