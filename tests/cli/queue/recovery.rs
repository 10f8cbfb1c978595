//! A run goes on after the server has lost its data or `grade` was suspended, and the server keeps
//! nothing of an abandoned run.

use super::cluster::{JETSTREAM_FLAGS, Server, Worker, class, grade};
use crate::support::{require_tools, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use std::time::Duration;

#[test]
fn a_run_survives_a_restart_with_an_empty_store() {
    require_tools!("nats-server", "python3");
    let (mut server, dir) = (Server::start(JETSTREAM_FLAGS), class(0.1));
    let worker = Worker::start(&server.url(), "only");
    let run = dir.command(&grade(&server.url())).spawn().unwrap();
    wait_until("the worker has a task", || worker.is_judging());
    server.restart_empty();
    let results = dir.wait_for(run).assert_exit(0).results();
    assert_eq!(results.iter().filter(|r| r["verdict"] == "AC").count(), 3);
}

#[test]
fn a_suspended_grade_goes_on() {
    require_tools!("nats-server", "python3");
    let (server, dir) = (Server::start(JETSTREAM_FLAGS), class(0.1));
    let worker = Worker::start(&server.url(), "only");
    let arguments = format!("{} --queue-wait 3s", grade(&server.url()));
    let run = dir.command(&arguments).spawn().unwrap();
    wait_until("the worker has a task", || worker.is_judging());
    kill_process(Pid::from_child(&run), Signal::STOP).unwrap();
    // The pause is longer than both --queue-wait and the 8 s after which a worker counts as gone.
    std::thread::sleep(Duration::from_secs(9));
    kill_process(Pid::from_child(&run), Signal::CONT).unwrap();
    dir.wait_for(run).assert_exit(0);
}

#[test]
fn a_later_run_deletes_only_the_buckets_whose_data_has_expired() {
    require_tools!("nats-server", "python3");
    let (server, dir) = (Server::start(JETSTREAM_FLAGS), class(0.0));
    let mut client = server.connect().subscribe("reply");
    let streams = [
        ("OBJ_minejudge-000000000000000a", true, true),
        ("OBJ_minejudge-000000000000000b", true, false),
        ("OBJ_minejudge-000000000000000c", false, false),
        ("OBJ_minejudge-notes", true, true),
    ];
    for (name, is_used, has_expired) in streams {
        let config = format!(r#"{{"name":"{name}"}}"#);
        client.request(&format!("$JS.API.STREAM.CREATE.{name}"), &config);
        if is_used {
            client.request(name, "data");
        }
        if has_expired {
            client.request(&format!("$JS.API.STREAM.PURGE.{name}"), "");
        }
    }
    let mut remaining = || {
        let names = client.request("$JS.API.STREAM.NAMES", "");
        streams.map(|(name, ..)| names.contains(name))
    };
    assert_eq!(remaining(), [true; 4]);
    let _worker = Worker::start(&server.url(), "only");
    dir.run(&grade(&server.url())).assert_exit(0);
    assert_eq!(remaining(), [false, true, true, true]);
}
