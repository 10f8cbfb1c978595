//! Finding problems and cases.

use crate::support::Desk;

fn with_files(names: &str) -> Desk {
    Desk::with(
        &names
            .split_whitespace()
            .map(|name| (name, "1\n"))
            .collect::<Vec<_>>(),
    )
}

#[test]
fn every_layout_is_found_in_any_letter_case() {
    let desk = with_files(
        "a.in a.out deep/er/b.IN deep/er/B.Ans c/input.txt c/expected.txt d/Input.txt d/OUTPUT.TXT \
         sample_input.txt sample_output.txt input3.txt output3.txt input/input4.txt output/output4.txt \
         .git/x.in submissions/x.in target/x.in node_modules/x.in __MACOSX/x.in ._a.in Makefile.in MANIFEST.in",
    );
    let ran = desk
        .judge_command("cat", "")
        .is("AC")
        .never_says("warning:");
    assert_eq!(
        ran.each("name"),
        "a c d deep/er/b input/input4 input3 sample_input"
    );
}

#[test]
fn the_default_path_is_cases_then_test_then_here() {
    let desk = with_files(
        "here.in here.out test/tested.in test/tested.out cases/first.in cases/first.out",
    );
    for (expected, folder) in [("first", "cases"), ("tested", "test")] {
        assert_eq!(desk.judge_command("cat", "").each("name"), expected);
        std::fs::remove_dir_all(desk.path(folder)).unwrap();
    }
    assert_eq!(desk.judge_command("cat", "").each("name"), "here");
}

#[test]
fn a_path_may_be_part_of_a_problem_and_keeps_its_settings() {
    let desk = with_files("p/small/1.in p/small/1.out p/large/2/input.txt p/large/2/expected.txt");
    desk.write("p/problem.toml", "[compare]\ntolerance = 0.5");
    for (path, names) in [
        ("p/small", "small/1"),
        ("p/large/2/input.txt", "large/2"),
        ("p/small p/large", "large/2 small/1"),
    ] {
        let ran = desk.judge_command("echo 1.2", path).is("AC");
        assert_eq!(
            (ran.each("name"), &ran.result()["problem"]),
            (names.into(), &"p".into())
        );
    }
    desk.execute(
        desk.command("run --format json --cmd 'echo 1.2'")
            .current_dir(desk.path("p/small")),
    )
    .is("AC")
    .says("small/1");
}

#[test]
fn one_input_file_needs_no_problem_and_ignores_its_neighbours() {
    let desk = with_files(
        "1.in 1.out 2.in 2.out 2.ans c/input.txt c/expected.txt input/input3.txt output/output3.txt",
    );
    for (path, name) in [
        ("1.in", "1"),
        ("c/input.txt", "c"),
        ("input/input3.txt", "input/input3"),
    ] {
        assert_eq!(desk.judge_command("cat", path).is("AC").each("name"), name);
    }
}

#[test]
fn doubt_is_an_error_that_names_both_files() {
    with_files("1.in 1.out 1.ans")
        .judge_command("cat", "")
        .exits(2)
        .says("1.out")
        .says("1.ans");
    with_files("a.in a.out a/input.txt a/expected.txt")
        .judge_command("cat", "")
        .exits(2)
        .says("a.in")
        .says("a/input.txt");
}

#[test]
fn an_answer_without_an_input_gets_a_warning() {
    with_files("1.in 1.out 2.out a.out")
        .judge_command("cat", "")
        .is("AC")
        .says("2.out")
        .never_says("a.out");
}

#[test]
fn the_manifest_narrows_the_search() {
    let desk = with_files("data/1.in data/1.out old/2.in old/3.out");
    desk.write("problem.toml", "cases = ['data/**']");
    assert_eq!(
        desk.judge_command("cat", "")
            .is("AC")
            .never_says("warning:")
            .each("name"),
        "data/1"
    );
}

#[test]
fn decomposed_hangul_names_match_composed_ones() {
    let desk = with_files("\u{1100}\u{1161}.in 가.out 나.in 나.out");
    assert_eq!(
        desk.judge_command("cat", "--case 가").is("AC").each("name"),
        "가"
    );
}

#[test]
fn a_solution_for_several_problems_lists_them() {
    let desk = with_files("cases/a/1.in cases/a/1.out cases/b/1.in cases/b/1.out main.py");
    desk.write("cases/a/problem.toml", "")
        .write("cases/b/problem.toml", "");
    desk.run("run --solution main.py")
        .exits(2)
        .says("cases/a")
        .says("cases/b");
}
