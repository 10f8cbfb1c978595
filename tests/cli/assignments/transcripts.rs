//! `[io] echo`: answers that also show what was typed.

use crate::support::TestDir;

const PROGRAM: &str =
    "printf 'Name: '; read n; printf 'a: '; read a; printf 'a: '; read b; echo Sum $((a + b))";

fn problem(answer: &str) -> TestDir {
    let dir = TestDir::with_case("\r\n3\r\n3\r\n\r\n", answer);
    dir.write("cases/problem.toml", "[io]\necho = true\n");
    dir
}

#[test]
fn an_output_is_compared_with_the_transcript_without_its_typed_lines() {
    let dir = problem("\u{feff}Name:\r\na: 3\r\na: 3\r\nSum 6\r\n\r\n");
    dir.judge_command(PROGRAM, "").assert_verdict("AC");
    dir.judge_command(&PROGRAM.replace('+', "*"), "")
        .assert_verdict("WA")
        .assert_contains("without the typed lines, line 1, column 17: expected `6`, got `9`");
    dir.judge_command("printf 'Name:\\na: 3\\na: 3\\nSum 6\\n'", "")
        .assert_verdict("WA")
        .assert_contains("It prints the lines that it reads");
    dir.judge_command(&PROGRAM.to_lowercase(), "--ignore-case")
        .assert_verdict("AC");
    dir.judge_command("echo 6.0", "--compare numbers")
        .assert_verdict("AC");
    dir.run("run --cmd true --compare contains")
        .assert_exit(2)
        .assert_contains("cannot be used with the mode `contains`");
}

#[test]
fn bless_keeps_a_transcript_that_fits_and_writes_one_that_does() {
    let transcript = "Name: \na: 3\na: 3\nSum 6\n";
    let dir = problem(transcript);
    dir.write_script("reference", PROGRAM);
    dir.run("bless --reference reference --force")
        .assert_exit(0);
    assert_eq!(dir.read("cases/1.out"), transcript);
    dir.write("cases/1.out", "Name: a: a: Sum 6\n");
    dir.judge("--reference reference")
        .assert_verdict("JE")
        .assert_contains("does not show line 2 of the input, `3`");
    dir.run("bless --reference reference --force")
        .assert_exit(0);
    assert_eq!(dir.read("cases/1.out"), "\n3\n3\n\nName: a: a: Sum 6\n");
    dir.write_script("unended", "printf 'no line end'");
    dir.write("exact/1.in", "1\n").write(
        "exact/problem.toml",
        "compare.mode = 'exact'\nio.echo = true",
    );
    dir.run("bless exact --reference unended").assert_exit(0);
    dir.judge("exact --reference unended").assert_verdict("AC");
    dir.run("export --reference reference --for students --to handout")
        .assert_exit(0);
    dir.judge_command(PROGRAM, "handout").assert_verdict("AC");
}
