//! Comparisons that forgive wording.

use crate::support::Desk;

#[test]
fn flags_and_keys_forgive_the_same_wording_and_no_wrong_value() {
    let desk = Desk::with_case("", "\u{feff}Été: 3\r\n");
    for (flags, keys, right, wrong) in [
        (
            "--compare numbers",
            "mode = 'numbers'",
            "n? It is 3.0!",
            "It is 13",
        ),
        (
            "--compare contains",
            "mode = 'contains'",
            "n?Été: 3.",
            "Été: 31",
        ),
        ("--ignore-case", "ignore_case = true", "ÉTÉ: 3", "ete: 3"),
        (
            "--extract ': (\\d+)$'",
            "extract = ': (\\d+)$'",
            "2 words: 3",
            "Été: 13",
        ),
        (
            "--extract 'été: (\\S+)' --ignore-case --tolerance 0.01",
            "extract = 'été: (\\S+)'\nignore_case = true\ntolerance = 0.01",
            "ÉTÉ: 3.001 s",
            "Été: 3.1",
        ),
    ] {
        for (flags, keys) in [(flags, ""), ("", keys)] {
            desk.write("cases/problem.toml", format!("[compare]\n{keys}"));
            desk.judge_command(&format!("echo '{right}'"), flags)
                .is("AC");
            let failed = desk
                .judge_command(&format!("echo '{wrong}'"), flags)
                .is("WA");
            let rerun = failed.case()["detail"]["rerun"]
                .as_str()
                .unwrap()
                .replace(wrong, right);
            desk.execute(desk.program("sh", "-c").arg(rerun)).exits(0);
        }
    }
}

#[test]
fn a_failure_shows_what_was_looked_for_and_what_was_found() {
    let desk = Desk::with_case("", "Median: 5\n");
    let ran = desk.run("run --cmd 'echo So, Median: 15' --extract 'Median: (\\d+)'");
    ran.says("value 1: expected `5`, got `15`")
        .says("Looked for:\n    5\n    by the pattern Median: (\\d+)\n  Found:\n    15\n  Output:\n    So, Median: 15");
}

#[test]
fn an_answer_in_which_nothing_counts_is_the_problem_s_fault_even_for_an_equal_output() {
    let desk = Desk::with_case("", "none\n");
    for keys in [
        "[compare]\nextract = '(\\d+)'",
        "[compare]\nmode = 'numbers'",
        "[[case]]\nname = '1'\nmatches = 'all'",
    ] {
        desk.write("cases/problem.toml", keys);
        assert_eq!(
            desk.judge_command("echo none", "").is("JE").case()["fault"],
            "problem"
        );
    }
    desk.write(
        "cases/problem.toml",
        "[compare]\nmode = 'numbers'\n[[case]]\nname = '1'\ncompare = { mode = 'contains' }",
    );
    desk.judge_command("echo there is none", "").is("AC");
}

#[test]
fn a_pattern_that_would_backtrack_for_ever_ends() {
    let desk = Desk::with_case("", "ab\n");
    desk.judge_command(
        "head -c 100000 /dev/zero | tr '\\0' a",
        "--extract '^(a+)+b$'",
    )
    .is("WA");
}
