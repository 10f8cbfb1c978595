//! The mode `unordered`.

use crate::support::TestDir;

#[test]
fn the_same_lines_pass_in_any_order_and_a_failure_names_a_line() {
    let dir = TestDir::with_case("", "\u{feff}a 1\r\nb 2\r\nb 2\r\n\r\n");
    let judge = |lines: &str, flags: &str| {
        dir.judge_command(
            &format!("printf '{lines}'"),
            &format!("--compare unordered {flags}"),
        )
    };
    judge("b 2 \\na 1\\nb 2", "").assert_verdict("AC");
    judge("B 2\\nA 1\\nb 2", "--ignore-case").assert_verdict("AC");
    judge("2, 2 and 1", "--extract '\\d'").assert_verdict("AC");
    let case = judge("b 2\\na 1\\n", "").assert_verdict("WA").first_case();
    assert_eq!(case["cause"], "missing-output");
    assert_eq!(
        case["message"],
        "line 3 of the answer, `b 2`, is missing (expected 2 times, got 1)"
    );
    judge("b 2\\n1 a\\nb 2\\n", "")
        .assert_verdict("WA")
        .assert_contains("line 2 of the output, `1 a`, is extra");
    judge("", "--tolerance 1e-6")
        .assert_exit(2)
        .assert_contains("takes no tolerance");
}

#[test]
fn one_case_can_be_unordered() {
    let manifest = "[[case]]\nname = 'free'\nstdout = \"a\\nb\"\ncompare = { mode = 'unordered' }\n\
        [[case]]\nname = 'fixed'\nstdout = \"a\\nb\"\n";
    let dir = TestDir::with_files(&[("cases/problem.toml", manifest)]);
    assert_eq!(
        dir.judge_command("echo b; echo a", "")
            .case_values("verdict"),
        "AC WA"
    );
}
