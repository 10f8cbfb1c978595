//! Writing expected outputs.

use crate::support::Desk;

fn with_reference(body: &str, files: &[(&str, &str)]) -> Desk {
    let desk = Desk::with(files);
    desk.script("solve", body)
        .write("problem.toml", "reference = 'solve'");
    desk
}

#[test]
fn missing_answers_follow_their_neighbours() {
    let files = [
        ("1.in", "1"),
        ("1.ans", "1"),
        ("2.in", "2"),
        ("a/input.txt", "a"),
        ("input/input3.txt", "3"),
    ];
    let desk = with_reference("cat", &files);
    desk.run("bless --check").exits(1).says("3 missing");
    assert!(!desk.has("2.ans"));
    desk.run("bless").exits(0);
    assert_eq!(
        ["2.ans", "a/expected.txt", "output/output3.txt"].map(|file| desk.read(file)),
        ["2\n", "a\n", "3\n"]
    );
    desk.run("bless --check").exits(0);
}

#[test]
fn a_differing_answer_is_shown_and_kept_unless_forced() {
    let desk = with_reference("cat", &[("1.in", "new"), ("1.out", "old\n")]);
    desk.run("bless")
        .exits(1)
        .says("- 1 | old")
        .says("+ 1 | new")
        .says("--force");
    assert_eq!(desk.read("1.out"), "old\n");
    desk.run("bless --force").exits(0);
    assert_eq!(desk.read("1.out"), "new\n");
}

#[test]
fn an_overwritten_answer_keeps_the_start_that_it_shared() {
    let text = |last: &str| format!("{}{last}\n", "0123456789\n".repeat(50_000));
    let desk = with_reference("cat", &[("1.in", &text("new")), ("1.out", &text("old"))]);
    desk.run("bless --force").exits(0);
    assert!(desk.read("1.out") == text("new"));
}

#[test]
fn an_answer_that_the_comparison_accepts_is_left_alone() {
    let desk = with_reference("cat", &[("1.in", "1"), ("1.out", "1 \r\n")]);
    desk.run("bless --force").exits(0).says("1 unchanged");
    assert_eq!(desk.read("1.out"), "1 \r\n");
}

#[test]
fn force_replaces_an_answer_that_the_checker_finds_fault_with() {
    let desk = with_reference("cat", &[("1.in", "new"), ("1.out", "stale")]);
    desk.script("check", "cmp -s $1 $3 || exit 3")
        .run("bless --force --checker check")
        .exits(0);
    assert_eq!(desk.read("1.out"), "new\n");
    desk.script("check", "exit 3")
        .run("bless --force --checker check")
        .exits(3);
}

#[test]
fn nothing_is_written_from_a_reference_that_fails() {
    let desk = with_reference(
        "echo 5; exit 1",
        &[("1.in", ""), ("2.in", ""), ("2.out", "old")],
    );
    desk.run("bless --force").exits(3).says("exit code 1");
    assert!(!desk.has("1.out"));
    assert_eq!(desk.read("2.out"), "old");
}

#[test]
fn nothing_is_written_for_an_invalid_input() {
    let board = ".".repeat(11) + "\n";
    let desk = Desk::with(&[
        ("big.in", &format!("11\n{}", board.repeat(22))),
        ("fine.in", "1\r\n.\r\nx"),
    ]);
    desk.run("bless --reference boj-4396")
        .exits(1)
        .says("big.in")
        .says("line 1");
    assert!(!desk.has("big.out"));
    assert_eq!(desk.read("fine.out"), "0\n");
}
