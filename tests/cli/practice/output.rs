//! Seeing what a program printed, and trying it on an input of one's own.

use super::wanting_seven;
use crate::support::{Desk, Ran, SUM_PY, files_under, needs};
use std::io::Write;
use std::process::Stdio;

fn pasting(desk: &Desk, arguments: &str, text: &str) -> Ran {
    let mut child = desk
        .command(arguments)
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that refuses its arguments reads nothing.
    let _ = child.stdin.take().unwrap().write_all(text.as_bytes());
    desk.finish(child)
}

#[test]
fn all_of_both_streams_is_shown_on_request() {
    let desk = wanting_seven(&[]);
    desk.script("go", "echo 7; seq 50000 >&2; printf '\\033[2J' >&2");
    desk.judge("p -s go").is("AC").never_says("printed");
    let printed = desk.judge("p -s go --show-output").is("AC").case()["printed"].clone();
    assert_eq!(printed["stdout"], "7\n");
    assert_eq!(printed["stderr"].as_str().unwrap().lines().count(), 50001);
    let table = desk.run("run p -s go --show-output").exits(0);
    table
        .says("AC 1: standard output\n7\nAC 1: standard error\n1\n")
        .says("\n25000\n")
        .never_says("\x1b");
    desk.script("go", "seq 50000")
        .run("run p -s go --show-output")
        .exits(1)
        .says("\n25000\n");
}

#[test]
fn what_is_cut_says_so() {
    let desk = wanting_seven(&[]);
    desk.script("go", "seq 100; seq 100 >&2; exit 3");
    let detail = desk.judge("p -s go").is("RE").case()["detail"].clone();
    for stream in ["output", "stderr"] {
        assert!(
            detail[stream]
                .as_str()
                .unwrap()
                .starts_with("[the start is not shown]\n89\n")
        );
    }
    std::fs::remove_file(desk.path("p/1.out")).unwrap();
    desk.script("go", "seq 50000")
        .judge("p -s go")
        .is("JE")
        .says("bytes left out]");
}

#[test]
fn files_and_dialogues_are_shown_too() {
    let desk = wanting_seven(&[]);
    desk.script("go", "echo aside; echo 7 > o.txt");
    let printed = desk
        .judge("p -s go --output-file o.txt --show-output")
        .is("AC")
        .case()["printed"]
        .clone();
    assert_eq!(
        (&printed["stdout"], &printed["file"]),
        (&"aside\n".into(), &"7\n".into())
    );
    desk.script("go", "seq 40; echo why >&2")
        .script("judge", "cat > /dev/null; exit 1");
    let case = desk
        .judge("p -s go --interactor judge --show-output")
        .is("WA")
        .case();
    assert_eq!(
        case["printed"]["stdout"].as_str().unwrap().lines().count(),
        40
    );
    assert_eq!(case["printed"]["stderr"], "why\n");
    assert!(
        case["detail"]["dialogue"]
            .as_str()
            .unwrap()
            .starts_with("[the start is not shown]")
    );
}

#[test]
fn a_crash_or_a_time_out_shows_what_was_still_buffered() {
    needs!("gcc", "g++", "python3");
    let cpp = "#include <iostream>\nint main() { std::ios::sync_with_stdio(false); std::cout << \"so far\\n\";";
    let c = "#include <stdio.h>\nint main(void) { puts(\"so far\");";
    let desk = wanting_seven(&[]);
    for (name, source, flags, verdict) in [
        ("a.c", format!("{c} *(volatile int *)0 = 1; }}"), "", "RE"),
        (
            "a.c",
            format!("{c} *(volatile int *)0 = 1; }}"),
            "--sanitize",
            "RE",
        ),
        ("a.cpp", format!("{cpp} throw 1; }}"), "", "RE"),
        (
            "a.cpp",
            format!("{cpp} for (volatile int i = 0;; i = 1); }}"),
            "--time-limit 0.1",
            "TLE",
        ),
        (
            "a.py",
            "print('so far')\nwhile True: pass".into(),
            "--time-limit 0.5",
            "TLE",
        ),
    ] {
        desk.write(&format!("p/{name}"), source);
        let ran = desk.judge(&format!("p/{name} {flags}")).is(verdict);
        assert_eq!(ran.case()["detail"]["output"], "so far", "{ran}");
    }
    let ran = pasting(&desk, "run p/a.c --input -", "")
        .exits(1)
        .says("SIGSEGV");
    assert_eq!(ran.stdout, "so far\n");
}

