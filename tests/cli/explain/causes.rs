//! Causes that the output, the exit code or the compiler's words establish.

use super::{assert_cause, c_program};
use crate::support::{Desk, files_under, needs};

#[test]
fn each_kind_of_wrong_output_has_its_name() {
    let desk = Desk::with_case("", "Sum 4000000000\n2.50\n");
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
        let case = desk
            .judge_command(&format!("printf '{printed}'"), "")
            .is(verdict)
            .case();
        assert_eq!(case["cause"], kind, "{printed}");
    }
    let wrong = desk
        .judge_command(r"printf 'Sum 5\n2.50\n'", "")
        .is("WA")
        .case();
    assert!(wrong.get("cause").is_none());
    let misdirected = desk
        .judge_command(r"printf 'Sum 4000000000\n2.50\n' >&2", "")
        .case();
    assert_cause(&misdirected, "no-output", "on standard error");
}

#[test]
fn long_outputs_forgiving_comparisons_and_written_files_have_causes_too() {
    let lines: String = (1..=100_000).map(|n| format!("{n}\n")).collect();
    let desk = Desk::with_case("", lines);
    assert_eq!(
        desk.judge_command("seq 99999", "").case()["cause"],
        "stops-early"
    );
    assert_eq!(
        desk.judge_command("seq 100001", "").case()["cause"],
        "extra-output"
    );

    let desk = Desk::with_case("", "Total 2.67\n");
    assert_eq!(
        desk.judge_command("echo n? 2.66", "--compare numbers")
            .case()["cause"],
        "rounding"
    );
    assert_eq!(
        desk.judge_command("echo TOTAL 2.67", "--compare contains")
            .case()["cause"],
        "letter-case"
    );

    let desk = Desk::with(&[
        (
            "cases/problem.toml",
            "[[case]]\nname = 'w'\nwrites = { 'o.txt' = 'expected/o.txt' }\n",
        ),
        ("cases/expected/o.txt", "yes\n"),
    ]);
    assert_cause(
        &desk.judge_command("echo Yes > o.txt", "").case(),
        "letter-case",
        "In o.txt: ",
    );
}

#[test]
fn a_tolerance_is_suggested_where_it_passes_and_doubted_where_it_hides_a_wrong_integer() {
    let desk = Desk::with_case("", "0.3333333\n");
    desk.judge_command("echo 0.333333", "")
        .is("WA")
        .says("--tolerance 1e-6 accepts");
    desk.judge_command("echo 0.333333", "--tolerance 1e-6")
        .is("AC")
        .never_says("integer");
    desk.judge_command("echo 0.5", "")
        .is("WA")
        .never_says("--tolerance");

    let desk = Desk::with_case("", "1000000007 0.5\n");
    for mode in ["lines", "numbers", "contains"] {
        let ran = desk
            .judge_command(
                "echo 1000000009 0.5",
                &format!("--tolerance 1e-6 --compare {mode}"),
            )
            .is("AC");
        assert!(
            ran.stderr
                .contains("accepts 1000000009 for the integer 1000000007"),
            "{ran}"
        );
    }
    desk.judge_command("echo 1000000007.0 0.5", "--tolerance 1e-6")
        .is("AC")
        .never_says("integer");
}

#[test]
fn habits_from_other_compilers_are_named() {
    needs!("gcc", "g++");
    let desk = Desk::with_case("1 2\n", "three\n");
    let void_main = "#include <stdio.h>\nvoid main() { printf(\"%s\\n\", \"three\"); }\n";
    desk.write("void.c", void_main).write("void.cpp", void_main);
    assert_cause(
        &desk.judge("-s void.c").is("RE").case(),
        "void-main",
        "Line 2 of void.c",
    );
    assert_cause(
        &desk.judge("-s void.cpp").is("CE").result(),
        "void-main",
        "int main(void)",
    );
    for name in ["safe.c", "safe.cpp"] {
        desk.write(name, c_program("int a; scanf_s(\"%d\", &a);"));
        assert_cause(
            &desk.judge(&format!("-s {name}")).is("CE").result(),
            "unportable",
            "write `scanf`",
        );
    }
    desk.run("run -s safe.c")
        .says("`scanf_s` exists only on Windows");
    desk.write("other.c", c_program("/* scanf_s */ int a = ;"));
    assert!(
        desk.judge("-s other.c")
            .is("CE")
            .result()
            .get("cause")
            .is_none()
    );
}

#[test]
fn a_right_output_is_credited_when_the_program_ends_badly() {
    let desk = Desk::with_case("", "3\n");
    assert_cause(
        &desk.judge_command("echo 3; exit 1", "").is("RE").case(),
        "exit-code",
        "The output is right",
    );
    assert!(
        desk.judge_command("echo 4; exit 1", "")
            .is("RE")
            .case()
            .get("cause")
            .is_none()
    );
    let looping = desk.judge_command("echo 3; while :; do :; done", "--time-limit 100ms");
    assert_eq!(looping.is("TLE").case()["cause"], "does-not-end");
}

fn sized_cases() -> Desk {
    let desk = Desk::new();
    for (name, size) in [
        ("a", 900),
        ("b", 800),
        ("c", 700),
        ("d", 600),
        ("e", 500),
        ("f", 400),
        ("z", 1),
    ] {
        desk.write(&format!("cases/{name}.in"), "7".repeat(size) + "\n");
        desk.write(&format!("cases/{name}.out"), format!("{}\n", size + 1));
    }
    desk
}

#[test]
fn the_smallest_failure_comes_first_and_a_cause_is_said_once() {
    let desk = sized_cases();
    let wrong = desk.run("run --cmd 'wc -c | tr 0-9 1-90'").exits(1);
    let explained = wrong
        .stdout
        .lines()
        .filter_map(|line| line.strip_prefix("WA ")?.get(..1));
    assert_eq!(String::from_iter(explained), "zfedc", "{wrong}");

    let command = "run --cmd 'printf \"n? \"; wc -c'";
    let ran = desk
        .run(&format!("{command} --report page.html --report page.md"))
        .says("WA z:");
    for text in [ran.stdout, desk.read("page.html"), desk.read("page.md")] {
        assert_eq!(
            text.matches("right except for the prompt").count(),
            1,
            "{text}"
        );
        assert!(text.contains("failure on f, e, d, c, b and a"), "{text}");
    }
    assert_eq!(
        desk.run(&format!("{command} -v"))
            .stdout
            .matches("right except")
            .count(),
        7
    );
    assert_eq!(
        desk.judge_command("echo 5", "").each("cause"),
        ["same-output"; 7].join(" ")
    );
}

#[test]
fn students_learn_no_cause_and_no_finding_from_a_hidden_case() {
    needs!("gcc");
    let desk = Desk::with(&[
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
    let results = desk
        .run("grade --submissions class --format json --feedback pages")
        .exits(0)
        .results();
    assert_cause(&results[0]["cases"][1], "prompt", "Big: ");
    assert_cause(&results[1]["cases"][1], "memory-error", "index 4077");
    let mut shown = Vec::from_iter(
        files_under(&desk.path("pages"))
            .into_iter()
            .map(|(_, page)| String::from_utf8(page).unwrap()),
    );
    shown.extend(["ann", "bob"].map(|name| {
        desk.run(&format!("run -s class/{name}.c --format gradescope"))
            .stdout
    }));
    assert!(shown.len() >= 4);
    for text in shown {
        for secret in ["4077", "right except", "uses index", "here on"] {
            assert!(!text.contains(secret), "{secret}\n{text}");
        }
    }
}
