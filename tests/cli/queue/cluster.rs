//! A NATS server and workers for one test. They are killed when the test ends.

use crate::support::{TestDir, files_under, wait_until};
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};

pub const JETSTREAM_FLAGS: &str = "-js -sd store";

pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
}

pub struct Server {
    process: Option<Process>,
    port: u16,
    flags: String,
    dir: TestDir,
}

impl Server {
    pub fn start(flags: &str) -> Self {
        let mut server = Self {
            process: None,
            port: free_port(),
            flags: flags.into(),
            dir: TestDir::new(),
        };
        server.restart();
        server
    }

    pub fn restart(&mut self) {
        self.process = None;
        let flags = format!("-a 127.0.0.1 -p {} -l log {}", self.port, self.flags);
        self.dir.write("log", "");
        self.process = Some(Process(
            self.dir.command_for("nats-server", &flags).spawn().unwrap(),
        ));
        wait_until("the server is ready", || {
            self.dir.read("log").contains("Server is ready")
        });
    }

    /// Restarts the server without the data that it kept in the directory `store`.
    pub fn restart_empty(&mut self) {
        self.process = None;
        std::fs::remove_dir_all(self.dir.path("store")).unwrap();
        self.restart();
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    /// Returns whether any of the server's files contains `text`.
    pub fn stores(&self, text: &str) -> bool {
        let entries = walkdir::WalkDir::new(self.dir.path(""))
            .into_iter()
            .flatten();
        let mut files = entries.filter_map(|entry| std::fs::read(entry.path()).ok());
        files.any(|bytes| memchr::memmem::find(&bytes, text.as_bytes()).is_some())
    }

    pub fn connect(&self) -> RawClient {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream
            .set_read_timeout(Some(std::time::Duration::from_secs(120)))
            .unwrap();
        stream
            .write_all(b"CONNECT {\"verbose\":false}\r\n")
            .unwrap();
        RawClient(BufReader::new(stream))
    }
}

/// A minimal client that uses the NATS text protocol directly over TCP.
pub struct RawClient(BufReader<TcpStream>);

impl RawClient {
    fn line_starting(&mut self, start: &str) -> String {
        loop {
            let mut line = String::new();
            assert!(self.0.read_line(&mut line).unwrap() > 0);
            if line.starts_with("PING") {
                self.0.get_mut().write_all(b"PONG\r\n").unwrap();
            } else if line.starts_with(start) {
                return line;
            }
        }
    }

    pub fn subscribe(mut self, subject: &str) -> Self {
        write!(self.0.get_mut(), "SUB {subject} 1\r\nPING\r\n").unwrap();
        self.line_starting("PONG");
        self
    }

    /// Waits for the next message, and returns the words of its header and its one-line body.
    pub fn next(&mut self) -> (Vec<String>, String) {
        let header = self.line_starting("MSG");
        (
            header.split_whitespace().map(Into::into).collect(),
            self.line_starting("").trim_end().into(),
        )
    }

    /// Sends a request and returns the reply. The client must have subscribed to `reply`.
    pub fn request(&mut self, subject: &str, text: &str) -> String {
        self.publish(&format!("{subject} reply"), text);
        self.next().1
    }

    pub fn publish(&mut self, subject: &str, text: &str) {
        write!(
            self.0.get_mut(),
            "PUB {subject} {}\r\n{text}\r\n",
            text.len()
        )
        .unwrap();
    }
}

/// A worker process. It has its own directory, so it shares no file with other processes.
pub struct Worker {
    _process: Process,
    pub dir: TestDir,
}

impl Worker {
    pub fn start(url: &str, name: &str) -> Self {
        Self::start_with(url, name, |_, _| {})
    }

    pub fn start_with(url: &str, name: &str, prepare: impl FnOnce(&TestDir, &mut Command)) -> Self {
        let dir = TestDir::new();
        let mut command = dir.command(&format!(
            "worker --queue {url} --name {name} -j 1 --no-cache"
        ));
        prepare(&dir, command.stderr(File::create(dir.path("log")).unwrap()));
        let mut process = Process(command.spawn().unwrap());
        wait_until("the worker is ready", || {
            assert!(
                process.0.try_wait().unwrap().is_none(),
                "{}",
                dir.read("log")
            );
            dir.read("log").contains("takes tasks")
        });
        Self {
            _process: process,
            dir,
        }
    }

    /// Returns whether the worker has a submission's source in a work directory.
    pub fn is_judging(&self) -> bool {
        let mut entries = walkdir::WalkDir::new(self.dir.path(".tmp"))
            .into_iter()
            .flatten();
        entries.any(|entry| {
            entry
                .path()
                .extension()
                .is_some_and(|extension| extension == "py")
        })
    }

    pub fn copies_of(&self, text: &str) -> usize {
        files_under(&self.dir.path(".tmp"))
            .iter()
            .filter(|(_, bytes)| bytes == text.as_bytes())
            .count()
    }
}

/// Creates a class of twelve students with four different marks. Each case takes `sleep` seconds.
pub fn class(sleep: f64) -> TestDir {
    let dir = TestDir::with_files(&[("sum/problem.toml", "[limits]\ntime = '20s'\n")]);
    for case in 1..=3 {
        dir.write(&format!("sum/{case}.in"), format!("{case} 10\n"))
            .write(&format!("sum/{case}.out"), format!("{}\n", case + 10));
    }
    for student in 0..12 {
        let last = [
            "print(a + b)",
            "print(b + min(a, 2))",
            "print(a + b // (a - 1))",
            "print(a +",
        ][student % 4];
        let source = format!(
            "# private work {student}\nimport time\ntime.sleep({sleep})\na, b = map(int, input().split())\n{last}\n"
        );
        dir.write(&format!("class/s{student}.py"), source);
    }
    dir
}

pub fn grade(url: &str) -> String {
    format!("grade sum --submissions class --format json --queue {url}")
}
