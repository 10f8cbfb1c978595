//! `--baseline`, which compares marks with an earlier report.

use super::course::*;
use serde_json::json;

#[test]
fn the_baseline_says_who_gained_who_lost_and_through_which_cases() {
    let dir = course(&["sum"]);
    hand_in(
        &dir,
        &[
            ("ann_1_1_a.sh", RIGHT),
            ("bo_2_2_a.sh", HALF),
            ("cy_3_3_a.sh", WRONG),
        ],
    );
    dir.write("cases/sum/3.out", "2\n");
    grade(&dir, "--report old.json");
    assert_eq!(
        report(&grade(&dir, "--baseline old.json"))["changes"],
        json!([])
    );

    // Adding a second student named `cy` changes the name shown for the first `cy`. That must not
    // be reported as a changed mark.
    dir.write("cases/sum/3.out", "3\n")
        .write("class/cy_4_4_a.sh", HALF);
    dir.run("grade --submissions class --baseline old.json")
        .assert_contains("ann, sum: 75 -> 100, gained 25, through 3 (WA -> AC)")
        .assert_contains("bo, sum: 75 -> 50, lost 25, through 3 (AC -> WA)");
    let changes = report(&grade(&dir, "--baseline old.json --report old.json"))["changes"].clone();
    let brief =
        |c: &serde_json::Value| json!([c["submission"], c["problem"], c["before"], c["after"]]);
    assert_eq!(
        json!(
            changes
                .as_array()
                .unwrap()
                .iter()
                .map(brief)
                .collect::<Vec<_>>()
        ),
        json!([
            ["ann", "sum", 75.0, 100.0],
            ["bo", "sum", 75.0, 50.0],
            ["cy (4)", "sum", null, 50.0]
        ])
    );
    dir.write("adjust.csv", "student,change\nbo,5\n");
    dir.run("grade --submissions class --baseline old.json --adjust adjust.csv")
        .assert_contains("50 -> 55, gained 5; the penalty or the adjustment differs");
    grade(&dir, "--baseline adjust.csv")
        .assert_exit(2)
        .assert_contains("--baseline adjust.csv: it is not a report");
}
