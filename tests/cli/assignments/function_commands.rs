//! `call` under the commands and the other settings.

use super::functions::{judge, problem};
use crate::support::{TestDir, require_tools};

const SORTS: &str = "def f(values):\n  print('thinking')\n  return sorted(values)\n";

#[test]
fn the_flag_needs_no_manifest_and_is_part_of_the_rerun_command() {
    require_tools!("python3");
    let dir = TestDir::with_case("[2, 1]\n", "[2, 1]\n");
    dir.write("a.py", SORTS);
    let case = dir
        .judge("-s a.py --call f")
        .assert_verdict("WA")
        .first_case();
    assert_eq!(case["cause"], "order");
    assert!(
        case["detail"]["rerun"]
            .as_str()
            .unwrap()
            .contains(" --call f"),
        "{case}"
    );
    dir.judge("-s a.py --call f --compare unordered")
        .assert_verdict("AC");
    let out = dir
        .run("run -s a.py --call f --input cases/1.in")
        .assert_exit(0);
    assert_eq!(out.stdout, "[1,2]\n");
    assert!(out.stderr.contains("thinking"), "{out}");
    dir.run("run -s a.py --call 'f()'")
        .assert_exit(2)
        .assert_contains("only the name");
    dir.run("run -s a.py --call f --extract a")
        .assert_exit(2)
        .assert_contains("cannot be used with `extract`");
}

#[test]
fn a_tolerance_or_a_checker_decides_about_the_value() {
    require_tools!("python3");
    let dir = problem(&[("0.1", "0.30000")]);
    judge(&dir, "a.py", "def f(a): return 3 * a")
        .assert_verdict("WA")
        .assert_contains("--tolerance 1e-9");
    dir.judge("-s a.py --tolerance 1e-9").assert_verdict("AC");
    let checker = "import json, sys\nexit(0 if json.load(open(sys.argv[2])) > 0.3 else 1)";
    dir.write("check.py", checker)
        .judge("-s a.py --checker check.py")
        .assert_verdict("AC");
}

#[test]
fn the_reference_writes_answers_and_the_exports_and_pages_keep_the_call() {
    require_tools!("python3");
    let manifest = "reference = 'reference.py'\ngenerator = 'generate.py'\n[submission]\ncall = 'f'\n\
        [[generate]]\ncase = 'open'\nargs = [3]\n[[generate]]\ncase = 'secret'\nargs = [41]\n\
        [[case]]\nname = 'secret'\nhidden = true\n";
    let dir = TestDir::with_files(&[
        ("hw/problem.toml", manifest),
        ("hw/reference.py", SORTS),
        ("hw/given.in", "[]"),
        ("hw/given.out", "[]"),
        (
            "hw/generate.py",
            "import sys\nprint([int(sys.argv[1]) % 100 + 1, 0])",
        ),
        ("class/ann/a.py", "def f(values): return values"),
    ]);
    dir.run("gen hw").assert_exit(0);
    assert_eq!(dir.read("hw/open.out"), "[0,4]\n");
    dir.run("grade hw --submissions class --feedback pages")
        .assert_exit(0);
    let page = dir.read("pages/ann.html");
    assert!(
        page.contains("f([4,0])") && !page.contains("[42,0]"),
        "{page}"
    );
    dir.run("stress hw -s class/ann/a.py --runs 1")
        .assert_exit(1)
        .assert_contains("another order");
    dir.run("export hw --for students --to handout")
        .assert_exit(0)
        .assert_not_contains("warning");
    dir.judge("handout -s hw/reference.py").assert_verdict("AC");
}

#[test]
fn a_worker_calls_the_function_of_a_serialized_task() {
    require_tools!("python3");
    let dir = problem(&[("[2, 1]", "[1, 2]")]);
    dir.write("a.py", SORTS);
    let task = dir
        .run("--internal-tasks store write cases -s a.py")
        .assert_exit(0)
        .stdout;
    let input = std::fs::File::open(dir.write("task", task).path("task")).unwrap();
    dir.run_command(dir.command("--internal-tasks store judge").stdin(input))
        .assert_exit(0)
        .assert_contains("\"AC\"");
}

#[test]
fn stress_mutates_and_shrinks_the_arguments_as_json() {
    require_tools!("python3");
    let dir = problem(&[("[\"ab\",\"c\",\"de\"]\n\"x y\"", "3")]);
    dir.write("right.py", "def f(words, text): return len(words)")
        .write("a.py", "def f(words, text): return len(set(words))")
        .write("any.py", "");
    let stress = "stress cases --reference right.py -s a.py --seed 1";
    let shrunk = regex::Regex::new(r#"f\(\["\w+","\w+"\], ".{1,2}"\)"#).unwrap();
    for flags in ["", "--validator any.py"] {
        let out = dir.run(&format!("{stress} {flags}")).assert_exit(1);
        assert!(shrunk.is_match(&out.stdout), "{out}");
    }
}

#[test]
fn the_answer_is_nowhere_in_the_process_and_a_hidden_call_is_on_no_page() {
    require_tools!("python3");
    let dir = problem(&[("\"given-open\"", "\"wanted-open\"")]);
    let manifest = "submission.call = 'f'\n[[case]]\nname = '2'\nhidden = true\n\
        stdin = '\"given-secret\"'\nstdout = '\"wanted-secret\"'";
    dir.write("cases/problem.toml", manifest);
    let reports_what_it_has = "import os, sys\ndef f(a):\n  \
        folders = '.', sys.path[0], sys.path[0] + '/.minejudge'\n  \
        paths = [os.path.join(d, name) for d in folders for name in os.listdir(d)]\n  \
        files = [open(path, 'rb').read() for path in paths if os.path.isfile(path)]\n  \
        os.lseek(0, 0, 0)\n  \
        seen = repr([os.read(0, 999), sys.argv, os.environ, files])\n  \
        return [word + '-' in seen for word in ('given', 'wanted')]";
    judge(&dir, "a.py", reports_what_it_has).assert_contains("got the list `[true,false]`");
    for (student, body) in [
        ("prints", "print(a); print(a, file=sys.stderr)"),
        ("raises", "raise ValueError(a)"),
        ("returns", "return a"),
        ("types", "return type(a, (), {})()"),
    ] {
        let source = format!("import sys\ndef f(a): {body}");
        dir.write(&format!("class/{student}/a.py"), source);
    }
    dir.run("grade cases --submissions class --feedback pages")
        .assert_exit(0);
    for student in ["prints", "raises", "returns", "types"] {
        let page = dir.read(&format!("pages/{student}.html"));
        let run = format!("run -s class/{student}/a.py --format gradescope");
        for shown in [page, dir.run(&run).stdout] {
            assert!(
                shown.contains("given-open") && !shown.contains("-secret"),
                "{shown}"
            );
        }
    }
}

#[test]
fn changing_the_call_the_mode_or_echo_invalidates_the_cached_result() {
    require_tools!("python3");
    let source = "def f(a): return a\ndef g(a): return a[::-1]\nprint('[2, 1]')";
    let dir = TestDir::with_case("[1, 2]\n", "[2, 1]\n");
    dir.write("class/ann/a.py", source);
    for (manifest, verdict) in [
        ("", "AC"),
        ("io.echo = true", "JE"),
        ("submission.call = 'f'", "WA"),
        ("submission.call = 'g'", "AC"),
        ("submission.call = 'f'\ncompare.mode = 'unordered'", "AC"),
    ] {
        let out = dir
            .write("cases/problem.toml", manifest)
            .run("grade cases --submissions class --format json");
        assert_eq!(out.case_values("verdict"), verdict, "{manifest}");
    }
}
