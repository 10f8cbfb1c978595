//! Submitting and reading results.

use super::{PRINTS_3, TestServer, course, require_server};
use crate::support::{SUM_PY, require_tools, wait_until};
use serde_json::json;
use std::io::{BufRead, BufReader};

#[test]
fn a_student_gets_the_verdict_the_cause_and_the_diff() {
    require_server!();
    let dir = course("title = '두 수의 합'");
    let server = TestServer::start(&dir, "");
    let student = server.user("김민수");
    assert_eq!(
        student.get("/api/v1/problems").json(),
        json!([{ "name": "sum", "title": "두 수의 합", "max_score": 100.0, "closes": null }])
    );
    let right = student.result(student.submit("sum", "과제.py", SUM_PY));
    assert_eq!(
        [&right["verdict"], &right["score"], &right["submission"]],
        [&json!("AC"), &json!(100.0), &json!("김민수")]
    );
    let wrong = student.judge(&format!("print('Enter:', end=' ')\n{SUM_PY}"));
    let case = &wrong["cases"][0];
    assert!(
        case["cause"] == "prompt"
            && case["detail"]["input"] == "40 2\n"
            && case["detail"]["difference"]["line"] == 1
            && case["cpu_ms"].is_f64(),
        "{case}"
    );
    assert_eq!(student.judge("def (")["verdict"], "CE");
    let list = student.get("/api/v1/submissions").json();
    assert_eq!(
        Vec::from_iter(list.as_array().unwrap().iter().map(|it| it["id"].clone())),
        [3, 2, 1]
    );
    assert_eq!(
        server.user("Ann").get("/api/v1/submissions").json(),
        json!([])
    );
    assert_eq!(
        server.user("staff").get("/api/v1/submissions").json()[2]["name"],
        "김민수"
    );
    student
        .get("/submissions/2")
        .expect(200, "except for the prompt");
    let file = student.get("/submissions/1/files/0").expect(200, SUM_PY);
    assert_eq!(
        file.header("content-disposition"),
        "attachment; filename*=UTF-8''%EA%B3%BC%EC%A0%9C.py"
    );
}

#[test]
fn pasted_code_several_files_and_a_zip_are_judged() {
    require_server!();
    let dir = course("");
    let files = [
        ("main.py", "from lib.add import add\nprint(add(input()))"),
        (
            "lib/add.py",
            "def add(line): return sum(map(int, line.split()))",
        ),
    ];
    for (name, text) in files {
        dir.write(&format!("project/{name}"), text);
    }
    dir.write("project/.idea/workspace.xml", "")
        .zip("project", "과제 1/", "a.zip");
    let server = TestServer::start(&dir, "");
    let ann = server.user("Ann");
    let pasted = [
        ("problem", "sum"),
        ("language", "python"),
        ("code", "print(sum(map(int, \\\r\ninput().split())))"),
    ];
    ann.upload("/submissions", &pasted, &[("", b"")])
        .unwrap()
        .expect(303, "");
    ann.upload(
        "/api/v1/submissions",
        &[("problem", "sum")],
        &files.map(|(name, text)| (name, text.as_bytes())),
    )
    .unwrap()
    .expect(201, "2");
    ann.submit("sum", "a.zip", std::fs::read(dir.path("a.zip")).unwrap());
    assert_eq!(
        [1, 2, 3].map(|id| ann.result(id)["verdict"].clone()),
        ["AC"; 3]
    );
}

#[test]
fn a_bad_upload_says_what_to_do_and_stores_nothing() {
    require_server!();
    let dir = course("");
    let server = TestServer::start(&dir, "");
    let (ann, sum) = (server.user("Ann"), ("problem", "sum"));
    let long_name = "가".repeat(100);
    let uploads: [(&[_], &[&str], _, _); 10] = [
        (&[], &["a.py"], 400, "field `problem`"),
        (&[("problem", "none")], &["a.py"], 404, "Check the address"),
        (&[sum], &[], 400, "nothing to judge"),
        (&[sum, ("file", "1")], &[], 400, "give each file a name"),
        (
            &[sum, ("code", "1")],
            &["a.py"],
            400,
            "Remove one of the two",
        ),
        (&[sum, ("code", "1")], &[], 400, "Choose the language"),
        (&[sum], &["../a.py"], 400, "Rename it"),
        (&[sum], &[&long_name], 400, "Rename it"),
        (&[sum], &["a.py", "./a.py"], 400, "Two of the files"),
        (&[sum], &["a", "a/b.py"], 400, "Two of the files"),
    ];
    for (fields, names, status, words) in uploads {
        let files = Vec::from_iter(names.iter().map(|name| (*name, &b"1"[..])));
        assert!(
            ann.upload("/api/v1/submissions", fields, &files)
                .unwrap()
                .expect(status, words)
                .json()["message"]
                .is_string()
        );
    }
    ann.post("/api/v1/submissions", &[sum])
        .expect(400, "multipart");
    ann.post("/api/v1/problems", &[]).expect(405, "message");
    ann.get("/api/v1/submissions/x").expect(404, "message");
    assert!(ann.get("/api/v1/submissions").json() == json!([]) && !dir.exists("data/files/0"));
}

