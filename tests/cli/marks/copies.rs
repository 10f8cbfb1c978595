//! Programs that are the same, and the class laid out for a detector.

use super::course::*;
use crate::support::{SUM_PY, files_under, needs};
use serde_json::json;

#[test]
fn copies_are_named_but_not_untouched_starter_code() {
    needs!("python3");
    let desk = course(&["sum"]);
    hand_in(
        &desk,
        &[
            ("ann.py", SUM_PY),
            (
                "bo.py",
                "# my own work\r\n\r\nprint( sum(map(int,input().split())) )",
            ),
            ("cy.py", "a, b = map(int, input().split())\nprint(a + b)\n"),
            ("di.py", "print(0)  # to do\n"),
            ("ed.py", "print(0)\n"),
        ],
    );
    let pair = |a, b| json!({"problem": "sum", "students": [a, b]});
    assert_eq!(
        report(&grade(&desk, ""))["copies"],
        json!([pair("ann", "bo"), pair("di", "ed")])
    );
    desk.write("given.py", "print(0)  # to do\n");
    assert_eq!(
        report(&grade(&desk, "--starter given.py"))["copies"],
        json!([pair("ann", "bo")])
    );
    desk.write("cases/sum/starter/sum.py", "print(0)\n");
    desk.run("grade --submissions class")
        .says("sum: ann; bo")
        .never_says("\n  sum: di");
}

#[test]
fn collect_lays_out_the_matched_sources_and_replaces_only_its_own_files() {
    let desk = course(&["one", "two"]);
    hand_in(
        &desk,
        &[
            ("Red_1_assignsubmission_file/work/one.sh", RIGHT),
            ("Red_1_assignsubmission_file/README.md", "x"),
            ("Blue_2_assignsubmission_file/two.sh", HALF),
        ],
    );
    desk.write("roster.csv", "name,team\nann,Red\nbo,Red\ncy,Blue\n")
        .write("out/notes.txt", "mine");
    let collected = || {
        grade(&desk, "--roster roster.csv --collect out").exits(0);
        let names = files_under(&desk.path("out"))
            .into_iter()
            .map(|(name, _)| name.display().to_string());
        names
            .filter(|name| !name.starts_with('.'))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        collected(),
        ["notes.txt", "one/Red/one.sh", "two/Blue/two.sh"]
    );
    assert_eq!(desk.read("out/two/Blue/two.sh"), HALF);

    std::fs::remove_dir_all(desk.path("class/Blue_2_assignsubmission_file")).unwrap();
    desk.write("class/Red_1_assignsubmission_file/work/one.sh", HALF);
    assert_eq!(collected(), ["notes.txt", "one/Red/one.sh"]);
    assert!(desk.read("out/one/Red/one.sh") == HALF && !desk.has("out/two"));

    desk.write("out/one/Red/one.sh", "edited");
    grade(&desk, "--roster roster.csv --collect out")
        .exits(2)
        .says("would overwrite");
    assert_eq!(desk.read("out/one/Red/one.sh"), "edited");
}
