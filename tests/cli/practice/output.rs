//! `--show-output`, and `--input`, which runs a program on the user's own input.

use super::problem_expecting_seven;
use crate::support::{RunOutput, SUM_PY, TestDir, files_under, require_tools};
use std::io::Write;
use std::process::Stdio;

fn run_with_stdin(dir: &TestDir, arguments: &str, text: &str) -> RunOutput {
    let mut child = dir
        .command(arguments)
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    // The write may fail, because a command that rejects its arguments does not read stdin.
    let _ = child.stdin.take().unwrap().write_all(text.as_bytes());
    dir.wait_for(child)
}

#[test]
fn show_output_prints_all_of_stdout_and_stderr() {
    let dir = problem_expecting_seven(&[]);
    dir.write_script("go", "echo 7; seq 50000 >&2; printf '\\033[2J' >&2");
    dir.judge("p -s go")
        .assert_verdict("AC")
        .assert_not_contains("printed");
    let printed = dir
        .judge("p -s go --show-output")
        .assert_verdict("AC")
        .first_case()["printed"]
        .clone();
    assert_eq!(printed["stdout"], "7\n");
    assert_eq!(printed["stderr"].as_str().unwrap().lines().count(), 50001);
    let table = dir.run("run p -s go --show-output").assert_exit(0);
    table
        .assert_contains("AC 1: standard output\n7\nAC 1: standard error\n1\n")
        .assert_contains("\n25000\n")
        .assert_not_contains("\x1b");
    dir.write_script("go", "seq 50000")
        .run("run p -s go --show-output")
        .assert_exit(1)
        .assert_contains("\n25000\n");
}

#[test]
fn truncated_output_is_marked() {
    let dir = problem_expecting_seven(&[]);
    dir.write_script("go", "seq 100; seq 100 >&2; exit 3");
    let detail = dir.judge("p -s go").assert_verdict("RE").first_case()["detail"].clone();
    for stream in ["output", "stderr"] {
        assert!(
            detail[stream]
                .as_str()
                .unwrap()
                .starts_with("[the start is not shown]\n89\n")
        );
    }
    std::fs::remove_file(dir.path("p/1.out")).unwrap();
    dir.write_script("go", "seq 50000")
        .judge("p -s go")
        .assert_verdict("JE")
        .assert_contains("bytes left out]");
}

#[test]
fn show_output_includes_output_files_and_interactive_output() {
    let dir = problem_expecting_seven(&[]);
    dir.write_script("go", "echo aside; echo 7 > o.txt");
    let printed = dir
        .judge("p -s go --output-file o.txt --show-output")
        .assert_verdict("AC")
        .first_case()["printed"]
        .clone();
    assert_eq!(
        (&printed["stdout"], &printed["file"]),
        (&"aside\n".into(), &"7\n".into())
    );
    dir.write_script("go", "seq 40; echo why >&2")
        .write_script("judge", "cat > /dev/null; exit 1");
    let case = dir
        .judge("p -s go --interactor judge --show-output")
        .assert_verdict("WA")
        .first_case();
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
    require_tools!("gcc", "g++", "python3");
    let cpp = "#include <iostream>\nint main() { std::ios::sync_with_stdio(false); std::cout << \"so far\\n\";";
    let c = "#include <stdio.h>\nint main(void) { puts(\"so far\");";
    let dir = problem_expecting_seven(&[]);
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
        dir.write(&format!("p/{name}"), source);
        let out = dir
            .judge(&format!("p/{name} {flags}"))
            .assert_verdict(verdict);
        assert_eq!(out.first_case()["detail"]["output"], "so far", "{out}");
    }
    let out = run_with_stdin(&dir, "run p/a.c --input -", "")
        .assert_exit(1)
        .assert_contains("SIGSEGV");
    assert_eq!(out.stdout, "so far\n");
}