#[test]
fn a_case_without_an_answer_shows_the_output() {
    needs!("python3");
    let desk = Desk::with(&[
        ("main.py", SUM_PY),
        ("1.in", "1 2"),
        ("1.out", "3"),
        ("2.in", "20 22"),
        ("3.in", "x"),
    ]);
    let ran = desk
        .run("run main.py")
        .exits(3)
        .says("JE 2: standard output\n42\n");
    ran.says("there is no expected output")
        .says("The program gets RE")
        .says("ValueError");
    assert_eq!(desk.judge("main.py").is("JE").each("verdict"), "AC JE JE");
}

#[test]
fn one_input_needs_no_case() {
    needs!("python3");
    let desk = Desk::with(&[
        (
            "main.py",
            &format!("import sys\nprint('why', file=sys.stderr)\n{SUM_PY}"),
        ),
        ("mine", "\u{feff}5 6\r\n"),
        ("twelve", "12"),
    ]);
    let before = files_under(&desk.path("")).len();
    for program in ["main.py", "-s main.py", "--cmd 'python3 main.py'"] {
        let ran = pasting(&desk, &format!("run {program} --input - --no-cache"), "1 2").exits(0);
        assert_eq!(
            (&*ran.stdout, ran.stderr.lines().next()),
            ("3\n", Some("why"))
        );
    }
    assert_eq!(files_under(&desk.path("")).len(), before);
    assert_eq!(
        desk.judge("main.py --input mine")
            .is("AC")
            .scores(None)
            .case()["printed"]["stdout"],
        "11\n"
    );
    desk.judge("main.py --input mine --answer twelve").is("WA");
    pasting(&desk, "run main.py --input -", "x")
        .exits(1)
        .says("ValueError")
        .says("RE after");
    desk.run("run main.py --input lost")
        .exits(2)
        .says("--input lost: No such file");
    desk.run("run main.py --input - --answer -")
        .exits(2)
        .says("put one in a file");
    desk.run("run main.py --input /dev/zero")
        .exits(2)
        .says("larger than 256 MiB");
}

#[test]
fn an_input_keeps_the_problem_s_settings() {
    let desk = wanting_seven(&[("p/problem.toml", "[io]\ninput = 'a.txt'")]);
    desk.script("go", "cat a.txt");
    assert_eq!(
        pasting(&desk, "run p -s go --input -", "hello")
            .exits(0)
            .stdout,
        "hello\n"
    );
}

#[test]
fn a_saved_case_is_found_again_beside_the_others() {
    needs!("python3");
    let prob = r#"{"name": "", "tests": [{"input": "1 2", "output": "3"}]}"#;
    for (arguments, files, input, count) in [
        ("main.py", &[][..], "main_big.in", 1),
        (
            "A.py",
            &[("A_1.in", "1 2"), ("A_1.ans", "3"), ("B.py", "")],
            "A_big.in",
            2,
        ),
        (
            "main.py",
            &[("test/sample-1.in", "1 2"), ("test/sample-1.out", "3")],
            "test/sample-big.in",
            2,
        ),
        (
            "main.py",
            &[("in1.txt", "1 2"), ("out1.txt", "3")],
            "in_big.txt",
            2,
        ),
        (
            ". -s main.py",
            &[("in/1.txt", "1 2"), ("out/1.txt", "3")],
            "in/big.txt",
            2,
        ),
        (
            "main.py",
            &[(".cph/.main.py_0a.prob", prob)],
            "main_big.in",
            2,
        ),
        (
            "main.py",
            &[("problem.toml", ""), ("1.in", "1 2"), ("1.out", "3")],
            "big.in",
            2,
        ),
    ] {
        let desk = Desk::with(files);
        desk.write(arguments.rsplit(' ').next().unwrap(), SUM_PY);
        let save = format!("run {arguments} --input - --save big");
        pasting(&desk, &save, "40 2\n").exits(0).says("saved as");
        pasting(&desk, &save, "1 1\n")
            .exits(2)
            .says("choose another name");
        assert_eq!(desk.read(input), "40 2\n");
        assert_eq!(
            desk.judge(arguments)
                .is("AC")
                .each("name")
                .split(' ')
                .count(),
            count
        );
    }
}

#[test]
fn a_given_answer_is_saved_whatever_the_program_does_and_a_crash_s_output_never() {
    needs!("python3");
    let desk = wanting_seven(&[("p/main.py", "print(1); exit(1)"), ("answer", "9\n")]);
    pasting(&desk, "run p/main.py --input - --save 2", "x")
        .exits(1)
        .says("nothing is saved");
    assert!(!desk.has("p/2.in"));
    desk.write("p/main.py", "(");
    pasting(
        &desk,
        "run p/main.py --input - --answer answer --save 2",
        "x",
    )
    .exits(1)
    .says("CE");
    assert_eq!([desk.read("p/2.in"), desk.read("p/2.out")], ["x", "9\n"]);
    pasting(&desk, "run p/main.py --input - --save ../up", "x")
        .exits(2)
        .says("cannot name a case");
}
