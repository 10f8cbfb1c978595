//! `bless`, which writes answers from the reference solution.

use crate::support::TestDir;

fn with_reference(body: &str, files: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::with_files(files);
    dir.write_script("solve", body)
        .write("problem.toml", "reference = 'solve'");
    dir
}

#[test]
fn new_answer_files_are_named_like_the_existing_ones() {
    let files = [
        ("1.in", "1"),
        ("1.ans", "1"),
        ("2.in", "2"),
        ("a/input.txt", "a"),
        ("input/input3.txt", "3"),
    ];
    let dir = with_reference("cat", &files);
    dir.run("bless --check")
        .assert_exit(1)
        .assert_contains("3 missing");
    assert!(!dir.exists("2.ans"));
    dir.run("bless").assert_exit(0);
    assert_eq!(
        ["2.ans", "a/expected.txt", "output/output3.txt"].map(|file| dir.read(file)),
        ["2\n", "a\n", "3\n"]
    );
    dir.run("bless --check").assert_exit(0);
}

#[test]
fn a_differing_answer_is_shown_and_kept_unless_forced() {
    let dir = with_reference("cat", &[("1.in", "new"), ("1.out", "old\n")]);
    dir.run("bless")
        .assert_exit(1)
        .assert_contains("- 1 | old")
        .assert_contains("+ 1 | new")
        .assert_contains("--force");
    assert_eq!(dir.read("1.out"), "old\n");
    dir.run("bless --force").assert_exit(0);
    assert_eq!(dir.read("1.out"), "new\n");
}

#[test]
fn force_writes_the_whole_output_when_only_its_end_differs() {
    let text = |last: &str| format!("{}{last}\n", "0123456789\n".repeat(50_000));
    let dir = with_reference("cat", &[("1.in", &text("new")), ("1.out", &text("old"))]);
    dir.run("bless --force").assert_exit(0);
    assert!(dir.read("1.out") == text("new"));
}

#[test]
fn an_answer_that_the_comparison_accepts_is_left_alone() {
    let dir = with_reference("cat", &[("1.in", "1"), ("1.out", "1 \r\n")]);
    dir.run("bless --force")
        .assert_exit(0)
        .assert_contains("1 unchanged");
    assert_eq!(dir.read("1.out"), "1 \r\n");
}

#[test]
fn force_replaces_an_answer_that_the_checker_reports_as_invalid() {
    let dir = with_reference("cat", &[("1.in", "new"), ("1.out", "stale")]);
    dir.write_script("check", "cmp -s $1 $3 || exit 3")
        .run("bless --force --checker check")
        .assert_exit(0);
    assert_eq!(dir.read("1.out"), "new\n");
    dir.write_script("check", "exit 3")
        .run("bless --force --checker check")
        .assert_exit(3);
}

#[test]
fn nothing_is_written_from_a_reference_that_fails() {
    let dir = with_reference(
        "echo 5; exit 1",
        &[("1.in", ""), ("2.in", ""), ("2.out", "old")],
    );
    dir.run("bless --force")
        .assert_exit(3)
        .assert_contains("exit code 1");
    assert!(!dir.exists("1.out"));
    assert_eq!(dir.read("2.out"), "old");
}

#[test]
fn nothing_is_written_for_an_invalid_input() {
    let board = ".".repeat(11) + "\n";
    let dir = TestDir::with_files(&[
        ("big.in", &format!("11\n{}", board.repeat(22))),
        ("fine.in", "1\r\n.\r\nx"),
    ]);
    dir.run("bless --reference boj-4396")
        .assert_exit(1)
        .assert_contains("big.in")
        .assert_contains("line 1");
    assert!(!dir.exists("big.out"));
    assert_eq!(dir.read("fine.out"), "0\n");
}
