//! Measures `minejudge serve`: a burst of submissions, the time to a verdict, open pages, and growth.

#[path = "../../tests/cli/serve/client.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod client;

use crate::bench_dir::BenchDir;
use crate::measure::{Sample, compare, median, on_two_threads};
use client::{Client, ServerProcess, codes};
use std::cell::Cell;
use std::io::Read;
use std::process::Stdio;
use std::time::{Duration, Instant};

const ACCOUNTS: usize = 1000;
const BURST: Duration = Duration::from_secs(60);

struct BenchServer {
    process: ServerProcess,
    staff: Client,
    students: Vec<Client>,
}

impl BenchServer {
    fn start(dir: &BenchDir, data: &str) -> Self {
        let mut command = dir.command(&format!("minejudge serve sum --roster roster.csv --data {data} --ranking points --listen 127.0.0.1:0 -j 2"));
        let process =
            ServerProcess::start(command.stderr(Stdio::null()).env("TMPDIR", dir.path("tmp")))
                .expect("the server starts");
        let clients = |file: &str| {
            Vec::from_iter(
                codes(&dir.path(&format!("{data}/{file}")))
                    .iter()
                    .map(|(_, code)| process.client(code)),
            )
        };
        Self {
            staff: clients("staff.csv").remove(0),
            students: clients("accounts.csv"),
            process,
        }
    }

    /// Returns the server's peak resident memory in MiB.
    fn peak_memory(&self) -> f64 {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.process.child.id())).unwrap();
        let kib = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?
                .split_whitespace()
                .next()?
                .parse::<f64>()
                .ok()
        });
        kib.unwrap() / 1024.0
    }
}

/// Returns a right program, which differs for each number.
fn program(number: usize) -> String {
    format!(
        "#include <stdio.h>\nint number = {number};\nint main(void) {{ int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }}\n"
    )
}

fn timed(work: impl FnOnce()) -> Sample {
    let start = Instant::now();
    work();
    Sample {
        seconds: start.elapsed().as_secs_f64(),
        memory: 0.0,
    }
}

fn burst(server: &BenchServer, graded: Sample) {
    let (start, numbers) = (Instant::now(), Vec::from_iter(0..ACCOUNTS));
    let arrived = on_two_threads(&numbers, |&number| {
        std::thread::sleep(
            (BURST * number as u32 / ACCOUNTS as u32).saturating_sub(start.elapsed()),
        );
        server.students[number].submit("sum", "main.c", program(number));
    });
    (1..=ACCOUNTS as u64)
        .rev()
        .take(100)
        .for_each(|id| drop(server.staff.result(id)));
    let (judged, list) = (
        start.elapsed().as_secs_f64(),
        server.staff.get("/api/v1/submissions").json(),
    );
    let accepted = list
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["verdict"] == "AC")
        .count();
    println!(
        "{accepted} of {ACCOUNTS} accepted; the last arrived after {:.1} s and all were judged {:.2} s later; grade takes {:.1} s",
        arrived.seconds,
        judged - arrived.seconds,
        graded.seconds
    );
    assert_eq!(accepted, ACCOUNTS);
}

fn time_to_verdict(dir: &BenchDir, server: &BenchServer) {
    let count = Cell::new(ACCOUNTS);
    let new_program = || program(count.replace(count.get() + 1));
    let run = || {
        dir.write("main.c", new_program());
        dir.run("minejudge run sum -s main.c -j 2")
    };
    let student = &server.students[0];
    let upload = || {
        timed(|| {
            assert_eq!(
                student.result(student.submit("sum", "main.c", new_program()))["verdict"],
                "AC"
            )
        })
    };
    compare(
        21,
        ("minejudge run", &run),
        ("from upload to verdict", &upload),
    );
    let idle = median((0..21).map(|_| upload().seconds));
    // With a new flag, the rejudge must compile each program again.
    dir.write("sum/problem.toml", "[languages.c]\nflags = '-DCHANGED'");
    server
        .staff
        .post("/staff/problems/sum", &[("action", "reload")])
        .expect(303, "");
    let busy = median((0..21).map(|_| upload().seconds));
    server
        .staff
        .get("/staff/problems/sum")
        .expect(200, "Rejudging: ");
    server
        .staff
        .post("/staff/problems/sum", &[("action", "discard")])
        .expect(303, "");
    println!(
        "while {ACCOUNTS} rejudges wait: {:.2}x the idle time ({:.1} ms and {:.1} ms)",
        busy / idle,
        busy * 1e3,
        idle * 1e3
    );
}

