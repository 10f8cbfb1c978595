//! One student cannot hold up the rest.

use super::{PRINTS_3, SLEEPS, TestServer, course, require_server};
use crate::support::{SUM_PY, wait_until};
use std::io::{Read, Write};
use std::net::TcpStream;

#[test]
fn a_student_with_slow_submissions_delays_only_their_own() {
    require_server!();
    let dir = course("cases = ['sample']\n[limits]\ntime = 100");
    let server = TestServer::start(&dir, "-j 2");
    let [ann, bob] = ["Ann", "Bob"].map(|name| server.user(name));
    for _ in 0..10 {
        ann.submit("sum", "main.py", SLEEPS);
    }
    ann.try_right_program()
        .expect(429, "10 submissions that are not judged yet");
    assert_eq!(bob.judge(SUM_PY)["verdict"], "AC");
    assert_eq!(
        [1, 2].map(|id| ann.get(&format!("/api/v1/submissions/{id}")).json()["status"].clone()),
        ["running", "queued"]
    );
    server
        .user("staff")
        .get("/staff")
        .expect(200, "Without a verdict<dd>10<");
}

#[test]
fn a_new_submission_goes_before_a_rejudge() {
    require_server!();
    let dir = course("cases = ['sample']\n[limits]\ntime = 100");
    let server = TestServer::start(&dir, "-j 1");
    let [ann, bob, staff] = ["Ann", "Bob", "staff"].map(|name| server.user(name));
    (0..30).for_each(|_| drop(ann.judge("import time\ntime.sleep(2 * (input() != '1 2'))")));
    dir.write("hw/sum/sample.in", "2 1\n");
    staff
        .post("/staff/problems/sum", &[("action", "reload")])
        .expect(303, "");
    assert_eq!(bob.judge(PRINTS_3)["verdict"], "AC");
    let page = staff.get("/staff/problems/sum").text();
    assert!(
        super::between(&page, "Rejudging: ", " left")
            .parse::<u32>()
            .unwrap()
            > 10
    );
}

#[test]
fn uploads_and_stored_bytes_have_limits() {
    require_server!();
    let dir = course("");
    let server = TestServer::start(&dir, "");
    let (ann, limit) = (server.user("Ann"), 16 << 20);
    for size in [limit + 1, 2 * limit] {
        ann.try_submit("sum", "a.pdf", vec![b'x'; size])
            .unwrap()
            .expect(413, "at most 16 MiB");
    }
    let names = Vec::from_iter((0..201).map(|number| format!("{number}.txt")));
    let files = Vec::from_iter(names.iter().map(|name| (&**name, &b""[..])));
    ann.upload("/api/v1/submissions", &[("problem", "sum")], &files)
        .unwrap()
        .expect(413, "200 files");
    ann.result(ann.submit("sum", "a.pdf", vec![b'x'; limit]));
    // This stands for 15 more uploads of that size.
    rusqlite::Connection::open(dir.path("data/minejudge.db"))
        .unwrap()
        .execute("UPDATE submissions SET bytes = bytes * 16", [])
        .unwrap();
    ann.try_right_program().expect(413, "at most 256 MiB");
    server.user("Bob").try_right_program().expect(201, "");
}

#[test]
fn open_requests_and_slow_requests_have_limits() {
    require_server!();
    let dir = course("");
    let server = TestServer::start(&dir, "");
    let ann = server.user("Ann");
    let slow = [
        "GET / HTTP/1.1\r\nHost: loc",
        "POST /sign-in HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nco",
    ]
    .map(|start| {
        let mut stream = TcpStream::connect(ann.url.trim_start_matches("http://")).unwrap();
        stream
            .set_read_timeout(Some(std::time::Duration::from_secs(120)))
            .unwrap();
        stream.write_all(start.as_bytes()).map(|()| stream).unwrap()
    });
    let streams = Vec::from_iter((0..32).map(|_| ann.open("GET", "/events", None).unwrap()));
    assert!(streams.iter().all(|stream| stream.status() == 200));
    ann.get("/").expect(429, "32 requests open");
    server.user("Bob").get("/").expect(200, "");
    drop(streams);
    wait_until("the streams are closed", || ann.get("/").status == 200);
    let [_, unfinished_form] = slow.map(|mut stream| {
        let mut answer = String::new();
        stream.read_to_string(&mut answer).map(|_| answer).unwrap()
    });
    assert!(
        unfinished_form.starts_with("HTTP/1.1 408"),
        "{unfinished_form}"
    );
}
