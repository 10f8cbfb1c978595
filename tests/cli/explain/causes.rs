//! Failure causes that come from the output, the exit code or the compiler's messages.

use super::{assert_cause, c_program};
use crate::support::{TestDir, files_under, require_tools};

#[test]
fn each_kind_of_wrong_output_gets_its_cause() {
    let dir = TestDir::with_case("", "Sum 4000000000\n2.50\n");
    for (printed, verdict, kind) in [
        (r"Sum  4000000000\n2.50\n", "PE", "white-space"),
        (r"SUM 4000000000\n2.50\n", "WA", "letter-case"),
        (r"Enter n: Sum 4000000000\n2.50\n", "WA", "prompt"),
        (r"Sum 4000000000\n2.5\n", "WA", "number-format"),
        (r"2.50\nSum 4000000000\n", "WA", "order"),
        (r"Sum 4000000000\n", "WA", "stops-early"),
        (r"Sum 4000000000\n2.50\n7\n", "WA", "extra-output"),
        (r"", "WA", "no-output"),
        (r"Sum 4000000000\n2.50\0\n", "WA", "unprintable"),
        (r"Sum -294967296\n2.50\n", "WA", "overflow"),
        (r"Sum: 4000000000\n2.50\n", "WA", "separator"),
        (r"Sum 4000000000\n2.49\n", "WA", "rounding"),
    ] {
        let case = dir
            .judge_command(&format!("printf '{printed}'"), "")
            .assert_verdict(verdict)
            .first_case();
        assert_eq!(case["cause"], kind, "{printed}");
    }
    let wrong = dir
        .judge_command(r"printf 'Sum 5\n2.50\n'", "")
        .assert_verdict("WA")
        .first_case();
    assert!(wrong.get("cause").is_none());
    let misdirected = dir
        .judge_command(r"printf 'Sum 4000000000\n2.50\n' >&2", "")
        .first_case();
    assert_cause(&misdirected, "no-output", "on standard error");
}

#[test]
fn long_outputs_lenient_comparisons_and_written_files_get_causes() {
    let lines: String = (1..=100_000).map(|n| format!("{n}\n")).collect();
    let dir = TestDir::with_case("", lines);
    assert_eq!(
        dir.judge_command("seq 99999", "").first_case()["cause"],
        "stops-early"
    );
    assert_eq!(
        dir.judge_command("seq 100001", "").first_case()["cause"],
        "extra-output"
    );

    let dir = TestDir::with_case("", "Total 2.67\n");
    assert_eq!(
        dir.judge_command("echo n? 2.66", "--compare numbers")
            .first_case()["cause"],
        "rounding"
    );
    assert_eq!(
        dir.judge_command("echo TOTAL 2.67", "--compare contains")
            .first_case()["cause"],
        "letter-case"
    );

    let dir = TestDir::with_files(&[
        (
            "cases/problem.toml",
            "[[case]]\nname = 'w'\nwrites = { 'o.txt' = 'expected/o.txt' }\n",
        ),
        ("cases/expected/o.txt", "yes\n"),
    ]);
    assert_cause(
        &dir.judge_command("echo Yes > o.txt", "").first_case(),
        "letter-case",
        "In o.txt: ",
    );
}

#[test]
fn a_tolerance_is_suggested_if_it_would_pass_and_warned_about_if_it_hides_a_wrong_integer() {
    let dir = TestDir::with_case("", "0.3333333\n");
    dir.judge_command("echo 0.333333", "")
        .assert_verdict("WA")
        .assert_contains("--tolerance 1e-6 accepts");
    dir.judge_command("echo 0.333333", "--tolerance 1e-6")
        .assert_verdict("AC")
        .assert_not_contains("integer");
    dir.judge_command("echo 0.5", "")
        .assert_verdict("WA")
        .assert_not_contains("--tolerance");

    let dir = TestDir::with_case("", "1000000007 0.5\n");
    for mode in ["lines", "numbers", "contains"] {
        let out = dir
            .judge_command(
                "echo 1000000009 0.5",
                &format!("--tolerance 1e-6 --compare {mode}"),
            )
            .assert_verdict("AC");
        assert!(
            out.stderr
                .contains("accepts 1000000009 for the integer 1000000007"),
            "{out}"
        );
    }
    dir.judge_command("echo 1000000007.0 0.5", "--tolerance 1e-6")
        .assert_verdict("AC")
        .assert_not_contains("integer");
}

#[test]
fn void_main_and_windows_only_functions_get_causes() {
    require_tools!("gcc", "g++");
    let dir = TestDir::with_case("1 2\n", "three\n");
    let void_main = "#include <stdio.h>\nvoid main() { printf(\"%s\\n\", \"three\"); }\n";
    dir.write("void.c", void_main).write("void.cpp", void_main);
    assert_cause(
        &dir.judge("-s void.c").assert_verdict("RE").first_case(),
        "void-main",
        "Line 2 of void.c",
    );
    assert_cause(
        &dir.judge("-s void.cpp").assert_verdict("CE").first_result(),
        "void-main",
        "int main(void)",
    );
    for name in ["safe.c", "safe.cpp"] {
        dir.write(name, c_program("int a; scanf_s(\"%d\", &a);"));
        assert_cause(
            &dir.judge(&format!("-s {name}"))
                .assert_verdict("CE")
                .first_result(),
            "unportable",
            "write `scanf`",
        );
    }
    dir.run("run -s safe.c")
        .assert_contains("`scanf_s` exists only on Windows");
    dir.write("other.c", c_program("/* scanf_s */ int a = ;"));
    assert!(
        dir.judge("-s other.c")
            .assert_verdict("CE")
            .first_result()
            .get("cause")
            .is_none()
    );
}

