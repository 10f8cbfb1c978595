//! `serve --queue`.

use super::cluster::{JETSTREAM_FLAGS, Server, Worker};
use crate::serve::{TestServer, course, require_server};
use crate::support::{SUM_PY, require_tools, wait_until};

#[test]
fn a_server_s_submissions_wait_for_a_worker_and_are_judged_there() {
    require_server!();
    require_tools!("nats-server");
    let (mut nats, dir) = (Server::start(JETSTREAM_FLAGS), course(""));
    let server = TestServer::start(&dir, &format!("--queue {}", nats.url()));
    let [ann, bob, staff] = ["Ann", "Bob", "staff"].map(|name| server.user(name));
    let ids = [&ann, &bob].map(|student| student.submit("sum", "main.py", SUM_PY));
    wait_until("staff are told", || {
        staff
            .get("/staff")
            .text()
            .contains("no worker of this version")
    });
    assert_eq!(ann.get("/api/v1/submissions/1").json()["status"], "queued");
    let _worker = Worker::start(&nats.url(), "a");
    for result in ids.map(|id| staff.result(id)) {
        assert!(
            result["verdict"] == "AC" && result["worker"] == "a",
            "{result}"
        );
    }
    nats.restart();
    assert_eq!(bob.judge("print(3)")["score"], 50.0);
    dir.write("hw/sum/large.out", "3\n");
    server.apply_rejudge(&server.rejudge()).expect(303, "");
    assert_eq!(server.totals(), "Ann 50, Bob 100, 김민수 0");
}
