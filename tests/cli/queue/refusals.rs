//! What is missing or wrong gets a message, and a worker does nothing that a task should not ask.

use super::cluster::{Server, Worker, class, free_port, grade};
use crate::support::{Desk, SUM_C, needs, wait_until};
use std::process::Command;

#[test]
fn no_server_no_jetstream_and_no_worker_are_each_said() {
    needs!("nats-server");
    let desk = class(0.0);
    let nowhere = format!("nats://127.0.0.1:{}", free_port());
    desk.run(&grade(&nowhere))
        .exits(3)
        .says("cannot use the queue at")
        .says("nats-server -js");
    desk.run(&format!("worker --queue {nowhere}"))
        .exits(3)
        .says("cannot use the queue at");
    desk.run(&grade(&Server::start("").url()))
        .exits(3)
        .says("needs JetStream");
    let server = Server::start("-js -sd store");
    let ran = desk
        .run(&format!("{} --queue-wait 2s", grade(&server.url())))
        .is("JE")
        .scores(None);
    ran.says("start one with `minejudge worker")
        .says("waiting for up to 2 s");
    assert!(!server.stores("private work"));
    desk.run(&format!("{} --no-sandbox", grade(&server.url())))
        .exits(2)
        .says("always use the sandbox");
}

#[test]
fn a_worker_of_another_version_is_named() {
    needs!("nats-server");
    let (server, desk) = (Server::start("-js -sd store"), class(0.0));
    let mut old = server.connect().subscribe("minejudge.workers");
    let run = desk
        .command(&format!("{} --queue-wait 3s", grade(&server.url())))
        .spawn()
        .unwrap();
    let (header, _) = old.next();
    old.publish(&header[3], r#"{"name":"attic","version":"0_0_1-0"}"#);
    desk.finish(run)
        .is("JE")
        .says("the worker attic gets no task: it is version 0_0_1-0");
}

fn without_python(desk: &Desk, command: &mut Command) {
    desk.write("bin/.keep", "");
    std::os::unix::fs::symlink("/usr/bin/gcc", desk.path("bin/gcc")).unwrap();
    command.env("PATH", desk.path("bin"));
}

#[test]
fn a_task_finds_the_worker_that_has_its_language() {
    needs!("nats-server", "python3", "gcc");
    let (server, desk) = (Server::start("-js -sd store"), class(0.0));
    desk.write("class/t.c", SUM_C);
    let _lacking = Worker::start_with(&server.url(), "only-c", without_python);
    let ran = desk
        .run(&grade(&server.url()))
        .is("JE")
        .says("on the worker only-c: `python3` was not found");
    assert_eq!(ran.results()[12]["verdict"], "AC");
    let _able = Worker::start(&server.url(), "python");
    let results = desk.run(&grade(&server.url())).exits(0).results();
    assert!(
        results[..12]
            .iter()
            .all(|result| result["worker"] == "python")
    );
}

#[test]
fn workers_with_different_tools_get_a_warning() {
    needs!("nats-server", "gcc");
    let (server, desk) = (Server::start("-js -sd store"), class(0.0));
    let renamed = |desk: &Desk, command: &mut Command| {
        desk.script(
            "tools/bin/gcc",
            "[ \"$1\" = --version ] && echo gcc 99 || exec /usr/bin/gcc \"$@\"",
        );
        command.env(
            "PATH",
            format!("{}:/usr/bin", desk.path("tools/bin").display()),
        );
    };
    let _workers = [
        Worker::start(&server.url(), "a"),
        Worker::start_with(&server.url(), "b", renamed),
    ];
    for student in 0..8 {
        desk.write(
            &format!("c/s{student}.c"),
            format!("#include <unistd.h>\nint main(void) {{ usleep(10000{student}); }}\n"),
        );
    }
    let ran = desk.run(&format!(
        "grade sum --submissions c --queue {}",
        server.url()
    ));
    ran.exits(0)
        .says("the workers differ in c")
        .says("gcc 99 on b");
}

#[test]
fn a_worker_opens_no_path_and_runs_no_command_for_a_task() {
    needs!("nats-server", "python3");
    let (server, desk) = (Server::start("-js -sd store"), class(0.0));
    let _workers = ["a", "b"].map(|name| Worker::start(&server.url(), name));
    let flags = format!("flags = '-X pycache_prefix={}'", desk.path("lib").display());
    for key in ["readable = ['../lib']", "include = ['../lib']", &flags] {
        desk.write("lib/x", "")
            .write("sum/problem.toml", format!("[languages.python]\n{key}\n"));
        desk.run(&grade(&server.url()))
            .is("JE")
            .says("a worker opens no path");
    }

    // The sender would refuse this too, so a real task is sent again with a command for its sources.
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
    let line = format!("touch {}", desk.path("forged").display());
    task["submission"] =
        serde_json::json!({"Command": {"line": {"Unix": line.as_bytes()}, "language": "python"}});
    tasks.publish(&header[1], &task.to_string());
    wait_until("the refusal is stored", || {
        server.stores("a worker judges only sources")
    });
    slow.finish(run).exits(0);
    assert!(!desk.has("forged"));
}
