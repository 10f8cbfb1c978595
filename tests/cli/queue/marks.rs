//! Grading through the queue gives the same marks as a local run, even if a worker, the server or
//! `grade` is killed.

use super::cluster::{JETSTREAM_FLAGS, Process, Server, Worker, class};
use crate::support::{RunOutput, TestDir, require_tools, wait_until};
use std::collections::BTreeSet;

fn grade(server: &Server) -> String {
    format!(
        "grade sum --submissions class --format json --queue {} --queue-wait 100s",
        server.url()
    )
}

fn marks(out: RunOutput) -> Vec<String> {
    let mark = |result: &serde_json::Value| {
        let cases = result["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| format!("{} {}", case["verdict"], case["cause"]));
        format!(
            "{} {} {} {:?}",
            result["submission"],
            result["verdict"],
            result["score"],
            Vec::from_iter(cases)
        )
    };
    out.assert_exit(0).results().iter().map(mark).collect()
}

fn local_marks() -> Vec<String> {
    marks(class(0.0).run("grade sum --submissions class --format json"))
}

fn three_workers(server: &Server) -> Vec<Worker> {
    ["a", "b", "c"]
        .map(|name| Worker::start(&server.url(), name))
        .into()
}

#[test]
fn two_concurrent_runs_get_the_local_marks_and_leave_no_source_on_the_server() {
    require_tools!("nats-server", "python3");
    let server = Server::start(JETSTREAM_FLAGS);
    let (workers, dirs) = (three_workers(&server), [class(0.1), class(0.11)]);
    let runs = dirs
        .each_ref()
        .map(|dir| dir.command(&grade(&server)).spawn().unwrap());
    wait_until("the server has a source", || server.stores("private work"));
    for (dir, run) in dirs.iter().zip(runs) {
        let out = dir.wait_for(run);
        let worker_names = BTreeSet::from_iter(
            out.results()
                .iter()
                .map(|result| result["worker"].as_str().unwrap().to_owned()),
        );
        assert!(worker_names.len() > 1, "{out}");
        assert!(
            out.first_result()["toolchain"]
                .as_str()
                .unwrap()
                .starts_with("Python 3")
                && out.first_result()["sandboxed"] == true
        );
        assert_eq!(marks(out), local_marks());
    }
    wait_until("the server has no source", || {
        !server.stores("private work")
    });
    assert!(workers.iter().all(|worker| worker.copies_of("1 10\n") <= 2));
}

#[test]
fn a_task_survives_the_loss_of_its_worker_and_a_server_restart() {
    require_tools!("nats-server", "python3");
    let mut server = Server::start(JETSTREAM_FLAGS);
    let (mut workers, dir) = (three_workers(&server), class(0.4));
    let run = dir.command(&grade(&server)).spawn().unwrap();
    wait_until("a worker has a task", || workers[0].is_judging());
    workers.remove(0);
    wait_until("another has one", || workers[0].is_judging());
    server.restart();
    workers.push(Worker::start(&server.url(), "late"));
    assert_eq!(marks(dir.wait_for(run)), local_marks());
}

#[test]
fn a_killed_grade_resumes() {
    require_tools!("nats-server", "python3");
    let server = Server::start(JETSTREAM_FLAGS);
    let (workers, dir, elsewhere) = (three_workers(&server), class(0.3), TestDir::new());
    let mut results_feed = server.connect().subscribe("minejudge.results.*");
    let first = Process(
        dir.command(&grade(&server))
            .env("TMPDIR", elsewhere.path(".tmp"))
            .spawn()
            .unwrap(),
    );
    (0..4).for_each(|_| drop(results_feed.next()));
    drop((first, workers));

    let _workers = ["x", "y", "z"].map(|name| Worker::start(&server.url(), name));
    let out = dir.run(&grade(&server));
    let kept = out
        .results()
        .into_iter()
        .filter(|result| result["worker"].as_str() < Some("x"));
    assert!((4..12).contains(&kept.count()), "{out}");
    assert_eq!(marks(out), local_marks());
    wait_until("the server has no source", || {
        !server.stores("private work")
    });
}

#[test]
fn a_task_that_loses_three_workers_is_a_judge_error() {
    require_tools!("nats-server", "python3");
    let server = Server::start(JETSTREAM_FLAGS);
    let dir = TestDir::with_files(&[
        ("sum/problem.toml", "[limits]\ntime = '30s'\n"),
        ("sum/1.in", ""),
        ("sum/1.out", "1\n"),
        ("class/ann.py", "import time\ntime.sleep(40)\n"),
    ]);
    let run = dir.command(&grade(&server)).spawn().unwrap();
    for name in ["a", "b", "c"] {
        let worker = Worker::start(&server.url(), name);
        wait_until("it has the task", || worker.is_judging());
    }
    let _last = Worker::start(&server.url(), "d");
    dir.wait_for(run)
        .assert_verdict("JE")
        .assert_score(None)
        .assert_contains("3 workers in turn");
}

#[test]
fn a_time_near_the_limit_is_decided_on_one_worker() {
    require_tools!("nats-server", "gcc");
    let server = Server::start(JETSTREAM_FLAGS);
    let _workers = three_workers(&server);
    let dir = TestDir::with_files(&[
        ("sum/problem.toml", "[limits]\ntime = '400ms'\n"),
        ("sum/1.in", ""),
        ("sum/1.out", ""),
    ]);
    for student in 0..4 {
        let source =
            format!("#include <time.h>\nint main(void) {{ while (clock() < 33{student}000); }}\n");
        dir.write(&format!("class/s{student}.c"), source);
    }
    for (flag, judge) in [("", "a"), ("--settle-on c", "c")] {
        let out = dir
            .run(&format!("{} {flag}", grade(&server)))
            .assert_exit(0);
        assert!(
            out.results().iter().all(|result| result["worker"] == judge),
            "{out}"
        );
    }
    dir.run(&format!("{} --settle-on nobody", grade(&server)))
        .assert_verdict("JE")
        .assert_contains("settled on nobody");
}

#[test]
fn verify_judges_its_submissions_on_workers() {
    require_tools!("nats-server", "python3", "gcc", "make");
    let server = Server::start(JETSTREAM_FLAGS);
    let _worker = Worker::start(&server.url(), "a");
    let dir = TestDir::new();
    dir.copy_from_repo("examples/make-tool", "p/make-tool")
        .copy_from_repo("examples/python-function", "p/python-function")
        .run("new p/fresh");
    let out = dir
        .run(&format!("verify p --format json --queue {}", server.url()))
        .assert_exit(0);
    assert!(
        out.results().len() > 5 && out.results().iter().all(|result| result["worker"] == "a"),
        "{out}"
    );
}

#[test]
fn files_of_any_size_reach_the_worker_whole() {
    require_tools!("nats-server", "python3");
    const CHUNK: usize = 128 * 1024;
    let server = Server::start(JETSTREAM_FLAGS);
    let _worker = Worker::start(&server.url(), "a");
    let dir = TestDir::with_files(&[(
        "class/s.py",
        "import sys\nprint(sum(sys.stdin.buffer.read().strip()))\n",
    )]);
    for size in [0, 1, CHUNK, CHUNK + 1, 20 * CHUNK] {
        let input = String::from_iter("abcdefg".chars().cycle().take(size));
        let sum: u64 = input.bytes().map(u64::from).sum();
        dir.write(&format!("sum/{size}.in"), input)
            .write(&format!("sum/{size}.out"), sum.to_string());
    }
    let out = dir.run(&grade(&server)).assert_exit(0);
    let result = out.first_result();
    assert!(
        result["verdict"] == "AC" && result["worker"] == "a",
        "{out}"
    );
    assert_eq!(result["cases"].as_array().unwrap().len(), 5);
}

#[test]
fn plain_reaches_the_worker() {
    require_tools!("nats-server", "gcc", "ld.gold");
    let server = Server::start(JETSTREAM_FLAGS);
    let _worker = Worker::start(&server.url(), "a");
    let dir = TestDir::with_files(&[("sum/1.in", ""), ("sum/1.out", "plain")]);
    dir.write("class/a.c", include_str!("../../fixtures/linker.c"));
    for (flag, verdict) in [("", "WA"), ("--plain", "AC")] {
        let out = dir.run(&format!("{} {flag}", grade(&server)));
        assert_eq!(out.case_values("verdict"), verdict, "{out}");
    }
}

#[test]
fn a_test_suite_with_hidden_tests_gets_the_local_marks() {
    require_tools!("nats-server");
    crate::suites::require_frameworks!("pytest");
    let (server, dir) = (Server::start(JETSTREAM_FLAGS), TestDir::new());
    let _worker = Worker::start(&server.url(), "a");
    dir.copy_from_repo("examples/pytest", "sum")
        .copy_from_repo("examples/pytest/starter", "class/kim")
        .copy_from_repo("examples/pytest/submissions/wrong_answer", "class/lee");
    let queued = dir.run(&grade(&server));
    assert_eq!(queued.case_values("verdict"), "RE RE RE RE WA AC AC AC");
    assert_eq!(queued.first_result()["worker"], "a");
    assert_eq!(
        marks(queued),
        marks(dir.run("grade sum --submissions class --format json --no-cache"))
    );
}

#[test]
fn plain_builds_each_copy_of_a_source_on_the_worker() {
    require_tools!("nats-server");
    let config = "[languages.x]\nextensions = ['x']\nrun = 'cat {dir}/stamp'\n\
                  compile = ['sh', '-c', 'od -An -N8 -tx8 /dev/urandom > stamp']";
    let dir = TestDir::with_files(&[
        ("sum/problem.toml", config),
        ("sum/1.in", ""),
        ("sum/1.out", "never"),
        ("class/a/main.x", "same"),
        ("class/b/main.x", "same"),
    ]);
    let server = Server::start(JETSTREAM_FLAGS);
    let _worker = Worker::start(&server.url(), "a");
    for (flag, is_shared) in [("", true), ("--plain", false)] {
        let results = dir
            .run(&format!("{} {flag}", grade(&server)))
            .assert_exit(0)
            .results();
        let [a, b] = [0, 1].map(|at| &results[at]["cases"][0]["behaviour"]);
        assert_eq!(a == b, is_shared, "{flag}");
    }
}
