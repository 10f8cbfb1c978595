//! Errors in the setup of the queue, and tasks that a worker must reject.

use super::cluster::{Server, Worker, class, free_port, grade};
use crate::support::{SUM_C, TestDir, require_tools, wait_until};
use std::process::Command;

#[test]
fn a_missing_server_jetstream_or_worker_is_reported() {
    require_tools!("nats-server");
    let dir = class(0.0);
    let nowhere = format!("nats://127.0.0.1:{}", free_port());
    dir.run(&grade(&nowhere))
        .assert_exit(3)
        .assert_contains("cannot use the queue at")
        .assert_contains("nats-server -js");
    dir.run(&format!("worker --queue {nowhere}"))
        .assert_exit(3)
        .assert_contains("cannot use the queue at");
    dir.run(&grade(&Server::start("").url()))
        .assert_exit(3)
        .assert_contains("needs JetStream");
    let server = Server::start("-js -sd store");
    let out = dir
        .run(&format!("{} --queue-wait 2s", grade(&server.url())))
        .assert_verdict("JE")
        .assert_score(None);
    out.assert_contains("start one with `minejudge worker")
        .assert_contains("waiting for up to 2 s");
    assert!(!server.stores("private work"));
    dir.run(&format!("{} --no-sandbox", grade(&server.url())))
        .assert_exit(2)
        .assert_contains("always use the sandbox");
}

#[test]
fn a_worker_of_another_version_is_reported() {
    require_tools!("nats-server");
    let (server, dir) = (Server::start("-js -sd store"), class(0.0));
    let mut old = server.connect().subscribe("minejudge.workers");
    let run = dir
        .command(&format!("{} --queue-wait 3s", grade(&server.url())))
        .spawn()
        .unwrap();
    let (header, _) = old.next();
    old.publish(&header[3], r#"{"name":"attic","version":"0_0_1-0"}"#);
    dir.wait_for(run)
        .assert_verdict("JE")
        .assert_contains("the worker attic gets no task: it is version 0_0_1-0");
}

fn without_python(dir: &TestDir, command: &mut Command) {
    dir.write("bin/.keep", "");
    std::os::unix::fs::symlink("/usr/bin/gcc", dir.path("bin/gcc")).unwrap();
    command.env("PATH", dir.path("bin"));
}

#[test]
fn a_task_finds_the_worker_that_has_its_language() {
    require_tools!("nats-server", "python3", "gcc");
    let (server, dir) = (Server::start("-js -sd store"), class(0.0));
    dir.write("class/t.c", SUM_C);
    let _lacking = Worker::start_with(&server.url(), "only-c", without_python);
    let out = dir
        .run(&grade(&server.url()))
        .assert_verdict("JE")
        .assert_contains("on the worker only-c: `python3` was not found");
    assert_eq!(out.results()[12]["verdict"], "AC");
    let _able = Worker::start(&server.url(), "python");
    let results = dir.run(&grade(&server.url())).assert_exit(0).results();
    assert!(
        results[..12]
            .iter()
            .all(|result| result["worker"] == "python")
    );
}

#[test]
fn workers_with_different_tools_get_a_warning() {
    require_tools!("nats-server", "gcc");
    let (server, dir) = (Server::start("-js -sd store"), class(0.0));
    let renamed = |dir: &TestDir, command: &mut Command| {
        dir.write_script(
            "tools/bin/gcc",
            "[ \"$1\" = --version ] && echo gcc 99 || exec /usr/bin/gcc \"$@\"",
        );
        command.env(
            "PATH",
            format!("{}:/usr/bin", dir.path("tools/bin").display()),
        );
    };
    let _workers = [
        Worker::start(&server.url(), "a"),
        Worker::start_with(&server.url(), "b", renamed),
    ];
    for student in 0..8 {
        dir.write(
            &format!("c/s{student}.c"),
            format!("#include <unistd.h>\nint main(void) {{ usleep(10000{student}); }}\n"),
        );
    }
    let out = dir.run(&format!(
        "grade sum --submissions c --queue {}",
        server.url()
    ));
    out.assert_exit(0)
        .assert_contains("the workers differ in c")
        .assert_contains("gcc 99 on b");
}

#[test]
fn a_worker_opens_no_path_and_runs_no_command_for_a_task() {
    require_tools!("nats-server", "python3");
    let (server, dir) = (Server::start("-js -sd store"), class(0.0));
    let _workers = ["a", "b"].map(|name| Worker::start(&server.url(), name));
    let flags = format!("flags = '-X pycache_prefix={}'", dir.path("lib").display());
    for key in ["readable = ['../lib']", "include = ['../lib']", &flags] {
        dir.write("lib/x", "")
            .write("sum/problem.toml", format!("[languages.python]\n{key}\n"));
        dir.run(&grade(&server.url()))
            .assert_verdict("JE")
            .assert_contains("a worker opens no path");
    }

    // `grade` never sends a task with a shell command. So the test takes a real task, replaces its
    // sources with a command, and publishes it again.
    let slow = class(3.0);
    let mut tasks = server.connect().subscribe("minejudge.tasks.>");
    slow.write("one/ann.py", slow.read("class/s0.py"));
    let run = slow
        .command(&format!(
            "grade sum --submissions one --queue {}",
            server.url()
        ))
        .spawn()
        .unwrap();
    let (header, task) = tasks.next();
    let mut task: serde_json::Value = serde_json::from_str(&task).unwrap();
    let line = format!("touch {}", dir.path("forged").display());
    task["submission"] =
        serde_json::json!({"Command": {"line": {"Unix": line.as_bytes()}, "language": "python"}});
    tasks.publish(&header[1], &task.to_string());
    wait_until("the refusal is stored", || {
        server.stores("a worker judges only sources")
    });
    slow.wait_for(run).assert_exit(0);
    assert!(!dir.exists("forged"));
}
