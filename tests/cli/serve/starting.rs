//! The command's flags, and what a restart keeps.

use super::{FUTURE, PAST, TestServer, course, require_server};
use crate::support::{SUM_PY, TestDir};

#[test]
fn with_no_arguments_it_serves_the_built_in_problems_and_stops_cleanly() {
    require_server!();
    let dir = TestDir::new();
    dir.copy_from_repo("cases", "cases");
    let mut server = TestServer::start_with(&dir, &mut dir.command("serve --listen 127.0.0.1:0"));
    assert!(dir.read("log").contains("minejudge-data/staff.csv"));
    let staff = server
        .process
        .client(&super::codes(&dir.path("minejudge-data/staff.csv"))[0].1);
    staff
        .get("/problems/swea-1868")
        .expect(200, "파핑파핑")
        .expect(200, "<math")
        .expect(200, "#2 8");
    let source = std::fs::read(crate::support::repo_path(
        "examples/class/off-by-one/4396.py",
    ))
    .unwrap();
    assert_eq!(
        staff.result(staff.submit("boj-4396", "a.py", source))["verdict"],
        "WA"
    );
    // The copies in the data directory are not taken for problems.
    dir.run("run .").assert_exit(0).assert_contains("44 of 44");
    let child = &mut server.process.child;
    rustix::process::kill_process(
        rustix::process::Pid::from_child(child),
        rustix::process::Signal::TERM,
    )
    .unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(
        std::fs::read_dir(dir.path(".server-tmp"))
            .unwrap()
            .next()
            .is_none()
            && !dir.exists("minejudge-data/minejudge.db-wal")
    );
}

#[test]
fn a_flag_replaces_a_stored_setting_only_when_the_flag_has_changed() {
    require_server!();
    let dir = course("");
    let closes = |server: &TestServer| {
        server.user("Ann").get("/api/v1/problems").json()[0]["closes"].clone()
    };
    TestServer::start(&dir, &format!("--closes {PAST}")).set(&[("closes", FUTURE)]);
    for flag in [
        format!("--closes {PAST}"),
        String::new(),
        format!("--closes {PAST}"),
    ] {
        assert_eq!(
            closes(&TestServer::start(&dir, &flag)),
            "2999-01-01T00:00:00+00:00"
        );
    }
    assert_eq!(
        closes(&TestServer::start(&dir, "--closes '2031-05-05 18:30'")),
        "2031-05-05T18:30:00+00:00"
    );
}

#[test]
fn a_mistake_in_the_command_says_what_to_do() {
    require_server!();
    let dir = course("");
    dir.write("bad.csv", "name,id\nAnn,1\nBob,1\n")
        .write("notes/problem.toml", "statement = 'a.docx'");
    for (arguments, words) in [
        (
            "hw --closes 2030-01-01",
            "--closes: `2030-01-01` is not a date with a time",
        ),
        ("hw --freeze 60", "--freeze: write a duration"),
        ("hw --ranking icpc", "needs `opens`"),
        ("hw --freeze 1h", "needs `closes`"),
        (
            &format!("hw --opens {FUTURE} --closes {PAST}"),
            "must come after",
        ),
        ("hw --public-url https://a.example/judge", "without a path"),
        ("hw --data hw", "holds other files"),
        (
            "notes",
            "line 1: a statement is a file of Markdown, HTML or PDF",
        ),
        ("hw --roster bad.csv", "line 3"),
        ("--data hw --backup copy", "not a server's data folder"),
    ] {
        dir.run(&format!("serve --listen 127.0.0.1:0 {arguments}"))
            .assert_exit(2)
            .assert_contains(words);
    }
    dir.run("serve hw --listen 8080")
        .assert_exit(2)
        .assert_contains("such as 0.0.0.0:8081");
    rusqlite::Connection::open(dir.path("minejudge-data/minejudge.db"))
        .unwrap()
        .pragma_update(None, "user_version", 99)
        .unwrap();
    dir.run("serve hw --listen 127.0.0.1:0")
        .assert_exit(2)
        .assert_contains("written by a newer minejudge");
}

#[test]
fn a_problem_that_is_no_longer_named_keeps_its_submissions() {
    require_server!();
    let dir = course("");
    TestServer::start(&dir, "").user("Ann").judge(SUM_PY);
    dir.write("other/1.in", "").write("other/1.out", "");
    let server = TestServer::start_with(
        &dir,
        &mut dir.command("serve other --data data --listen 127.0.0.1:0"),
    );
    server
        .user("Ann")
        .get("/api/v1/submissions/1")
        .expect(404, "");
    server
        .user("Ann")
        .get("/problems/other")
        .expect(200, "no statement");
    drop(server);
    assert_eq!(
        TestServer::start(&dir, "").user("Ann").result(1)["verdict"],
        "AC"
    );
}

#[test]
fn without_the_sandbox_it_takes_no_uploads() {
    let dir = course("");
    let server = TestServer::start(&dir, "--no-sandbox");
    for name in ["Ann", "staff"] {
        server
            .user(name)
            .try_right_program()
            .expect(403, "without the sandbox");
    }
}