/// Opens a problem's page with its stream for every account. Each page then updates itself once.
fn open_pages(server: &BenchServer) {
    let open = |student: &Client| {
        student.get("/problems/sum").expect(200, "Submission");
        let mut stream = student
            .open("GET", &format!("/events?since={}", i64::MAX), None)
            .unwrap()
            .into_body()
            .into_reader();
        stream.read_exact(&mut [0; 3]).map(|()| stream).unwrap()
    };
    let mut streams = Vec::from_iter(server.students.iter().map(open));
    server
        .staff
        .post("/questions", &[("text", "Ten minutes are left.")])
        .expect(303, "");
    streams
        .iter_mut()
        .for_each(|stream| stream.read_exact(&mut [0; 3]).unwrap());
    on_two_threads(&server.students, |student| {
        drop(student.get("/problems/sum").expect(200, ""))
    });
    println!(
        "with {ACCOUNTS} live pages open, the server has peaked at {:.0} MiB",
        server.peak_memory()
    );
}

/// Starts a server on a copy of the data, in which each of the burst's submissions is stored `copies` times.
fn with_stored(dir: &BenchDir, copies: usize) -> BenchServer {
    let data = format!("data-{copies}");
    dir.run(&format!("cp -a data {data}"));
    let database = rusqlite::Connection::open(dir.path(&format!("{data}/minejudge.db"))).unwrap();
    database.execute_batch(&format!("DELETE FROM results WHERE submission > {ACCOUNTS}; DELETE FROM submissions WHERE id > {ACCOUNTS}")).unwrap();
    for offset in (1..copies).map(|copy| copy * ACCOUNTS) {
        let copy = format!(
            "INSERT INTO submissions (id, account, problem, time, bytes, files, code_version) SELECT id + {offset}, account, problem, time, bytes, files, code_version FROM submissions WHERE id <= {ACCOUNTS};
             INSERT INTO results SELECT submission + {offset}, slot, fault, summary, report FROM results WHERE submission <= {ACCOUNTS}"
        );
        database.execute_batch(&copy).unwrap();
    }
    drop(database);
    BenchServer::start(dir, &data)
}

fn growth(dir: &BenchDir) {
    let servers = [10, 100].map(|copies| with_stored(dir, copies));
    for path in ["/problems/sum", "/scoreboard"] {
        let count = Cell::new(0);
        // Each request follows a new result, as in a running contest.
        let ask = |server: &BenchServer| {
            let [submitter, viewer] = [0, 500].map(|offset| &server.students[count.get() + offset]);
            submitter.result(submitter.submit("sum", "main.c", program(0)));
            count.set(count.get() + 1);
            timed(|| drop(viewer.get(path).expect(200, "")))
        };
        println!(
            "the first {path}: {:.1?} ms",
            servers.each_ref().map(|server| ask(server).seconds * 1e3)
        );
        compare(
            51,
            ("that with 10,000", &|| ask(&servers[0])),
            (&format!("{path} with 100,000 submissions"), &|| {
                ask(&servers[1])
            }),
        );
    }
}

pub fn online_judge(dir: &BenchDir) {
    let mut files = rustix::process::getrlimit(rustix::process::Resource::Nofile);
    files.current = files.maximum;
    rustix::process::setrlimit(rustix::process::Resource::Nofile, files).unwrap();
    for (name, number) in [("sample", 2), ("2", 20), ("3", 200)] {
        dir.write(&format!("sum/{name}.in"), format!("1 {number}\n"));
        dir.write(&format!("sum/{name}.out"), format!("{}\n", number + 1));
    }
    dir.write("tmp/.keep", "");
    dir.write(
        "roster.csv",
        String::from("name,id\n")
            + &String::from_iter(
                (1..=ACCOUNTS).map(|number| format!("student {number},{number}\n")),
            ),
    );
    (0..ACCOUNTS)
        .for_each(|number| dir.write(&format!("sum-class/s{number}/main.c"), program(number)));
    let graded = dir.run("minejudge grade sum --submissions sum-class -j 2 -q --no-cache");
    let server = BenchServer::start(dir, "data");
    burst(&server, graded);
    time_to_verdict(dir, &server);
    open_pages(&server);
    drop(server);
    growth(dir);
}
