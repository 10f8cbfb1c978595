//! Nothing that the server has acknowledged is lost.

use super::{PRINTS_3, TestServer, between, codes, course, require_server, totals};
use crate::support::{BINARY, SUM_PY, report_skipped, require_tools};
use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;
use std::time::Duration;

/// `.ci/server-kills` runs this with `SERVER_KILLS=50`.
#[test]
fn every_acknowledged_submission_outlasts_kills_and_is_judged_once() {
    require_server!();
    let kills = std::env::var("SERVER_KILLS").map_or(5, |count| count.parse().unwrap());
    let (dir, mut moments) = (course(""), fastrand::Rng::with_seed(24));
    let acknowledged = Mutex::new(BTreeMap::new());
    for round in 0..kills {
        let server = TestServer::start(&dir, "");
        std::thread::scope(|scope| {
            for name in ["Ann", "Bob", "김민수"] {
                let (client, mut random, acknowledged) =
                    (server.user(name), moments.fork(), &acknowledged);
                scope.spawn(move || {
                    for number in 0.. {
                        let source = format!(
                            "{}# {name} {round} {number}\n",
                            random
                                .choice([SUM_PY, PRINTS_3, "def (\n", "1 / 0\n"])
                                .unwrap()
                        );
                        match client.try_submit("sum", "main.py", &source) {
                            Err(_) => break,
                            Ok(reply) if reply.status == 429 => {}
                            Ok(reply) => assert!(
                                acknowledged
                                    .lock()
                                    .unwrap()
                                    .insert(
                                        reply.expect(201, "").json()["id"].as_u64().unwrap(),
                                        source
                                    )
                                    .is_none()
                            ),
                        }
                        std::thread::sleep(Duration::from_millis(random.u64(0..30)));
                    }
                });
            }
            std::thread::sleep(Duration::from_millis(moments.u64(20..1200)));
            drop(server);
        });
    }
    let (server, acknowledged) = (
        TestServer::start(&dir, ""),
        acknowledged.into_inner().unwrap(),
    );
    let staff = server.user("staff");
    let (mut sources, mut marks) = (BTreeMap::new(), BTreeMap::new());
    for submission in staff.get("/api/v1/submissions").json().as_array().unwrap() {
        let id = submission["id"].as_u64().unwrap();
        let (result, source) = (
            staff.result(id),
            staff
                .get(&format!("/submissions/{id}/files/0"))
                .expect(200, "")
                .text(),
        );
        dir.write(&format!("class/s{id}/main.py"), &source);
        marks.insert(
            format!("s{id}"),
            [result["verdict"].clone(), result["score"].clone()],
        );
        sources.insert(id, source);
    }
    assert!(
        acknowledged.len() >= kills
            && acknowledged
                .iter()
                .all(|(id, source)| sources.get(id) == Some(source))
    );
    assert_eq!(
        HashSet::<_>::from_iter(sources.values()).len(),
        sources.len()
    );
    let log = dir.read("log");
    let stored = Vec::from_iter(
        log.lines()
            .filter(|line| line.contains("result stored"))
            .map(|line| between(line, " id=", " ")),
    );
    assert!(!stored.is_empty() && HashSet::<_>::from_iter(&stored).len() == stored.len());
    let graded = dir
        .run("grade hw --submissions class --format json --no-cache")
        .results()
        .into_iter();
    assert_eq!(
        marks,
        graded
            .map(|it| (
                it["submission"].as_str().unwrap().into(),
                [it["verdict"].clone(), it["score"].clone()]
            ))
            .collect()
    );
    assert_eq!(
        server.totals(),
        totals(
            &dir.run("grade hw --submissions data --format csv --no-cache")
                .stdout
        )
    );
    println!(
        "{kills} kills, {} submissions acknowledged, {} stored",
        acknowledged.len(),
        sources.len()
    );
}

#[test]
fn a_backup_of_a_running_server_can_be_served_without_the_original_problems() {
    require_server!();
    let dir = course("");
    let server = TestServer::start(&dir, "");
    let [ann, staff] = ["Ann", "staff"].map(|name| server.code(name));
    server.set(&[("title", "자료구조")]);
    server.user("Ann").judge(PRINTS_3);
    dir.run("serve --data data --backup copy").assert_exit(0);
    dir.run("serve --data data --backup copy")
        .assert_exit(2)
        .assert_contains("a new or an empty folder");
    dir.run("serve --data data --listen 127.0.0.1:0")
        .assert_exit(2)
        .assert_contains("in use by another server");
    drop(server);
    ["data", "hw"]
        .iter()
        .for_each(|name| std::fs::remove_dir_all(dir.path(name)).unwrap());
    let server = TestServer::start_with(
        &dir,
        &mut dir.command("serve --data copy --listen 127.0.0.1:0"),
    );
    let ann = server.process.client(&ann);
    ann.get("/submissions/1").expect(200, "자료구조");
    ann.get("/submissions/1/files/0").expect(200, PRINTS_3);
    assert_eq!(ann.judge(SUM_PY)["verdict"], "AC");
    server
        .process
        .client(&staff)
        .get("/staff/reports/csv")
        .expect(200, "Ann,1,,100,AC");
}

#[test]
fn a_full_disk_gives_an_error_and_no_half_stored_submission() {
    require_server!();
    require_tools!("unshare");
    let dir = course("");
    let in_small_disk = |command: &str| {
        dir.command_for(
            "unshare",
            &format!(
                "-rm sh -c 'mkdir -p data && mount -t tmpfs -o size=2m none data && exec {command}'"
            ),
        )
    };
    if !in_small_disk("true").status().unwrap().success() {
        assert!(
            std::env::var("CI").as_deref() != Ok("true"),
            "CI needs user namespaces"
        );
        return report_skipped("a small disk cannot be mounted without user namespaces");
    }
    let server = TestServer::start_with(
        &dir,
        &mut in_small_disk(&format!(
            "{BINARY} serve hw --roster roster.csv --data data --listen 127.0.0.1:0"
        )),
    );
    let data = std::path::PathBuf::from(format!(
        "/proc/{}/root{}",
        server.process.child.id(),
        dir.path("data").display()
    ));
    let [ann, staff] = ["accounts.csv", "staff.csv"]
        .map(|file| server.process.client(&codes(&data.join(file))[0].1));
    ann.judge(PRINTS_3);
    assert!(std::fs::write(data.join("filler"), vec![0; 3 << 20]).is_err());
    // The first has a new file, and the second needs only a new row.
    for source in [SUM_PY, PRINTS_3] {
        ann.try_submit("sum", "main.py", source)
            .unwrap()
            .expect(500, "has saved nothing");
    }
    assert_eq!(
        ann.get("/api/v1/submissions")
            .json()
            .as_array()
            .unwrap()
            .len(),
        1
    );
    staff.get("/staff").expect(200, "No space left");
    std::fs::remove_file(data.join("filler")).unwrap();
    assert_eq!(ann.judge(SUM_PY)["verdict"], "AC");
}
