//! Workers behind a nats-server, beside judging on one machine.

use crate::measure::{Sample, race};
use crate::workshop::{Workshop, shipped};
use std::cell::Cell;
use std::fs::{self, File};
use std::net::TcpListener;
use std::process::{Child, Command};
use std::time::Duration;

const SHELL: &str =
    "[limits]\ntime = '10s'\n[languages.sh]\nextensions = ['sh']\nrun = 'sh {source}'";

struct Service(Child);

impl Service {
    fn start(shop: &Workshop, mut command: Command, ready: &str) -> Self {
        let log = File::create(shop.path("service.log")).unwrap();
        let mut service = Self(command.stderr(log).spawn().unwrap());
        let said = || fs::read_to_string(shop.path("service.log")).unwrap();
        while !said().contains(ready) {
            assert!(service.0.try_wait().unwrap().is_none(), "{}", said());
            std::thread::sleep(Duration::from_millis(20));
        }
        service
    }

    fn file(&self, name: &str) -> String {
        fs::read_to_string(format!("/proc/{}/{name}", self.0.id())).unwrap()
    }

    /// The kernel counts it in hundredths of a second.
    fn cpu_ms(&self) -> f64 {
        let stat = self.file("stat");
        let ticks = stat.split(' ').skip(13).take(2);
        ticks.map(|n| n.parse::<f64>().unwrap() * 10.0).sum()
    }

    fn figure(&self, file: &str, name: &str) -> f64 {
        let text = self.file(file);
        let mut words = text.split_whitespace().skip_while(|word| *word != name);
        words.nth(1).unwrap().parse().unwrap()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Cluster<'a> {
    shop: &'a Workshop,
    server: Service,
    url: String,
    /// Makes each program differ from all before it, so that no cache serves it.
    programs: Cell<usize>,
}

impl Cluster<'_> {
    /// Each has one job and one core.
    fn workers(&self, count: usize) -> Vec<Service> {
        let start = |at| {
            let mut command = self.shop.command(&format!("taskset -c {}", at % 2));
            command.arg(env!("CARGO_BIN_EXE_minejudge"));
            command.args(["worker", "-j", "1", "--no-cache", "--queue", &self.url]);
            Service::start(self.shop, command, "takes tasks")
        };
        (0..count).map(start).collect()
    }

    fn enrol(&self, count: usize, extension: &str, source: &str) {
        let _ = fs::remove_dir_all(self.shop.path("queued"));
        for student in 0..count {
            let number = self.programs.replace(self.programs.get() + 1);
            let source = source.replace("NUMBER", &number.to_string());
            (self.shop).write(&format!("queued/s{student}.{extension}"), source);
        }
    }

    fn grade(&self, problem: &str, flags: &str) -> Sample {
        let sample = (self.shop).run(&format!(
            "minejudge grade {problem} --submissions queued --report queued.csv {flags}"
        ));
        let marks = fs::read_to_string(self.shop.path("queued.csv")).unwrap();
        assert!(marks.lines().skip(1).all(|row| row.contains(",100,")));
        sample
    }

    fn by_queue(&self, problem: &str) -> Sample {
        self.grade(problem, &format!("--queue {}", self.url))
    }

    fn beside_one_machine(&self) {
        let problem = shipped("boj-4396");
        let source = fs::read_to_string(problem.join("submissions/accepted/solution.cpp")).unwrap();
        let (problem, _workers) = (problem.to_str().unwrap(), self.workers(2));
        let enrol = || self.enrol(200, "cpp", &format!("{source}\nint student = NUMBER;\n"));
        let here = || {
            enrol();
            self.grade(problem, "-j 2 --no-cache")
        };
        let there = || {
            enrol();
            self.by_queue(problem)
        };
        race(7, ("-j 2", &here), ("two workers", &there));
    }

    fn on_sleepers(&self) {
        let by = |count| {
            let _workers = self.workers(count);
            self.enrol(64, "sh", "sleep 2; echo 1 # NUMBER");
            self.by_queue("shell")
        };
        race(1, ("one worker", &|| by(1)), ("32 workers", &|| by(32)));
    }

    fn cost_to_the_server(&self) {
        let (_workers, server) = (self.workers(32), &self.server);
        let before = server.cpu_ms();
        std::thread::sleep(Duration::from_secs(10));
        let idle = (server.cpu_ms() - before) / 10.0 / 32.0;
        println!("an idle worker costs the server {idle:.2} ms of CPU a second");
        self.enrol(1000, "sh", "echo 1 # NUMBER");
        let before = (server.cpu_ms(), server.figure("io", "wchar:"));
        let seconds = self.by_queue("shell").seconds;
        println!(
            "1,000 tasks take {seconds:.1} s; each costs the server {:.1} ms of CPU and {:.0} KiB written; \
             its peak is {:.0} MiB",
            (server.cpu_ms() - before.0) / 1000.0,
            (server.figure("io", "wchar:") - before.1) / 1000.0 / 1024.0,
            server.figure("status", "VmHWM:") / 1024.0
        );
    }
}

pub fn workers(shop: &Workshop) {
    if !cfg!(feature = "queue") || which::which("nats-server").is_err() {
        return println!("not measured: it needs `--features queue`, and nats-server on PATH");
    }
    for (name, text) in [("problem.toml", SHELL), ("1.in", ""), ("1.out", "1")] {
        shop.write(&format!("shell/{name}"), text);
    }
    let port = TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr());
    let port = port.unwrap().port();
    let server = shop.command(&format!("nats-server -js -sd nats -a 127.0.0.1 -p {port}"));
    let cluster = Cluster {
        shop,
        server: Service::start(shop, server, "Server is ready"),
        url: format!("nats://127.0.0.1:{port}"),
        programs: Cell::new(0),
    };
    cluster.beside_one_machine();
    cluster.on_sleepers();
    cluster.cost_to_the_server();
}