#[test]
fn the_cause_says_when_the_output_is_correct_but_the_program_ends_badly() {
    let dir = TestDir::with_case("", "3\n");
    assert_cause(
        &dir.judge_command("echo 3; exit 1", "")
            .assert_verdict("RE")
            .first_case(),
        "exit-code",
        "The output is right",
    );
    assert!(
        dir.judge_command("echo 4; exit 1", "")
            .assert_verdict("RE")
            .first_case()
            .get("cause")
            .is_none()
    );
    let looping = dir.judge_command("echo 3; while :; do :; done", "--time-limit 100ms");
    assert_eq!(
        looping.assert_verdict("TLE").first_case()["cause"],
        "does-not-end"
    );
}

fn sized_cases() -> TestDir {
    let dir = TestDir::new();
    for (name, size) in [
        ("a", 900),
        ("b", 800),
        ("c", 700),
        ("d", 600),
        ("e", 500),
        ("f", 400),
        ("z", 1),
    ] {
        dir.write(&format!("cases/{name}.in"), "7".repeat(size) + "\n");
        dir.write(&format!("cases/{name}.out"), format!("{}\n", size + 1));
    }
    dir
}

#[test]
fn the_smallest_failure_comes_first_and_a_repeated_cause_is_shown_once() {
    let dir = sized_cases();
    let wrong = dir.run("run --cmd 'wc -c | tr 0-9 1-90'").assert_exit(1);
    let explained = wrong
        .stdout
        .lines()
        .filter_map(|line| line.strip_prefix("WA ")?.get(..1));
    assert_eq!(String::from_iter(explained), "zfedc", "{wrong}");

    let command = "run --cmd 'printf \"n? \"; wc -c'";
    let out = dir
        .run(&format!("{command} --report page.html --report page.md"))
        .assert_contains("WA z:");
    for text in [out.stdout, dir.read("page.html"), dir.read("page.md")] {
        assert_eq!(
            text.matches("right except for the prompt").count(),
            1,
            "{text}"
        );
        assert!(text.contains("failure on f, e, d, c, b and a"), "{text}");
    }
    assert_eq!(
        dir.run(&format!("{command} -v"))
            .stdout
            .matches("right except")
            .count(),
        7
    );
    assert_eq!(
        dir.judge_command("echo 5", "").case_values("cause"),
        ["same-output"; 7].join(" ")
    );
}

#[test]
fn students_see_no_cause_for_a_hidden_case() {
    require_tools!("gcc");
    let dir = TestDir::with_files(&[
        (
            "cases/problem.toml",
            "[[case]]\nname = 'open'\nstdin = '1'\nstdout = '1'\n[[case]]\nname = 'secret'\nstdin = '4077'\nstdout = '4077'\nhidden = true\n",
        ),
        (
            "class/ann.c",
            &c_program("int n; scanf(\"%d\", &n); printf(n > 9 ? \"Big: %d\" : \"%d\", n);"),
        ),
        (
            "class/bob.c",
            &c_program("int n, a[3] = {0, 1}; scanf(\"%d\", &n);\nprintf(\"%d\", a[n]);"),
        ),
    ]);
    let results = dir
        .run("grade --submissions class --format json --feedback pages")
        .assert_exit(0)
        .results();
    assert_cause(&results[0]["cases"][1], "prompt", "Big: ");
    assert_cause(&results[1]["cases"][1], "memory-error", "index 4077");
    let mut shown = Vec::from_iter(
        files_under(&dir.path("pages"))
            .into_iter()
            .map(|(_, page)| String::from_utf8(page).unwrap()),
    );
    shown.extend(["ann", "bob"].map(|name| {
        dir.run(&format!("run -s class/{name}.c --format gradescope"))
            .stdout
    }));
    assert!(shown.len() >= 4);
    for text in shown {
        for secret in ["4077", "right except", "uses index", "here on"] {
            assert!(!text.contains(secret), "{secret}\n{text}");
        }
    }
}

#[test]
fn a_sentence_about_the_output_claims_no_more_than_is_true() {
    for (answer, output, words) in [
        ("[1, 2, 3]", "[1]", "right except for the missing `, 2, 3`"),
        ("1, 2", "1 and 2", "and for the missing `,`"),
        (
            "[(1, 9), (2, 8)]",
            "[(2, 8), (1, 9)]",
            "`(1, 9)` should come before `(2, 8)`",
        ),
        ("3", "\n", "The output has only white space"),
        ("2.50", "2", "a conversion or a print format can lose it"),
        (
            "6",
            "Give a number\n1\n6",
            "the extra output `Give a number",
        ),
        ("yes", "no\nno\nyes", r"the extra output `no\nno`"),
        (
            "a\n b",
            "\na\nb",
            "the first of 2 differences in white space",
        ),
        ("3", "Largest: 3", "the prompt or other text `Largest: `"),
    ] {
        let case = TestDir::with_case(output, answer)
            .judge_command("cat", "")
            .first_case();
        assert!(
            case["cause_text"].as_str().unwrap().contains(words),
            "{case:#}"
        );
    }
    let other_picture = TestDir::with_case("* *\n**\n", "***\n*\n").judge_command("cat", "");
    assert!(
        other_picture.first_case().get("cause").is_none(),
        "{other_picture}"
    );
}
