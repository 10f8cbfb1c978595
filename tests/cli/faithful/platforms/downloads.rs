//! Downloads in which the student's name is a part of a longer name.

use crate::marks::course::*;

#[test]
fn the_last_brightspace_attempt_counts() {
    let dir = course(&["sum"]);
    hand_in(
        &dir,
        &[
            ("40071-55012 - Ann Lee - Mar 3, 2025 904 AM/a.sh", WRONG),
            ("40071-55012 - Ann Lee - Mar 3, 2025 1115 AM/b.sh", RIGHT),
            ("40072-55012 - Bo Kim - Mar 10, 2025 800 AM - a.sh", HALF),
            ("40072-55012 - Bo Kim - Mar 9, 2025 800 PM - a.sh", RIGHT),
        ],
    );
    let roster = "OrgDefinedId,Username,Last Name,First Name\n\
        #900071,#al,Lee,Ann\n#900072,#bk,Kim,Bo\n#900073,#cn,Ng,Cy\n";
    dir.write("roster.csv", roster)
        .zip("class", "", "class.zip");
    for download in ["class", "class.zip"] {
        let out = dir.run(&format!(
            "grade --submissions {download} --roster roster.csv --format json"
        ));
        assert_eq!(
            marks(&out),
            ["Ann Lee AC 100", "Bo Kim WA 50", "Cy Ng MISSING 0"]
        );
        assert_eq!(out.first_result()["student_id"], "900071");
        out.assert_contains("904 AM: not graded, since there is a later attempt");
    }
}

#[test]
fn a_brightspace_attempt_replaces_no_other_problem_and_no_namesake() {
    let dir = course(&["one", "two"]);
    hand_in(
        &dir,
        &[
            ("1-9 - Ann Lee - Mar 1, 2025 900 AM/one.sh", WRONG),
            ("1-9 - Ann Lee - Mar 2, 2025 900 AM/one.sh", RIGHT),
            ("1-9 - Ann Lee - Mar 3, 2025 900 AM/two.sh", HALF),
            ("2-9 - Ann Lee - Mar 4, 2025 900 AM/one.sh", WRONG),
        ],
    );
    assert_eq!(
        marks(&grade(&dir, "")),
        [
            "Ann Lee AC 100",
            "Ann Lee WA 50",
            "Ann Lee (2) WA 0",
            "Ann Lee (2) MISSING 0"
        ]
    );
}

#[test]
fn a_full_name_that_is_set_apart_in_a_folders_name_finds_its_row() {
    let dir = course(&["sum"]);
    hand_in(
        &dir,
        &[
            ("lab - Ann Lee - final/a.sh", RIGHT),
            ("Bo Kim Park/a.sh", RIGHT),
            ("Cy Ng/a.sh", HALF),
            ("old - Cy Ng/a.sh", WRONG),
        ],
    );
    dir.write("roster.csv", "name\nAnn Lee\nBo Kim\nCy Ng\n");
    assert_eq!(
        marks(&grade(&dir, "--roster roster.csv")),
        [
            "Ann Lee AC 100",
            "Bo Kim MISSING 0",
            "Bo Kim Park AC 100",
            "Cy Ng WA 50",
            "old - Cy Ng WA 0"
        ]
    );
}
