//! The two problems that come with minejudge.

use crate::support::{TestDir, files_under, repo_path, require_tools};

fn shipped() -> TestDir {
    let dir = TestDir::new();
    dir.copy_from_repo("cases", "cases");
    dir
}

#[test]
fn the_references_pass_every_case() {
    let out = shipped()
        .judge("")
        .assert_exit(0)
        .assert_not_contains("warning:");
    let summary: Vec<String> = out
        .results()
        .iter()
        .map(|r| {
            format!(
                "{} {} {} {}",
                r["problem"], r["verdict"], r["score"], r["sandboxed"]
            )
        })
        .collect();
    assert_eq!(
        summary,
        [
            r#""boj-4396" "AC" 100.0 false"#,
            r#""swea-1868" "AC" 100.0 false"#
        ]
    );
}

#[test]
fn the_diff_points_at_a_single_wrong_cell() {
    let dir = shipped();
    dir.write(
        "cases/boj-4396/blog/full-mine-board/expected.txt",
        "**\n*.\n",
    );
    let out = dir
        .run("run")
        .assert_exit(1)
        .assert_contains("line 2, column 2: expected `.`, got `*`");
    out.assert_contains("  - 2 | *.\n      |  ^\n  + 2 | **\n      |  ^\n")
        .assert_contains("x.")
        .assert_contains("run cases/boj-4396 --case blog/full-mine-board");
}

#[test]
fn bless_recreates_every_answer_byte_for_byte() {
    let dir = shipped();
    let original = files_under(&dir.path("cases"));
    for (file, _) in original
        .iter()
        .filter(|(file, _)| file.ends_with("expected.txt"))
    {
        std::fs::remove_file(dir.path("cases").join(file)).unwrap();
    }
    dir.run("bless")
        .assert_exit(0)
        .assert_contains("44 written");
    assert!(files_under(&dir.path("cases")) == original);
}

#[test]
fn the_generated_cases_are_what_the_generators_give() {
    shipped()
        .run("gen --check")
        .assert_exit(0)
        .assert_contains("unchanged");
}

#[test]
fn every_submission_gets_the_verdict_of_its_folder() {
    require_tools!("g++", "javac", "python3");
    shipped()
        .run("verify")
        .assert_exit(0)
        .assert_contains("25 submissions judged: 8 AC");
}

#[test]
fn new_writes_every_file_of_a_built_in_problem() {
    let dir = TestDir::new();
    dir.run("new --from swea-1868").assert_exit(0);
    assert!(files_under(&dir.path("swea-1868")) == files_under(&repo_path("cases/swea-1868")));
    dir.write("mine/notes.txt", "kept")
        .run("new mine --from boj-4396")
        .assert_exit(2)
        .assert_contains("not an empty folder");
    assert_eq!(files_under(&dir.path("mine")).len(), 1);
}
