//! Each command, its own flags and its exit codes.

use super::{SHELL, problem};
use crate::supervisor::has_sandbox;
use crate::support::{Desk, needs, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use std::fs::File;
use std::process::Child;

/// The flags of each command, as its help listed them.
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
    let desk = Desk::new();
    for (command, flags) in released_flags() {
        desk.run("--help").exits(0).says(command);
        desk.run(&format!("help {command}")).exits(0);
        desk.run(&format!("{command} -h")).exits(0);
        desk.run(&format!("{command} --help")).exits(0);
        let manual = desk.run("man").stdout.replace("\\-", "-");
        let heading = format!("MINEJUDGE {}\"", command.to_uppercase());
        let section = manual.split(".SH").find(|part| part.contains(&heading));
        let words: Vec<_> = section.unwrap().split([' ', ',', '\n']).collect();
        let display = ["--color", "-q", "--quiet", "-v", "--verbose"];
        for flag in flags.split_whitespace().chain(display) {
            assert!(words.contains(&flag), "{command} lacks {flag}");
            desk.run(&format!("{command} {flag} --help"))
                .never_says("unexpected argument");
        }
    }
    for flag in ["-V", "--version"] {
        let version = concat!("minejudge ", env!("CARGO_PKG_VERSION"));
        desk.run(flag).exits(0).says(version);
    }
}

#[test]
fn run() {
    let desk = problem(SHELL, "1", "1");
    desk.write("cases/2.in", "2").write("cases/2.out", "2");
    desk.script("go", "cat")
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
        desk.judge(program).is("AC").scores(100.0);
    }
    let ran = desk.judge_command("echo 2", "").is("WA").scores(50.0);
    assert_eq!(ran.each("verdict"), "WA AC");
    let ran = desk.judge_command("echo 2", "--fail-fast").is("WA");
    assert_eq!(ran.each("verdict"), "WA SKIP");
    desk.write("cases/3.in", "no answer");
    desk.judge_command("echo 2", "").is("JE").scores(None);
}

/// A failed test must not leave it watching.
struct Watching(Child);

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.0.kill();
    }
}

#[test]
fn watch_judges_again_until_it_is_interrupted() {
    let desk = problem(SHELL, "1", "1");
    desk.write("src/a.sh", "echo 2");
    let log = File::create(desk.path(".log")).unwrap();
    let mut command = desk.command("run -q --watch -s src/a.sh");
    let mut watching = Watching(command.stdout(log).spawn().unwrap());
    wait_until("WA", || desk.read(".log").contains("WA"));
    desk.write("src/a.sh", "cat");
    wait_until("AC", || desk.read(".log").contains("AC"));
    kill_process(Pid::from_child(&watching.0), Signal::INT).unwrap();
    assert_eq!(watching.0.wait().unwrap().code(), Some(130));
}

#[test]
fn grade() {
    let other = "[languages.upper]\nextensions = ['sh']\nrun = 'echo other'";
    let desk = problem(&format!("{SHELL}{other}"), "1", "1");
    desk.write("class/ann.sh", "cat")
        .write("class/bob.sh", "echo 2")
        .write("roster.csv", "name\nann\nbob\ncyd\n")
        .zip("class", "", "class.zip");
    let verdicts = |flags: &str, code| {
        let ran = desk
            .run(&format!("grade --format json {flags}"))
            .exits(code);
        let results = ran.results();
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
        assert!(desk.read(&format!("pages/{name}.html")).contains(name));
    }
    desk.run("grade --submissions class --dry-run --report unwritten.csv")
        .exits(0)
        .says("bob.sh")
        .never_says("WA");
    assert!(!desk.has("unwritten.csv"));
    desk.write("class/cyd.zip", "damaged");
    assert_eq!(verdicts(&format!("{shell} class"), 3), "AC WA JE");
}