#[test]
fn a_case_without_an_answer_shows_the_output() {
    require_tools!("python3");
    let dir = TestDir::with_files(&[
        ("main.py", SUM_PY),
        ("1.in", "1 2"),
        ("1.out", "3"),
        ("2.in", "20 22"),
        ("3.in", "x"),
    ]);
    let out = dir
        .run("run main.py")
        .assert_exit(3)
        .assert_contains("JE 2: standard output\n42\n");
    out.assert_contains("there is no expected output")
        .assert_contains("The program gets RE")
        .assert_contains("ValueError");
    assert_eq!(
        dir.judge("main.py")
            .assert_verdict("JE")
            .case_values("verdict"),
        "AC JE JE"
    );
}

#[test]
fn input_works_without_any_cases() {
    require_tools!("python3");
    let dir = TestDir::with_files(&[
        (
            "main.py",
            &format!("import sys\nprint('why', file=sys.stderr)\n{SUM_PY}"),
        ),
        ("mine", "\u{feff}5 6\r\n"),
        ("twelve", "12"),
    ]);
    let before = files_under(&dir.path("")).len();
    for program in ["main.py", "-s main.py", "--cmd 'python3 main.py'"] {
        let out = run_with_stdin(&dir, &format!("run {program} --input - --no-cache"), "1 2")
            .assert_exit(0);
        assert_eq!(
            (&*out.stdout, out.stderr.lines().next()),
            ("3\n", Some("why"))
        );
    }
    assert_eq!(files_under(&dir.path("")).len(), before);
    assert_eq!(
        dir.judge("main.py --input mine")
            .assert_verdict("AC")
            .assert_score(None)
            .first_case()["printed"]["stdout"],
        "11\n"
    );
    dir.judge("main.py --input mine --answer twelve")
        .assert_verdict("WA");
    run_with_stdin(&dir, "run main.py --input -", "x")
        .assert_exit(1)
        .assert_contains("ValueError")
        .assert_contains("RE after");
    dir.run("run main.py --input lost")
        .assert_exit(2)
        .assert_contains("--input lost: No such file");
    dir.run("run main.py --input - --answer -")
        .assert_exit(2)
        .assert_contains("put one in a file");
    dir.run("run main.py --input /dev/zero")
        .assert_exit(2)
        .assert_contains("larger than 256 MiB");
}

#[test]
fn input_uses_the_settings_of_the_problem() {
    let dir = problem_expecting_seven(&[("p/problem.toml", "[io]\ninput = 'a.txt'")]);
    dir.write_script("go", "cat a.txt");
    assert_eq!(
        run_with_stdin(&dir, "run p -s go --input -", "hello")
            .assert_exit(0)
            .stdout,
        "hello\n"
    );
}

#[test]
fn a_saved_case_follows_the_layout_of_the_existing_cases() {
    require_tools!("python3");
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
        let dir = TestDir::with_files(files);
        dir.write(arguments.rsplit(' ').next().unwrap(), SUM_PY);
        let save = format!("run {arguments} --input - --save big");
        run_with_stdin(&dir, &save, "40 2\n")
            .assert_exit(0)
            .assert_contains("saved as");
        run_with_stdin(&dir, &save, "1 1\n")
            .assert_exit(2)
            .assert_contains("choose another name");
        assert_eq!(dir.read(input), "40 2\n");
        assert_eq!(
            dir.judge(arguments)
                .assert_verdict("AC")
                .case_values("name")
                .split(' ')
                .count(),
            count
        );
    }
}

#[test]
fn save_always_writes_a_given_answer_but_never_the_output_of_a_crash() {
    require_tools!("python3");
    let dir = problem_expecting_seven(&[("p/main.py", "print(1); exit(1)"), ("answer", "9\n")]);
    run_with_stdin(&dir, "run p/main.py --input - --save 2", "x")
        .assert_exit(1)
        .assert_contains("nothing is saved");
    assert!(!dir.exists("p/2.in"));
    dir.write("p/main.py", "(");
    run_with_stdin(
        &dir,
        "run p/main.py --input - --answer answer --save 2",
        "x",
    )
    .assert_exit(1)
    .assert_contains("CE");
    assert_eq!([dir.read("p/2.in"), dir.read("p/2.out")], ["x", "9\n"]);
    run_with_stdin(&dir, "run p/main.py --input - --save ../up", "x")
        .assert_exit(2)
        .assert_contains("cannot name a case");
}
