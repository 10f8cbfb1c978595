//! Comparison modes that ignore the words around the values in an output.

use crate::support::TestDir;

#[test]
fn lenient_flags_and_keys_accept_other_wording_but_no_wrong_value() {
    let dir = TestDir::with_case("", "\u{feff}Été: 3\r\n");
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
            dir.write("cases/problem.toml", format!("[compare]\n{keys}"));
            dir.judge_command(&format!("echo '{right}'"), flags)
                .assert_verdict("AC");
            let failed = dir
                .judge_command(&format!("echo '{wrong}'"), flags)
                .assert_verdict("WA");
            let rerun = failed.first_case()["detail"]["rerun"]
                .as_str()
                .unwrap()
                .replace(wrong, right);
            dir.run_command(dir.command_for("sh", "-c").arg(rerun))
                .assert_exit(0);
        }
    }
}

#[test]
fn a_failure_shows_what_was_looked_for_and_what_was_found() {
    let dir = TestDir::with_case("", "Median: 5\n");
    let out = dir.run("run --cmd 'echo So, Median: 15' --extract 'Median: (\\d+)'");
    out.assert_contains("value 1: expected `5`, got `15`")
        .assert_contains("Looked for:\n    5\n    by the pattern Median: (\\d+)\n  Found:\n    15\n  Output:\n    So, Median: 15");
}

#[test]
fn an_answer_with_nothing_to_compare_is_je_even_for_an_equal_output() {
    let dir = TestDir::with_case("", "none\n");
    for keys in [
        "[compare]\nextract = '(\\d+)'",
        "[compare]\nmode = 'numbers'",
        "[[case]]\nname = '1'\nmatches = 'all'",
    ] {
        dir.write("cases/problem.toml", keys);
        assert_eq!(
            dir.judge_command("echo none", "")
                .assert_verdict("JE")
                .first_case()["fault"],
            "problem"
        );
    }
    dir.write(
        "cases/problem.toml",
        "[compare]\nmode = 'numbers'\n[[case]]\nname = '1'\ncompare = { mode = 'contains' }",
    );
    dir.judge_command("echo there is none", "")
        .assert_verdict("AC");
}

#[test]
fn a_pattern_with_catastrophic_backtracking_still_finishes() {
    let dir = TestDir::with_case("", "ab\n");
    dir.judge_command(
        "head -c 100000 /dev/zero | tr '\\0' a",
        "--extract '^(a+)+b$'",
    )
    .assert_verdict("WA");
}