#[test]
fn bless_and_gen() {
    let manifest = "reference = 'solve'\ngenerator = 'make'\n[[generate]]\ncase = 'a'\nargs = [7]";
    for (command, file) in [("bless", "p/a/expected.txt"), ("gen", "p/a/input.txt")] {
        let desk = Desk::with(&[("p/problem.toml", manifest)]);
        desk.script("p/solve", "cat").script("p/make", "echo $1");
        if command == "bless" {
            desk.write("p/a/input.txt", "7\n");
        }
        let run = |flag: &str| desk.run(&format!("{command} p {flag}"));
        run("--check").exits(1);
        assert!(!desk.has(file));
        run("").exits(0);
        assert_eq!(desk.read(file), "7\n");
        run("--check").exits(0);
        desk.write(file, "8\n");
        run("--check").exits(1);
        run("").exits(1);
        assert_eq!(desk.read(file), "8\n");
        run("--force").exits(0);
        assert_eq!(desk.read(file), "7\n");
        desk.script("p/solve", "exit 1");
        run("--force").exits(3);
    }
}

#[test]
fn verify() {
    let desk = problem("reference = 'solve'", "1", "1");
    desk.script("cases/solve", "cat")
        .script("cases/submissions/accepted/a", "cat")
        .script("cases/submissions/wrong_answer/b", "echo 2");
    desk.run("verify").exits(0);
    desk.script("cases/submissions/wrong_answer/b", "cat");
    desk.run("verify").exits(1);
    desk.write("cases/2.in", "no answer").run("verify").exits(3);
}

#[test]
fn stress() {
    let manifest = format!("reference = 'solve'\ngenerator = 'make'\n{SHELL}");
    let desk = problem(&manifest, "1", "1");
    desk.script("cases/solve", "cat")
        .script("cases/make", "echo $1 $2")
        .write("a.txt", "cat");
    for program in ["-s", "--solution"] {
        desk.run(&format!(
            "stress cases --runs 2 {program} a.txt --language shell"
        ))
        .exits(0);
    }
    let inputs = |flags: &str| {
        desk.write("seen", "");
        desk.run(&format!(
            "stress cases -j 1 --cmd 'tee -a seen' --runs 4 {flags}"
        ))
        .exits(0);
        desk.read("seen")
    };
    let first = inputs("--seed 5 --max-size 9");
    assert_eq!(first.lines().count(), 4);
    assert!(first.ends_with(" 9\n"), "{first}");
    assert_eq!(inputs("--seed 5 --max-size 9"), first);
    assert_ne!(inputs("--seed 6 --max-size 9"), first);
    assert!(inputs("").ends_with(" 100\n"));

    desk.run("stress cases --cmd 'echo no' --seed 5 --shrink-time 200ms --save found")
        .exits(1);
    assert_eq!(desk.judge("").is("AC").each("name"), "1 found");
}

#[test]
fn new_from_a_built_in_problem() {
    let desk = Desk::new();
    desk.run("new --from boj-4396").exits(0);
    desk.judge("boj-4396 --case sample").is("AC");
    desk.run("new mine --from swea-1868").exits(0);
    desk.judge("mine --case sample").is("AC");
    desk.run("new mine").exits(2);
}

#[test]
fn new_from_the_template() {
    needs!("python3");
    let desk = Desk::new();
    desk.run("new largest").exits(0);
    desk.judge("largest").is("AC");
}

#[test]
fn solve() {
    let desk = Desk::new();
    for (name, input, code, answer) in [
        ("boj-4396", "2\n*.\n..\n.x\n..\n", 0, ".1\n..\n"),
        ("swea-1868", "1\n2\n*.\n..\n", 0, "#1 3\n"),
        ("swea-1868", "nonsense\n", 2, ""),
    ] {
        let input = File::open(desk.write("input", input).path("input")).unwrap();
        let ran = desk.execute(desk.command(&format!("solve {name}")).stdin(input));
        assert_eq!(ran.exits(code).stdout, answer);
    }
}

#[test]
fn doctor_completions_and_man() {
    let desk = Desk::new();
    desk.run("doctor")
        .exits(if has_sandbox() { 0 } else { 3 })
        .says("python");
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        desk.run(&format!("completions {shell}"))
            .exits(0)
            .says("time-limit");
    }
    desk.run("man").exits(0).says(".TH minejudge 1");
}
