//! Checkers, interactors and validators decide in a package as they do in minejudge.

use super::echo_problem;
use crate::support::{BINARY, TestDir, require_tools};
use std::process::Stdio;

#[test]
fn a_testlib_checkers_results_are_translated() {
    require_tools!("python3");
    let checker = "import sys\nfrom codes import of\ncode = of(open(sys.argv[2]).read())\nprint('said', code, file=sys.stderr)\nsys.exit(code)";
    let dir = echo_problem("[compare]\nchecker = \"it's $(x).py\"");
    dir.write("p/it's $(x).py", checker)
        .write(
            "p/codes.py",
            "def of(text): return int(text[5:]) if text.startswith('exit') else 0",
        )
        .write("p/unused.py", "");
    dir.run("export p --for kattis --to out").assert_exit(0);
    assert!(!dir.exists("out/output_validator/unused.py"));
    for (output, verdict) in [
        ("exit 0", "AC"),
        ("exit 1", "WA"),
        ("exit 2", "WA"),
        ("exit 3", "JE"),
        ("exit 7", "JE"),
        ("exit 42", "JE"),
        ("exit x", "JE"),
    ] {
        dir.judge_command(&format!("echo {output}"), "out --case sample")
            .assert_verdict(verdict);
    }
    dir.judge_command("echo exit 1", "out --case sample")
        .assert_contains("said 1");
}

#[test]
fn a_testlib_interactor_hands_its_file_to_the_checker() {
    require_tools!("python3");
    let dir = echo_problem("[compare]\ninteractor = 'talk'\nchecker = 'check'");
    dir.write_script("p/talk", "cat $1; read reply || exit 1; echo $reply > $2")
        .write_script("p/check", "cmp -s $2 $3")
        .write("p/solve.sh", "read n; echo $n")
        .write("p/submissions/accepted/echo.py", "print(input())");
    for judge in ["kattis", "domjudge"] {
        dir.run(&format!("export p --for {judge} --to {judge}"))
            .assert_exit(0)
            .assert_contains("1 example solution");
        for (command, verdict) in [
            ("read n; echo $n; echo more", "AC"),
            ("read n; echo 0", "WA"),
            ("true", "WA"),
        ] {
            dir.judge_command(command, judge).assert_verdict(verdict);
        }
    }
    assert!(
        dir.read("domjudge/problem.yaml")
            .contains("validation: custom interactive")
    );
}

#[test]
fn a_kattis_checker_keeps_its_protocol_and_its_score() {
    let dir = echo_problem(
        "[compare]\nchecker = 'check'\nprotocol = 'kattis'\nfull_score = 4\n[[group]]\nname = 'a'\npoints = 40\nscoring = 'each'",
    );
    dir.write_script(
        "p/check",
        "cmp -s - $2 || exit 43; echo 3 > $3/score.txt; exit 42",
    );
    dir.run("export p --for kattis --to out").assert_exit(0);
    for problem in ["p", "out"] {
        dir.judge_command("cat", problem)
            .assert_verdict("AC")
            .assert_score(30.0);
        dir.judge_command("tr 2 0", problem)
            .assert_verdict("WA")
            .assert_score(15.0);
    }
}

#[test]
fn a_built_in_problems_exported_validator_agrees_with_its_own() {
    require_tools!("python3");
    let row = |count: usize| format!("{}\n", ".".repeat(count));
    let boj = |side: usize| format!("{side}\n{}", row(side).repeat(2 * side));
    let swea = |boards: usize, side: usize| {
        format!(
            "{boards}\n{}",
            format!("{side}\n{}", row(side).repeat(side)).repeat(boards)
        )
    };
    for (problem, valid, at_limits) in [
        (
            "boj-4396",
            "2\n*.\n..\nx.\n.x\n",
            vec![boj(10), boj(11), boj(0)],
        ),
        (
            "swea-1868",
            "2\n1\n*\n2\n.*\n..\n",
            vec![
                swea(100, 1),
                swea(101, 1),
                swea(1, 300),
                swea(1, 301),
                swea(0, 1),
            ],
        ),
    ] {
        let dir = TestDir::with_files(&[("p/1.in", valid), ("p/1.out", "")]);
        dir.run(&format!(
            "export p --validator {problem} --for kattis --to out"
        ))
        .assert_exit(0);
        let edits = [
            ("\n", "\r\n"),
            ("2\n", "02\n"),
            ("2\n", "2 \n"),
            ("*", "x"),
            ("x.", "*."),
            ("..\n", ".\n"),
            ("..\n", ".a\n"),
        ];
        let edited = edits.map(|(from, to)| valid.replacen(from, to, 1));
        let ends = [
            valid.to_owned(),
            valid.trim_end().into(),
            format!("{valid}\n"),
            String::new(),
        ];
        for input in at_limits.iter().chain(&edited).chain(&ends) {
            let exit_code = |program, arguments: String| {
                let file = std::fs::File::open(dir.write("input", input).path("input")).unwrap();
                dir.run_command(
                    dir.command_for(program, &arguments)
                        .stdin(Stdio::from(file)),
                )
                .code
            };
            let is_valid =
                exit_code(BINARY, format!("--internal-builtin {problem} validator")) == Some(0);
            let exported = exit_code("python3", format!("out/input_validators/{problem}.py"));
            assert_eq!(
                exported,
                Some(if is_valid { 42 } else { 43 }),
                "{problem}: {input:.40?}"
            );
        }
    }
}