#[test]
fn an_upload_whose_program_cannot_be_told_is_explained_and_is_no_attempt() {
    require_server!();
    let dir = course("");
    let server = TestServer::start(&dir, "");
    server.set(&[("max-attempts", "2")]);
    let ann = server.user("Ann");
    ann.judge(PRINTS_3);
    let two: [(_, &[u8]); 2] = [("one.py", b"print(1)"), ("two.py", b"print(2)")];
    for (files, words) in [
        (&two[..], "2 candidates"),
        (&[("report.pdf", b"%PDF")], "report.pdf"),
        (&[("a.zip", b"PK")], "a.zip"),
    ] {
        let id = ann
            .upload("/api/v1/submissions", &[("problem", "sum")], files)
            .unwrap()
            .json()["id"]
            .as_u64()
            .unwrap();
        let (result, data) = (ann.result(id), dir.path("").display().to_string());
        let message = result["message"].as_str().unwrap();
        assert!(
            result["verdict"] == "JE"
                && message.contains(words)
                && message.contains("does not count")
                && !message.contains(&data),
            "{result}"
        );
    }
    assert_eq!(server.totals(), "Ann 50, Bob 0, 김민수 0");
    ann.judge(SUM_PY);
    ann.try_right_program().expect(429, "used your 2 attempts");
    server
        .user("staff")
        .get("/staff")
        .expect(200, "Nothing needs you");
}

#[test]
fn the_machine_s_judge_error_is_shown_to_staff_and_tried_again() {
    require_server!();
    require_tools!("sh");
    let dir = course("[languages.x]\nextensions = ['x']\nrun = 'x-runtime {source}'");
    let mut command = dir.command("serve hw --roster roster.csv --data data --listen 127.0.0.1:0");
    let tools = crate::support::TestDir::new();
    tools.write("bin/other", "");
    let server = TestServer::start_with(
        &dir,
        command.env(
            "PATH",
            format!("{}:/usr/bin:/bin", tools.path("bin").display()),
        ),
    );
    let ann = server.user("Ann");
    let result = ann.result(ann.submit("sum", "main.x", "echo 3"));
    assert!(
        result["fault"] == "machine" && !result.to_string().contains("x-runtime"),
        "{result}"
    );
    server.user("staff").get("/staff").expect(200, "x-runtime");
    std::os::unix::fs::symlink("/bin/sh", tools.path("bin/x-runtime")).unwrap();
    wait_until("it is judged", || ann.result(1)["score"] == 50.0);
    server
        .user("staff")
        .get("/staff")
        .expect(200, "Nothing needs you");
}

#[test]
fn a_student_watches_the_cases_come_in() {
    require_server!();
    let dir = course("[limits]\ntime = 100");
    let server = TestServer::start(&dir, "");
    let ann = server.user("Ann");
    let stream = ann
        .open("GET", &format!("/events?since={}", i64::MAX), None)
        .unwrap();
    ann.submit(
        "sum",
        "main.py",
        "import time\nif input() != '1 2': time.sleep(100)\nprint(3)",
    );
    assert!(
        BufReader::new(stream.into_body().into_reader())
            .lines()
            .any(|line| line.unwrap() == "data: change")
    );
    wait_until("the sample is accepted", || {
        ann.get("/problems/sum")
            .text()
            .contains("title=\"sample\"><span class=\"badge AC\">")
    });
    assert_eq!(ann.get("/api/v1/submissions/1").json()["status"], "running");
}

#[test]
fn a_test_suite_is_judged_without_showing_its_hidden_tests() {
    require_server!();
    crate::suites::require_frameworks!("pytest");
    let dir = course("");
    dir.copy_from_repo("examples/pytest", "hw/bank");
    let server = TestServer::start(&dir, "");
    let ann = server.user("Ann");
    let id = ann.submit(
        "bank",
        "mine.py",
        dir.read("hw/bank/submissions/wrong_answer/overdraws.py"),
    );
    assert!(
        ann.result(id)["score"] == 75.0 && !ann.result(id).to_string().contains("DID NOT RAISE")
    );
    assert!(
        server
            .user("staff")
            .result(id)
            .to_string()
            .contains("DID NOT RAISE")
    );
}
