//! `listen`, which receives problems from the browser. Each test uses its own port.

use super::CONFIG;
use crate::support::{SUM_PY, TestDir, files_under, require_tools};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr};

struct Listener {
    child: Child,
    port: u16,
    _errors: BufReader<ChildStderr>,
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The headers with which Chrome sends an extension's `fetch`.
const EXTENSION_HEADERS: &str = "Host: localhost:10043\r\nConnection: keep-alive\r\nContent-Type: application/json\r\n\
    Accept: */*\r\nOrigin: chrome-extension://cjnmckjndlpiamhfimnnjmnckgghkjbl\r\nSec-Fetch-Site: none\r\n\
    Sec-Fetch-Mode: cors\r\nSec-Fetch-Dest: empty\r\n";

/// Returns a problem as the browser extension sends it, with every field of the extension's `Task`
/// type.
fn task(name: &str, url: &str) -> Value {
    json!({
        "name": name, "group": "Judge - Round 1 (Div. 2)", "url": url, "interactive": false,
        "memoryLimit": 256, "timeLimit": 1500,
        "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "20 22\n", "output": "42\n"}],
        "testType": "single", "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "ASum"}},
        "batch": {"id": "b3720d29-0000-4000-8000-0bc0d1f94825", "size": 1},
    })
}

impl Listener {
    fn start(dir: &TestDir, arguments: &str) -> Self {
        let mut child = dir
            .command(&format!("listen --port 0 {arguments}"))
            .spawn()
            .unwrap();
        let (mut errors, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        errors.read_line(&mut line).unwrap();
        let port = line
            .split([':', ';'])
            .nth(1)
            .and_then(|port| port.parse().ok());
        Self {
            child,
            port: port.unwrap_or_else(|| panic!("{line}")),
            _errors: errors,
        }
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect(("127.0.0.1", self.port)).unwrap()
    }

    fn send_raw(&self, request: &str) -> u16 {
        let (mut stream, mut response) = (self.connect(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        assert!(!response.to_lowercase().contains("access-control"));
        response[9..12].parse().unwrap()
    }

    fn post(&self, headers: &str, body: &str) -> u16 {
        let length = body.len();
        self.send_raw(&format!(
            "POST / HTTP/1.1\r\n{headers}Content-Length: {length}\r\n\r\n{body}"
        ))
    }

    fn send(&self, problem: &Value) {
        assert_eq!(self.post(EXTENSION_HEADERS, &problem.to_string()), 200);
    }
}

#[test]
fn titles_that_differ_in_a_sign_get_folders_that_tell_them_apart() {
    let dir = TestDir::new();
    let listener = Listener::start(&dir, "");
    let problems = [
        ("A+B", 1000, "A+B"),
        ("A-B", 1001, "A-B"),
        ("A×B", 10998, "A×B"),
        ("A/B", 1008, "A-B-1008"),
    ];
    for (title, number, folder) in problems {
        listener.send(&task(
            title,
            &format!("https://judge.example/problem/{number}"),
        ));
        assert!(dir.read(&format!("{folder}/problem.toml")).contains(title));
    }
}

fn file_names(dir: &TestDir, folder: &str) -> String {
    let files = files_under(&dir.path(folder)).into_iter();
    files
        .map(|(name, _)| name.display().to_string())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_received_problem_can_be_solved_right_away() {
    require_tools!("g++");
    let dir = TestDir::new();
    let mut listener = Listener::start(&dir, "");
    let _silent = listener.connect();
    listener.send(&task("A. Sum", "https://judge.example/1/A"));
    assert_eq!(
        dir.read("A-Sum/problem.toml"),
        "format = 1\ntitle = \"A. Sum\"\nurl = \"https://judge.example/1/A\"\n\n[limits]\ntime = \"1.5s\"\nmemory = \"256MiB\"\n"
    );
    dir.write(
        "A-Sum/main.cpp",
        "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b; }",
    );
    let out = dir.run_command(dir.command("run main.cpp").current_dir(dir.path("A-Sum")));
    out.assert_exit(0)
        .assert_contains("AC: 2 of 2 cases accepted");
    kill_process(Pid::from_child(&listener.child), Signal::INT).unwrap();
    assert_eq!(listener.child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_contest_gets_a_folder_and_each_problem_the_template() {
    require_tools!("python3");
    let dir = TestDir::with_files(&[
        (CONFIG, "template = 'start.py'"),
        (".config/minejudge/start.py", SUM_PY),
    ]);
    let listener = Listener::start(&dir, "work");
    for name in ["A. Sum", "B. 합"] {
        let mut problem = task(name, name);
        problem["batch"]["size"] = 2.into();
        listener.send(&problem);
    }
    dir.judge("work/Judge-Round-1-Div-2/A-Sum/main.py")
        .assert_verdict("AC");
    dir.judge("work/Judge-Round-1-Div-2/B-합/main.py")
        .assert_verdict("AC");
    dir.run("listen --port 0 --template lost.cpp")
        .assert_exit(2)
        .assert_contains("the template lost.cpp");
    dir.run(&format!("listen --port {}", listener.port))
        .assert_exit(2)
        .assert_contains("--port");
}

#[test]
fn only_a_name_and_tests_are_required_and_odd_values_still_give_a_valid_problem() {
    let dir = TestDir::new();
    let listener = Listener::start(&dir, "work");
    let tests = json!([{"input": "a", "output": "a"}]);
    listener.send(&json!({"name": "../../x\"\n[io]", "tests": tests}));
    listener.send(&json!({"name": "odd", "tests": tests, "timeLimit": null, "memoryLimit": -1, "interactive": true,
        "input": {"type": "file", "fileName": "../in"}, "output": {"type": "regex"}}));
    listener.send(&json!({"name": "files", "tests": tests,
        "input": {"type": "file", "fileName": "a.in"}, "output": {"type": "file", "fileName": "a.out"}}));
    dir.judge("work/x-io --cmd cat").assert_verdict("AC");
    dir.judge("work/odd --cmd cat").assert_verdict("AC");
    dir.judge("work/files --cmd 'cp a.in a.out'")
        .assert_verdict("AC");
}

#[test]
fn nothing_is_overwritten_and_no_link_is_followed() {
    let dir = TestDir::with_files(&[
        ("start.c", "start"),
        ("outside/kept", ""),
        ("work/Mine/notes", ""),
    ]);
    std::os::unix::fs::symlink("../outside", dir.path("work/Link")).unwrap();
    let listener = Listener::start(&dir, "work --template start.c");
    listener.send(&task("A", "one"));
    for file in ["main.c", "sample-1.out"] {
        dir.write(&format!("work/A/{file}"), "edited");
    }
    let before = files_under(&dir.path("work"));
    listener.send(&task("A", "one"));
    assert_eq!(files_under(&dir.path("work")), before);
    for name in ["A", "Link", "Mine"] {
        listener.send(&task(name, "two"));
        assert_eq!(dir.read(&format!("work/{name}-2/main.c")), "start");
    }
    assert_eq!(
        [file_names(&dir, "outside"), file_names(&dir, "work/Mine")],
        ["kept", "notes"]
    );
}

#[test]
fn requests_from_web_pages_and_oversized_requests_are_rejected() {
    let dir = TestDir::new();
    let listener = Listener::start(&dir, "work");
    let body = task("A", "").to_string();
    let json = "Content-Type: application/json\r\n";
    for (headers, status) in [
        (format!("{json}Origin: https://page.example\r\n"), 403),
        (format!("{json}Origin: http://localhost:3000\r\n"), 403),
        (format!("{json}Origin: null\r\n"), 403),
        (format!("{json}Host: localhost.page.example:10043\r\n"), 403),
        ("Content-Type: text/plain; application/json\r\n".into(), 415),
        (String::new(), 415),
        (format!("{json}Transfer-Encoding: chunked\r\n"), 411),
        (format!("{json}X: {}\r\n", "x".repeat(20_000)), 431),
    ] {
        assert_eq!(listener.post(&headers, &body), status, "{headers:.80}");
    }
    assert_eq!(listener.send_raw("OPTIONS / HTTP/1.1\r\n\r\n"), 405);
    assert_eq!(listener.send_raw("\x16\x03\x01\r\n\r\n"), 400);
    let huge = format!("POST / HTTP/1.1\r\n{json}Content-Length: 17000000\r\n\r\n");
    assert_eq!(listener.send_raw(&huge), 413);
    let many = json!({"name": "A", "tests": vec![json!({"input": ""}); 1001]}).to_string();
    assert_eq!(listener.post(json, &many), 413);
    for body in [
        "",
        "{\"name\": \"A\"}",
        "{\"tests\": []}",
        &"[".repeat(10_000),
    ] {
        assert_eq!(listener.post(json, body), 400);
    }
    assert_eq!(file_names(&dir, "work"), "");
    assert_eq!(
        listener.post(&format!("{json}Origin: moz-extension://1b2c\r\n"), &body),
        200
    );
}

#[test]
fn listen_binds_only_to_loopback() {
    let dir = TestDir::new();
    let listener = Listener::start(&dir, "");
    let tables = ["tcp", "tcp6"].map(|name| std::fs::read_to_string(format!("/proc/net/{name}")));
    let tables: String = tables.into_iter().flatten().collect();
    let port = format!(":{:04X}", listener.port);
    let rows = tables
        .lines()
        .map(|row| row.split_whitespace().collect::<Vec<_>>());
    let addresses: Vec<&str> = (rows.filter(|row| row[3] == "0A"))
        .filter_map(|row| row[1].strip_suffix(&port))
        .collect();
    let loopback = ["0100007F", "00000000000000000000000001000000"];
    assert!(
        !addresses.is_empty() && addresses.iter().all(|a| loopback.contains(a)),
        "{addresses:?}"
    );
}
