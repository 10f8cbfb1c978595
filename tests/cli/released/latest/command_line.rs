//! The flags that each command accepts, and the commands that the first release lacked.

use super::super::KillOnDrop;
use super::{CORRECT, echo_problem};
use crate::support::{TestDir, files_under, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use std::fs::File;
use std::io::{Read, Write};
use std::net::TcpStream;

// A list of flags. A flag that takes a value is followed by a valid value.
const DISPLAY: &str = "-q, --quiet, -v, --verbose, --color auto, --color always, --color never";
/// Every command that runs programs accepts all of these flags, even if its help does not show some
/// of them.
const SHARED: &str = "--reference a, --generator a, --validator a, --time-limit 1s, \
    --memory-limit 1, --output-limit 1, --stack-limit 1, --compare lines, --compare tokens, \
    --compare exact, --compare numbers, --compare contains, --tolerance 1e-6, --ignore-case, \
    --extract a, --checker a, --interactor a, --protocol testlib, --protocol kattis, \
    --protocol cms, --input-file a, --output-file a, -j 1, --jobs 1, --source-encoding cp949, \
    --sanitize, --no-diagnose, --no-sandbox, --run-as 2999999, --no-cache, --refresh";
const PROGRAM: &str = "-s a, --solution a, --cmd a, --language c, --flags -DA, -I a, --include a, \
    --readable a, --no-config";
const REPORT: &str = "--case a, --report a.json, --format table, --format json, --format junit, \
    --format csv, --format markdown, --format html, --format gradescope, --format canvas, \
    --format moodle";
const QUEUE: &str = "--queue a, --settle-on a, --queue-wait 1s";
const RUN: &str = "--fail-fast, --watch, --show-output, --input a, --answer a, --save a";
const GRADE: &str = "--submissions a, --one-student, --roster a, --dry-run, --feedback a, \
    --language c, --adjust a, --late-penalty 10%, --assignment a, --baseline a, --collect a, \
    --starter a";
const AUDIT: &str = "--case a, --submissions a, --roster a, --adjust a, --runs 1, --seed 1, \
    --max-size 1, --save a, --format table, --format json, --language c";
const EXPORT: &str =
    "--case a, --for students, --for gradescope, --to a, --force, --install a, --language c";
const STRESS: &str = "--runs 1, --seed 1, --max-size 1, --shrink-time 1s, --save a";
const BLESS: &str = "--case a, --check, --force";
const NEW: &str = "--from boj-4396, --from swea-1868, --from c-function, --from java-class, \
    --from make-tool, --from prompts, --from pytest, --from python-function";

const COMMANDS: [(&str, &[&str]); 15] = [
    ("run", &[RUN, PROGRAM, REPORT, SHARED]),
    ("listen", &["--port 0, --template a"]),
    ("grade", &[GRADE, REPORT, QUEUE, SHARED]),
    ("audit", &[AUDIT, SHARED]),
    ("export", &[EXPORT, SHARED]),
    ("bless", &[BLESS, SHARED]),
    ("gen", &[BLESS, SHARED]),
    ("verify", &[REPORT, QUEUE, SHARED]),
    ("stress", &[STRESS, PROGRAM, SHARED]),
    ("new", &[NEW]),
    ("solve", &["boj-4396, swea-1868"]),
    (
        "worker",
        &["--queue a, --name a, -j 1, --jobs 1, --no-cache"],
    ),
    ("doctor", &[]),
    ("completions", &["bash, elvish, fish, powershell, zsh"]),
    ("man", &[]),
];

#[test]
fn every_command_accepts_its_flags_and_their_values() {
    let dir = TestDir::new();
    for (command, lists) in COMMANDS {
        for flag in lists
            .iter()
            .chain([&DISPLAY])
            .flat_map(|list| list.split(", "))
        {
            // The arguments before `--help` are parsed, but the command does not run.
            let out = dir.run(&format!("{command} {flag} --help"));
            assert_eq!(out.code, Some(0), "{command} {flag}\n{out}");
        }
    }
    for wrong in [
        "--no-such-flag",
        "--compare none",
        "--fail-fast a=b --jobs many",
    ] {
        dir.run(&format!("run {wrong} --help")).assert_exit(2);
    }
}

#[test]
fn bad_usage_exits_with_2() {
    let dir = echo_problem("");
    dir.write("class/ann.sh", CORRECT)
        .write("stranger.csv", "student,score\nzed,5\n");
    for arguments in [
        "run --cmd cat --flags -DA",
        "run --cmd cat --answer cases/1.out",
        "run --cmd cat --readable absent",
        "run --cmd cat --extract '('",
        "run --cmd cat --format canvas",
        "grade --submissions class --format moodle",
        "grade --submissions class --late-penalty soon",
        "grade --submissions class --adjust stranger.csv",
        "grade --submissions class --baseline absent.json",
        "grade --submissions class --settle-on a",
        "audit --roster stranger.csv",
        "audit --runs 0",
        "audit --format csv",
        "export --for students",
        "export --to handout",
        "worker",
    ] {
        let out = dir.run(arguments);
        assert_eq!(out.code, Some(2), "{arguments}\n{out}");
    }
}

#[test]
fn new_writes_each_kind_of_assignment() {
    let dir = TestDir::new();
    for flag in NEW.split(", ") {
        dir.run(&format!("new {flag}")).assert_exit(0);
        assert!(dir.exists(&flag.replace("--from ", "")), "{flag}");
    }
}

#[test]
fn export_for_students_leaves_out_hidden_cases() {
    let dir = echo_problem("[[group]]\nname = '2'\nhidden = true");
    dir.write("a.sh", CORRECT);
    for target in ["handout", "handout.zip"] {
        let export = format!("export --for students --to {target}");
        dir.run(&export).assert_exit(0);
        dir.run(&export).assert_exit(2);
        let out = dir.judge(&format!("{target} -s a.sh")).assert_verdict("AC");
        assert_eq!(out.case_values("name"), "1");
    }
    dir.run("export --for students --to handout.zip --force")
        .assert_exit(0);
}

#[test]
fn export_for_gradescope_writes_an_autograder() {
    let dir = echo_problem("");
    dir.run("export --for gradescope --to grader --install extra-package --language shell")
        .assert_exit(0);
    assert!(dir.read("grader/setup.sh").contains("extra-package"));
    assert!(dir.read("grader/run_autograder").contains("shell"));
}

#[test]
fn listen_writes_a_received_problem_with_the_template() {
    for (flag, template) in [("", "from config"), ("--template flag.sh", "from flag")] {
        let dir = TestDir::with_files(&[
            (".config/minejudge/config.toml", "template = 'config.sh'"),
            (".config/minejudge/config.sh", "from config"),
            ("flag.sh", "from flag"),
        ]);
        let log = File::create(dir.path("log")).unwrap();
        let mut command = dir.command(&format!("listen contest --port 0 {flag}"));
        let mut listener = KillOnDrop(command.stderr(log).spawn().unwrap());
        wait_until("it prints its port", || dir.read("log").contains('\n'));
        let log = dir.read("log");
        let mut after_host = log
            .split_once("127.0.0.1:")
            .expect(&log)
            .1
            .split(|c: char| !c.is_ascii_digit());
        let port: u16 = after_host.next().unwrap().parse().unwrap();

        let body = json!({
            "name": "Sum", "group": "Round 1", "url": "https://judge.example/1",
            "memoryLimit": 256, "timeLimit": 1500, "tests": [{"input": "1\n", "output": "1\n"}],
        })
        .to_string();
        let headers = "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json";
        let request = format!("{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        assert!(response.starts_with("HTTP/1.1 200"), "{response}");

        let files = files_under(&dir.path("contest/Sum"));
        assert!(files.iter().any(|(_, text)| text == template.as_bytes()));
        dir.judge_command("cat", "contest/Sum").assert_verdict("AC");
        kill_process(Pid::from_child(&listener.0), Signal::INT).unwrap();
        assert_eq!(listener.0.wait().unwrap().code(), Some(130));
    }
}
