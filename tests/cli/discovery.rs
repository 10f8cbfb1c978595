//! Finding problems and cases.

use crate::support::TestDir;

fn with_files(names: &str) -> TestDir {
    TestDir::with_files(
        &names
            .split_whitespace()
            .map(|name| (name, "1\n"))
            .collect::<Vec<_>>(),
    )
}

#[test]
fn every_layout_is_found_in_any_letter_case() {
    let dir = with_files(
        "a.in a.out deep/er/b.IN deep/er/B.Ans c/input.txt c/expected.txt d/Input.txt d/OUTPUT.TXT \
         sample_input.txt sample_output.txt input3.txt output3.txt input/input4.txt output/output4.txt \
         .git/x.in submissions/x.in target/x.in node_modules/x.in __MACOSX/x.in ._a.in Makefile.in MANIFEST.in",
    );
    let out = dir
        .judge_command("cat", "")
        .assert_verdict("AC")
        .assert_not_contains("warning:");
    assert_eq!(
        out.case_values("name"),
        "a c d deep/er/b input/input4 input3 sample_input"
    );
}

#[test]
fn the_default_path_is_cases_then_test_then_here() {
    let dir = with_files(
        "here.in here.out test/tested.in test/tested.out cases/first.in cases/first.out",
    );
    for (expected, folder) in [("first", "cases"), ("tested", "test")] {
        assert_eq!(dir.judge_command("cat", "").case_values("name"), expected);
        std::fs::remove_dir_all(dir.path(folder)).unwrap();
    }
    assert_eq!(dir.judge_command("cat", "").case_values("name"), "here");
}

#[test]
fn a_path_inside_a_problem_selects_its_cases_and_keeps_the_problems_settings() {
    let dir = with_files("p/small/1.in p/small/1.out p/large/2/input.txt p/large/2/expected.txt");
    dir.write("p/problem.toml", "[compare]\ntolerance = 0.5");
    for (path, names) in [
        ("p/small", "small/1"),
        ("p/large/2/input.txt", "large/2"),
        ("p/small p/large", "large/2 small/1"),
    ] {
        let out = dir.judge_command("echo 1.2", path).assert_verdict("AC");
        assert_eq!(
            (out.case_values("name"), &out.first_result()["problem"]),
            (names.into(), &"p".into())
        );
    }
    dir.run_command(
        dir.command("run --format json --cmd 'echo 1.2'")
            .current_dir(dir.path("p/small")),
    )
    .assert_verdict("AC")
    .assert_contains("small/1");
}

#[test]
fn a_single_input_file_is_judged_without_the_other_cases() {
    let dir = with_files(
        "1.in 1.out 2.in 2.out 2.ans c/input.txt c/expected.txt input/input3.txt output/output3.txt",
    );
    for (path, name) in [
        ("1.in", "1"),
        ("c/input.txt", "c"),
        ("input/input3.txt", "input/input3"),
    ] {
        assert_eq!(
            dir.judge_command("cat", path)
                .assert_verdict("AC")
                .case_values("name"),
            name
        );
    }
}

#[test]
fn an_ambiguous_case_is_an_error_that_names_both_files() {
    with_files("1.in 1.out 1.ans")
        .judge_command("cat", "")
        .assert_exit(2)
        .assert_contains("1.out")
        .assert_contains("1.ans");
    with_files("a.in a.out a/input.txt a/expected.txt")
        .judge_command("cat", "")
        .assert_exit(2)
        .assert_contains("a.in")
        .assert_contains("a/input.txt");
}

#[test]
fn an_answer_without_an_input_gets_a_warning() {
    with_files("1.in 1.out 2.out a.out")
        .judge_command("cat", "")
        .assert_verdict("AC")
        .assert_contains("2.out")
        .assert_not_contains("a.out");
}

#[test]
fn the_cases_key_limits_which_files_are_cases() {
    let dir = with_files("data/1.in data/1.out old/2.in old/3.out");
    dir.write("problem.toml", "cases = ['data/**']");
    assert_eq!(
        dir.judge_command("cat", "")
            .assert_verdict("AC")
            .assert_not_contains("warning:")
            .case_values("name"),
        "data/1"
    );
}

#[test]
fn decomposed_hangul_names_match_composed_ones() {
    let dir = with_files("\u{1100}\u{1161}.in 가.out 나.in 나.out");
    assert_eq!(
        dir.judge_command("cat", "--case 가")
            .assert_verdict("AC")
            .case_values("name"),
        "가"
    );
}

#[test]
fn one_solution_for_several_problems_is_an_error_that_lists_them() {
    let dir = with_files("cases/a/1.in cases/a/1.out cases/b/1.in cases/b/1.out main.py");
    dir.write("cases/a/problem.toml", "")
        .write("cases/b/problem.toml", "");
    dir.run("run --solution main.py")
        .assert_exit(2)
        .assert_contains("cases/a")
        .assert_contains("cases/b");
}
