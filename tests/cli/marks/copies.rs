//! Identical programs, and `--collect`, which writes the sources for a plagiarism detector.

use super::course::*;
use crate::support::{SUM_PY, files_under, require_tools};
use serde_json::json;

#[test]
fn copies_are_reported_unless_they_are_unchanged_starter_code() {
    require_tools!("python3");
    let dir = course(&["sum"]);
    hand_in(
        &dir,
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
        report(&grade(&dir, ""))["copies"],
        json!([pair("ann", "bo"), pair("di", "ed")])
    );
    dir.write("given.py", "print(0)  # to do\n");
    assert_eq!(
        report(&grade(&dir, "--starter given.py"))["copies"],
        json!([pair("ann", "bo")])
    );
    dir.write("cases/sum/starter/sum.py", "print(0)\n");
    dir.run("grade --submissions class")
        .assert_contains("starter code\n  sum: di; ed\n\n")
        .assert_contains("white space\n  sum: ann; bo\n\n");
}

#[test]
fn collect_writes_the_matched_sources_and_replaces_only_its_own_files() {
    let dir = course(&["one", "two"]);
    hand_in(
        &dir,
        &[
            ("Red_1_assignsubmission_file/work/one.sh", RIGHT),
            ("Red_1_assignsubmission_file/README.md", "x"),
            ("Blue_2_assignsubmission_file/two.sh", HALF),
        ],
    );
    dir.write("roster.csv", "name,team\nann,Red\nbo,Red\ncy,Blue\n")
        .write("out/notes.txt", "mine");
    let collected = || {
        grade(&dir, "--roster roster.csv --collect out").assert_exit(0);
        let names = files_under(&dir.path("out"))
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
    assert_eq!(dir.read("out/two/Blue/two.sh"), HALF);

    std::fs::remove_dir_all(dir.path("class/Blue_2_assignsubmission_file")).unwrap();
    dir.write("class/Red_1_assignsubmission_file/work/one.sh", HALF);
    assert_eq!(collected(), ["notes.txt", "one/Red/one.sh"]);
    assert!(dir.read("out/one/Red/one.sh") == HALF && !dir.exists("out/two"));

    dir.write("out/one/Red/one.sh", "edited");
    grade(&dir, "--roster roster.csv --collect out")
        .assert_exit(2)
        .assert_contains("would overwrite");
    assert_eq!(dir.read("out/one/Red/one.sh"), "edited");
}
