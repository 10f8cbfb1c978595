//! `minejudge serve`, through HTTP on a loopback port. The tests that use a browser are in `tests/browser`.

mod accounts;
mod api;
mod client;
mod contest;
mod durability;
mod fixes;
mod homework;
mod limits;
mod marking;
mod secrets;
mod starting;
mod statements;

use crate::support::{SUM_PY, TestDir, wait_until};
pub use client::{Client, Reply, ServerProcess, codes};
use serde_json::Value;
use std::fs::File;
use std::process::Command;

/// Passes the sample of `sum`, and fails its other case.
const PRINTS_3: &str = "print(3)\n";
const SLEEPS: &str = "import time\ntime.sleep(100)\n";
const PAST: &str = "2020-01-01T00:00:00Z";
const FUTURE: &str = "2999-01-01T00:00:00Z";

/// Skips the test unless a server can take and judge uploads in Python.
macro_rules! require_server {
    () => {
        $crate::supervisor::require_sandbox!();
        $crate::support::require_tools!("python3");
    };
}
pub(crate) use require_server;

/// Creates the problem `hw/sum` with the cases `large` and `sample`, and a roster of three students.
pub fn course(manifest: &str) -> TestDir {
    TestDir::with_files(&[
        ("hw/sum/problem.toml", manifest),
        ("hw/sum/sample.in", "1 2\n"),
        ("hw/sum/sample.out", "3\n"),
        ("hw/sum/large.in", "40 2\n"),
        ("hw/sum/large.out", "42\n"),
        ("roster.csv", "name,id\nAnn,1\nBob,2\n김민수,3\n"),
    ])
}

/// A server whose data directory is `data`, and whose standard error is added to the file `log`.
pub struct TestServer<'a> {
    dir: &'a TestDir,
    pub process: ServerProcess,
}

impl<'a> TestServer<'a> {
    /// Serves the problems in `hw` to the students of `roster.csv`.
    pub fn start(dir: &'a TestDir, flags: &str) -> Self {
        Self::start_with(
            dir,
            &mut dir.command(&format!(
                "serve hw --roster roster.csv --data data --listen 127.0.0.1:0 {flags}"
            )),
        )
    }

    pub fn start_with(dir: &'a TestDir, command: &mut Command) -> Self {
        // Other commands of the test check that their own temporary folder is left empty.
        std::fs::create_dir_all(dir.path(".server-tmp")).unwrap();
        let log = File::options()
            .create(true)
            .append(true)
            .open(dir.path("log"))
            .unwrap();
        command
            .stderr(log)
            .env("TMPDIR", dir.path(".server-tmp"))
            .env("TZ", "UTC")
            .env("MINEJUDGE_LOG", "minejudge::server=debug");
        let process =
            ServerProcess::start(command).unwrap_or_else(|| panic!("{}", dir.read("log")));
        Self { dir, process }
    }

    pub fn code(&self, name: &str) -> String {
        let file = if name == "staff" {
            "data/staff.csv"
        } else {
            "data/accounts.csv"
        };
        codes(&self.dir.path(file))
            .into_iter()
            .find(|(own, _)| own == name)
            .unwrap()
            .1
    }

    pub fn user(&self, name: &str) -> Client {
        self.process.client(&self.code(name))
    }

    pub fn nobody(&self) -> Client {
        Client::new(&self.process.url, ("user-agent", "test"))
    }

    /// Changes settings as the settings page does.
    #[track_caller]
    pub fn set(&self, fields: &[(&str, &str)]) {
        self.user("staff")
            .post("/staff/settings", fields)
            .expect(303, "");
    }

    /// Returns each student's name and total in the gradebook that staff download.
    #[track_caller]
    pub fn totals(&self) -> String {
        totals(
            &self
                .user("staff")
                .get("/staff/reports/csv")
                .expect(200, "student")
                .text(),
        )
    }

    /// Reloads `sum`, and returns the page that shows what the finished rejudge would change.
    pub fn rejudge(&self) -> String {
        let (staff, mut page) = (self.user("staff"), String::new());
        staff
            .post("/staff/problems/sum", &[("action", "reload")])
            .expect(303, "");
        wait_until("the rejudge is finished", || {
            page = staff.get("/staff/problems/sum").text();
            page.contains("would change")
        });
        page
    }

    pub fn apply_rejudge(&self, page: &str) -> Reply {
        self.user("staff").post(
            "/staff/problems/sum",
            &[
                ("action", "apply"),
                ("seen", between(page, "name=\"seen\" value=\"", "\"")),
            ],
        )
    }
}

impl Drop for TestServer<'_> {
    fn drop(&mut self) {
        let log = self.dir.read("log");
        assert!(
            std::thread::panicking() || !log.contains("panicked"),
            "{log}"
        );
    }
}

#[track_caller]
fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start)
        .and_then(|(_, rest)| rest.split_once(end))
        .unwrap_or_else(|| panic!("no {start} in {text}"))
        .0
}

fn totals(gradebook: &str) -> String {
    let mut sheet = csv::Reader::from_reader(gradebook.as_bytes());
    let total = sheet
        .headers()
        .unwrap()
        .iter()
        .position(|name| name == "total")
        .unwrap();
    let rows = sheet.into_records().map(Result::unwrap);
    Vec::from_iter(rows.map(|row| format!("{} {}", &row[0], &row[total]))).join(", ")
}

/// Returns the time `minutes` from now.
fn in_minutes(minutes: i64) -> String {
    (jiff::Timestamp::now() + jiff::SignedDuration::from_mins(minutes)).to_string()
}

impl Client {
    /// Submits a Python program to `sum`, and returns its result.
    #[track_caller]
    pub fn judge(&self, source: &str) -> Value {
        self.result(self.submit("sum", "main.py", source))
    }

    fn try_right_program(&self) -> Reply {
        self.try_submit("sum", "main.py", SUM_PY).unwrap()
    }
}
