//! The two problems that come with minejudge.

use crate::support::{Desk, files_under, in_package, needs};

fn shipped() -> Desk {
    let desk = Desk::new();
    desk.copy("cases", "cases");
    desk
}

#[test]
fn the_references_pass_every_case() {
    let ran = shipped().judge("").exits(0).never_says("warning:");
    let summary: Vec<String> = ran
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
fn one_wrong_cell_is_pointed_at() {
    let desk = shipped();
    desk.write(
        "cases/boj-4396/blog/full-mine-board/expected.txt",
        "**\n*.\n",
    );
    let ran = desk
        .run("run")
        .exits(1)
        .says("line 2, column 2: expected `.`, got `*`");
    ran.says("  - 2 | *.\n      |  ^\n  + 2 | **\n      |  ^\n")
        .says("x.")
        .says("run cases/boj-4396 --case blog/full-mine-board");
}

#[test]
fn bless_brings_every_answer_back_byte_for_byte() {
    let desk = shipped();
    let original = files_under(&desk.path("cases"));
    for (file, _) in original
        .iter()
        .filter(|(file, _)| file.ends_with("expected.txt"))
    {
        std::fs::remove_file(desk.path("cases").join(file)).unwrap();
    }
    desk.run("bless").exits(0).says("44 written");
    assert!(files_under(&desk.path("cases")) == original);
}

#[test]
fn the_generated_cases_are_what_the_generators_give() {
    shipped().run("gen --check").exits(0).says("unchanged");
}

#[test]
fn every_submission_gets_the_verdict_of_its_folder() {
    needs!("g++", "javac", "python3");
    shipped()
        .run("verify")
        .exits(0)
        .says("25 submissions judged: 8 AC");
}

#[test]
fn new_writes_a_built_in_problem_whole() {
    let desk = Desk::new();
    desk.run("new --from swea-1868").exits(0);
    assert!(files_under(&desk.path("swea-1868")) == files_under(&in_package("cases/swea-1868")));
    desk.write("mine/notes.txt", "kept")
        .run("new mine --from boj-4396")
        .exits(2)
        .says("not an empty folder");
    assert_eq!(files_under(&desk.path("mine")).len(), 1);
}
