//! Each command, its own flags and its exit codes.

use super::{KillOnDrop, SHELL, problem};
use crate::supervisor::has_sandbox;
use crate::support::{TestDir, require_tools, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use std::fs::File;

/// The flags of each command, as `--help` listed them in the first release.
fn released_flags() -> [(&'static str, String); 11] {
    let shared = "--reference --generator --validator --time-limit --memory-limit --output-limit \
        --stack-limit --compare --tolerance --checker --interactor --protocol --input-file \
        --output-file -j --jobs --source-encoding --sanitize --no-sandbox --no-cache";
    let (program, report) = ("-s --solution --cmd --language", "--case --format --report");
    let grade = "--submissions --roster --dry-run --feedback --language";
    let stress = "--runs --seed --max-size --shrink-time --save";
    [
        (
            "run",
            format!("--fail-fast --watch {program} {report} {shared}"),
        ),
        ("grade", format!("{grade} {report} {shared}")),
        ("bless", format!("--case --check --force {shared}")),
        ("gen", format!("--case --check --force {shared}")),
        ("verify", format!("{report} {shared}")),
        ("stress", format!("{stress} {program} {shared}")),
        ("new", "--from".into()),
        ("solve", String::new()),
        ("doctor", String::new()),
        ("completions", String::new()),
        ("man", String::new()),
    ]
}

#[test]
fn every_command_and_flag_is_accepted_and_in_the_manual() {
    let dir = TestDir::new();
    for (command, flags) in released_flags() {
        dir.run("--help").assert_exit(0).assert_contains(command);
        dir.run(&format!("help {command}")).assert_exit(0);
        dir.run(&format!("{command} -h")).assert_exit(0);
        dir.run(&format!("{command} --help")).assert_exit(0);
        let manual = dir.run("man").stdout.replace("\\-", "-");
        let heading = format!("MINEJUDGE {}\"", command.to_uppercase());
        let section = manual.split(".SH").find(|part| part.contains(&heading));
        let words: Vec<_> = section.unwrap().split([' ', ',', '\n']).collect();
        let display = ["--color", "-q", "--quiet", "-v", "--verbose"];
        for flag in flags.split_whitespace().chain(display) {
            assert!(words.contains(&flag), "{command} lacks {flag}");
            dir.run(&format!("{command} {flag} --help"))
                .assert_not_contains("unexpected argument");
        }
    }
    for flag in ["-V", "--version"] {
        let version = concat!("minejudge ", env!("CARGO_PKG_VERSION"));
        dir.run(flag).assert_exit(0).assert_contains(version);
    }
}

#[test]
fn run_accepts_each_kind_of_program() {
    let dir = problem(SHELL, "1", "1");
    dir.write("cases/2.in", "2").write("cases/2.out", "2");
    dir.write_script("go", "cat")
        .write("a.sh", "cat")
        .write("a.txt", "cat")
        .write("folder/main.sh", "cat");
    for program in [
        "-s go",
        "--solution a.sh",
        "--solution=folder",
        "-s a.txt --language shell",
        "--cmd 'cat | ./go'",
        "--cmd cat --language binary",
        "--cmd cat --language command",
    ] {
        dir.judge(program).assert_verdict("AC").assert_score(100.0);
    }
    let out = dir
        .judge_command("echo 2", "")
        .assert_verdict("WA")
        .assert_score(50.0);
    assert_eq!(out.case_values("verdict"), "WA AC");
    let out = dir
        .judge_command("echo 2", "--fail-fast")
        .assert_verdict("WA");
    assert_eq!(out.case_values("verdict"), "WA SKIP");
    dir.write("cases/3.in", "no answer");
    dir.judge_command("echo 2", "")
        .assert_verdict("JE")
        .assert_score(None);
}

#[test]
fn watch_judges_again_until_it_is_interrupted() {
    let dir = problem(SHELL, "1", "1");
    dir.write("src/a.sh", "echo 2");
    let log = File::create(dir.path(".log")).unwrap();
    let mut command = dir.command("run -q --watch -s src/a.sh");
    let mut watching = KillOnDrop(command.stdout(log).spawn().unwrap());
    wait_until("WA", || dir.read(".log").contains("WA"));
    dir.write("src/a.sh", "cat");
    wait_until("AC", || dir.read(".log").contains("AC"));
    kill_process(Pid::from_child(&watching.0), Signal::INT).unwrap();
    assert_eq!(watching.0.wait().unwrap().code(), Some(130));
}

#[test]
fn grade_flags_and_exit_codes() {
    let other = "[languages.upper]\nextensions = ['sh']\nrun = 'echo other'";
    let dir = problem(&format!("{SHELL}{other}"), "1", "1");
    dir.write("class/ann.sh", "cat")
        .write("class/bob.sh", "echo 2")
        .write("roster.csv", "name\nann\nbob\ncyd\n")
        .zip("class", "", "class.zip");
    let verdicts = |flags: &str, code| {
        let out = dir
            .run(&format!("grade --format json {flags}"))
            .assert_exit(code);
        let results = out.results();
        let verdicts: Vec<_> = results
            .iter()
            .map(|r| r["verdict"].as_str().unwrap())
            .collect();
        verdicts.join(" ")
    };
    let shell = "--language shell --submissions";
    assert_eq!(verdicts(&format!("{shell} class"), 0), "AC WA");
    assert_eq!(verdicts("--language upper --submissions class", 0), "WA WA");
    let flags = format!("{shell} class.zip --roster roster.csv --feedback pages");
    assert_eq!(verdicts(&flags, 0), "AC WA MISSING");
    for name in ["ann", "bob", "cyd"] {
        assert!(dir.read(&format!("pages/{name}.html")).contains(name));
    }
    dir.run("grade --submissions class --dry-run --report unwritten.csv")
        .assert_exit(0)
        .assert_contains("bob.sh")
        .assert_not_contains("WA");
    assert!(!dir.exists("unwritten.csv"));
    dir.write("class/cyd.zip", "damaged");
    assert_eq!(verdicts(&format!("{shell} class"), 3), "AC WA JE");
}

#[test]
fn bless_and_gen_flags_and_exit_codes() {
    let manifest = "reference = 'solve'\ngenerator = 'make'\n[[generate]]\ncase = 'a'\nargs = [7]";
    for (command, file) in [("bless", "p/a/expected.txt"), ("gen", "p/a/input.txt")] {
        let dir = TestDir::with_files(&[("p/problem.toml", manifest)]);
        dir.write_script("p/solve", "cat")
            .write_script("p/make", "echo $1");
        if command == "bless" {
            dir.write("p/a/input.txt", "7\n");
        }
        let run = |flag: &str| dir.run(&format!("{command} p {flag}"));
        run("--check").assert_exit(1);
        assert!(!dir.exists(file));
        run("").assert_exit(0);
        assert_eq!(dir.read(file), "7\n");
        run("--check").assert_exit(0);
        dir.write(file, "8\n");
        run("--check").assert_exit(1);
        run("").assert_exit(1);
        assert_eq!(dir.read(file), "8\n");
        run("--force").assert_exit(0);
        assert_eq!(dir.read(file), "7\n");
        dir.write_script("p/solve", "exit 1");
        run("--force").assert_exit(3);
    }
}

#[test]
fn verify_exit_codes() {
    let dir = problem("reference = 'solve'", "1", "1");
    dir.write_script("cases/solve", "cat")
        .write_script("cases/submissions/accepted/a", "cat")
        .write_script("cases/submissions/wrong_answer/b", "echo 2");
    dir.run("verify").assert_exit(0);
    dir.write_script("cases/submissions/wrong_answer/b", "cat");
    dir.run("verify").assert_exit(1);
    dir.write("cases/2.in", "no answer")
        .run("verify")
        .assert_exit(3);
}

#[test]
fn stress_flags_and_exit_codes() {
    let manifest = format!("reference = 'solve'\ngenerator = 'make'\n{SHELL}");
    let dir = problem(&manifest, "1", "1");
    dir.write_script("cases/solve", "cat")
        .write_script("cases/make", "echo $1 $2")
        .write("a.txt", "cat");
    for program in ["-s", "--solution"] {
        dir.run(&format!(
            "stress cases --runs 2 {program} a.txt --language shell"
        ))
        .assert_exit(0);
    }
    let inputs = |flags: &str| {
        dir.write("seen", "");
        dir.run(&format!(
            "stress cases -j 1 --cmd 'tee -a seen' --runs 4 {flags}"
        ))
        .assert_exit(0);
        dir.read("seen")
    };
    let first = inputs("--seed 5 --max-size 9");
    // The problem's one case is tried before the four runs.
    assert_eq!(first.lines().count(), 5);
    assert!(first.ends_with(" 9\n"), "{first}");
    assert_eq!(inputs("--seed 5 --max-size 9"), first);
    assert_ne!(inputs("--seed 6 --max-size 9"), first);
    assert!(inputs("").ends_with(" 100\n"));

    dir.run("stress cases --cmd 'echo no' --seed 5 --shrink-time 200ms --save found")
        .assert_exit(1);
    assert_eq!(
        dir.judge("").assert_verdict("AC").case_values("name"),
        "1 found"
    );
}

#[test]
fn new_from_a_built_in_problem() {
    let dir = TestDir::new();
    dir.run("new --from boj-4396").assert_exit(0);
    dir.judge("boj-4396 --case sample").assert_verdict("AC");
    dir.run("new mine --from swea-1868").assert_exit(0);
    dir.judge("mine --case sample").assert_verdict("AC");
    dir.run("new mine").assert_exit(2);
}

#[test]
fn new_from_the_template() {
    require_tools!("python3");
    let dir = TestDir::new();
    dir.run("new largest").assert_exit(0);
    dir.judge("largest").assert_verdict("AC");
}

#[test]
fn solve_reads_stdin_and_writes_stdout() {
    let dir = TestDir::new();
    for (name, input, code, answer) in [
        ("boj-4396", "2\n*.\n..\n.x\n..\n", 0, ".1\n..\n"),
        ("swea-1868", "1\n2\n*.\n..\n", 0, "#1 3\n"),
        ("swea-1868", "nonsense\n", 2, ""),
    ] {
        let input = File::open(dir.write("input", input).path("input")).unwrap();
        let out = dir.run_command(dir.command(&format!("solve {name}")).stdin(input));
        assert_eq!(out.assert_exit(code).stdout, answer);
    }
}

#[test]
fn doctor_completions_and_man() {
    let dir = TestDir::new();
    dir.run("doctor")
        .assert_exit(if has_sandbox() { 0 } else { 3 })
        .assert_contains("python");
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        dir.run(&format!("completions {shell}"))
            .assert_exit(0)
            .assert_contains("time-limit");
    }
    dir.run("man")
        .assert_exit(0)
        .assert_contains(".TH minejudge 1");
}
