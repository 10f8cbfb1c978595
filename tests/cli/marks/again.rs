//! Grading again, against a baseline.

use super::course::*;
use serde_json::json;

#[test]
fn the_baseline_says_who_gained_who_lost_and_through_which_cases() {
    let desk = course(&["sum"]);
    hand_in(
        &desk,
        &[
            ("ann_1_1_a.sh", RIGHT),
            ("bo_2_2_a.sh", HALF),
            ("cy_3_3_a.sh", WRONG),
        ],
    );
    desk.write("cases/sum/3.out", "2\n");
    grade(&desk, "--report old.json");
    assert_eq!(
        report(&grade(&desk, "--baseline old.json"))["changes"],
        json!([])
    );

    // A namesake changes the label of `cy`, whose mark stays.
    desk.write("cases/sum/3.out", "3\n")
        .write("class/cy_4_4_a.sh", HALF);
    desk.run("grade --submissions class --baseline old.json")
        .says("ann, sum: 75 -> 100, gained 25, through 3 (WA -> AC)")
        .says("bo, sum: 75 -> 50, lost 25, through 3 (AC -> WA)");
    let changes = report(&grade(&desk, "--baseline old.json --report old.json"))["changes"].clone();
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
    desk.write("adjust.csv", "student,change\nbo,5\n");
    desk.run("grade --submissions class --baseline old.json --adjust adjust.csv")
        .says("50 -> 55, gained 5; the penalty or the adjustment differs");
    grade(&desk, "--baseline adjust.csv")
        .exits(2)
        .says("--baseline adjust.csv: it is not a report");
}
