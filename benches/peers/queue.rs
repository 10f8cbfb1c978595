//! Benchmarks workers that take tasks from a nats-server, compared with judging on one machine.

use crate::bench_dir::{BenchDir, case_path};
use crate::measure::{Sample, compare};
use std::cell::Cell;
use std::fs::{self, File};
use std::net::TcpListener;
use std::process::{Child, Command};
use std::time::Duration;

const SHELL: &str =
    "[limits]\ntime = '10s'\n[languages.sh]\nextensions = ['sh']\nrun = 'sh {source}'";

/// A background process that is killed when this value is dropped.
struct Service(Child);

impl Service {
    /// Starts `command`, and waits until its stderr contains `ready`.
    fn start(dir: &BenchDir, mut command: Command, ready: &str) -> Self {
        let log = File::create(dir.path("service.log")).unwrap();
        let mut service = Self(command.stderr(log).spawn().unwrap());
        let said = || fs::read_to_string(dir.path("service.log")).unwrap();
        while !said().contains(ready) {
            assert!(service.0.try_wait().unwrap().is_none(), "{}", said());
            std::thread::sleep(Duration::from_millis(20));
        }
        service
    }

    fn file(&self, name: &str) -> String {
        fs::read_to_string(format!("/proc/{}/{name}", self.0.id())).unwrap()
    }

    /// Returns the CPU time used so far. The kernel reports it in hundredths of a second.
    fn cpu_ms(&self) -> f64 {
        let stat = self.file("stat");
        let ticks = stat.split(' ').skip(13).take(2);
        ticks.map(|n| n.parse::<f64>().unwrap() * 10.0).sum()
    }

    /// Returns the number after `name` in one of the process's `/proc` files.
    fn proc_value(&self, file: &str, name: &str) -> f64 {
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

/// A local nats-server, to which workers can be added.
struct Cluster<'a> {
    dir: &'a BenchDir,
    server: Service,
    url: String,
    /// The number of programs written so far. Each new program contains this number, so that no
    /// program is found in the cache.
    programs: Cell<usize>,
}

impl Cluster<'_> {
    /// Starts `count` workers. Each worker runs one job at a time and is pinned to one core.
    fn workers(&self, count: usize) -> Vec<Service> {
        let start = |at| {
            let mut command = self.dir.command(&format!("taskset -c {}", at % 2));
            command.arg(crate::bench_dir::binary());
            command.args(["worker", "-j", "1", "--no-cache", "--queue", &self.url]);
            Service::start(self.dir, command, "takes tasks")
        };
        (0..count).map(start).collect()
    }

    /// Writes a source file for each of `count` students. Each file is `source` with `NUMBER`
    /// replaced by a unique number.
    fn write_class(&self, count: usize, extension: &str, source: &str) {
        let _ = fs::remove_dir_all(self.dir.path("queued"));
        for student in 0..count {
            let number = self.programs.replace(self.programs.get() + 1);
            let source = source.replace("NUMBER", &number.to_string());
            (self.dir).write(&format!("queued/s{student}.{extension}"), source);
        }
    }

    fn grade(&self, problem: &str, flags: &str) -> Sample {
        let sample = (self.dir).run(&format!(
            "minejudge grade {problem} --submissions queued --report queued.csv {flags}"
        ));
        let marks = fs::read_to_string(self.dir.path("queued.csv")).unwrap();
        assert!(marks.lines().skip(1).all(|row| row.contains(",100,")));
        sample
    }

    fn by_queue(&self, problem: &str) -> Sample {
        self.grade(problem, &format!("--queue {}", self.url))
    }

    fn compare_with_one_machine(&self) {
        let problem = case_path("boj-4396");
        let source = fs::read_to_string(problem.join("submissions/accepted/solution.cpp")).unwrap();
        let (problem, _workers) = (problem.to_str().unwrap(), self.workers(2));
        let write_class =
            || self.write_class(200, "cpp", &format!("{source}\nint student = NUMBER;\n"));
        let locally = || {
            write_class();
            self.grade(problem, "-j 2 --no-cache")
        };
        let on_workers = || {
            write_class();
            self.by_queue(problem)
        };
        compare(7, ("-j 2", &locally), ("two workers", &on_workers));
    }

    fn measure_scaling(&self) {
        let by = |count| {
            let _workers = self.workers(count);
            self.write_class(64, "sh", "sleep 2; echo 1 # NUMBER");
            self.by_queue("shell")
        };
        compare(1, ("one worker", &|| by(1)), ("32 workers", &|| by(32)));
    }

    fn measure_server_cost(&self) {
        let (_workers, server) = (self.workers(32), &self.server);
        let before = server.cpu_ms();
        std::thread::sleep(Duration::from_secs(10));
        let idle = (server.cpu_ms() - before) / 10.0 / 32.0;
        println!("an idle worker costs the server {idle:.2} ms of CPU a second");
        self.write_class(1000, "sh", "echo 1 # NUMBER");
        let before = (server.cpu_ms(), server.proc_value("io", "wchar:"));
        let seconds = self.by_queue("shell").seconds;
        println!(
            "1,000 tasks take {seconds:.1} s; each costs the server {:.1} ms of CPU and {:.0} KiB written; \
             its peak is {:.0} MiB",
            (server.cpu_ms() - before.0) / 1000.0,
            (server.proc_value("io", "wchar:") - before.1) / 1000.0 / 1024.0,
            server.proc_value("status", "VmHWM:") / 1024.0
        );
    }
}

pub fn workers(dir: &BenchDir) {
    if !cfg!(feature = "queue") || which::which("nats-server").is_err() {
        return println!("not measured: it needs `--features queue`, and nats-server on PATH");
    }
    for (name, text) in [("problem.toml", SHELL), ("1.in", ""), ("1.out", "1")] {
        dir.write(&format!("shell/{name}"), text);
    }
    let port = TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr());
    let port = port.unwrap().port();
    let server = dir.command(&format!("nats-server -js -sd nats -a 127.0.0.1 -p {port}"));
    let cluster = Cluster {
        dir,
        server: Service::start(dir, server, "Server is ready"),
        url: format!("nats://127.0.0.1:{port}"),
        programs: Cell::new(0),
    };
    cluster.compare_with_one_machine();
    cluster.measure_scaling();
    cluster.measure_server_cost();
}
