//! A folder to work in, and minejudge run inside it.

use crate::supervisor;
use serde_json::Value;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_minejudge");
pub const SUM_C: &str = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
pub const SUM_PY: &str = "print(sum(map(int, input().split())))\n";

/// Ends the test, and says so, where a tool is missing. Under `CI=true` that is a failure.
macro_rules! needs {
    ($($tool:expr),+) => {
        if ![$($tool),+].iter().all(|tool| $crate::support::has(tool)) {
            return;
        }
    };
}
pub(crate) use needs;

pub fn has(tool: &str) -> bool {
    let found = std::env::split_paths(&std::env::var_os("PATH").unwrap())
        .any(|folder| folder.join(tool).is_file());
    if !found {
        assert!(
            std::env::var("CI").as_deref() != Ok("true"),
            "CI needs `{tool}`"
        );
        skipped(&format!("`{tool}` is not installed"));
    }
    found
}

/// Written past the test harness, which hides what passing tests print.
pub fn skipped(why: &str) {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    let line = format!("SKIPPED {test}: {why}\n");
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

pub fn in_package(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Ends the test, and says so, unless it runs as root. Under `CI=true` that is a failure.
macro_rules! needs_root {
    () => {
        if !$crate::support::is_root() {
            assert!(
                std::env::var("CI").as_deref() != Ok("true"),
                "CI needs root"
            );
            return $crate::support::skipped("only root can run programs as another user");
        }
    };
}
pub(crate) use needs_root;

/// Gives up long after any machine would have got there; it is no measure of speed.
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(
            start.elapsed() < Duration::from_secs(120),
            "gave up waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// The processes whose command line holds `marker`.
pub fn processes_with(marker: &str) -> usize {
    let lines = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| fs::read(entry.path().join("cmdline")).ok());
    lines
        .filter(|line| {
            String::from_utf8_lossy(line)
                .replace('\0', " ")
                .contains(marker)
        })
        .count()
}

pub fn files_under(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files
        .map(|entry| {
            (
                entry.relative_path().to_owned(),
                fs::read(entry.path()).unwrap(),
            )
        })
        .collect()
}

pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        for folder in ["", ".tmp", ".cache"] {
            fs::create_dir_all(desk.path(folder)).unwrap();
            desk.chmod(folder, 0o777);
        }
        desk
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self::new();
        for (name, text) in files {
            desk.write(name, text);
        }
        desk
    }

    /// One case, in the folder that `run` finds by default.
    pub fn with_case(input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Self {
        let desk = Self::new();
        desk.write("cases/1.in", input).write("cases/1.out", answer);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn chmod(&self, name: &str, mode: u32) -> &Self {
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(mode)).unwrap();
        self
    }

    pub fn script(&self, name: &str, body: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{body}\n"))
            .chmod(name, 0o755)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// Copies a folder of the package here.
    pub fn copy(&self, from: &str, to: &str) -> &Self {
        for (name, bytes) in files_under(&in_package(from)) {
            self.write(&format!("{to}/{}", name.display()), bytes);
        }
        self
    }

    pub fn zip(&self, folder: &str, prefix: &str, name: &str) -> &Self {
        let mut archive = zip::ZipWriter::new(fs::File::create(self.path(name)).unwrap());
        for (file, bytes) in files_under(&self.path(folder)) {
            archive
                .start_file(
                    format!("{prefix}{}", file.display()),
                    zip::write::SimpleFileOptions::default(),
                )
                .unwrap();
            archive.write_all(&bytes).unwrap();
        }
        archive.finish().unwrap();
        self
    }

    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
        let mut words = shlex::split(arguments).unwrap();
        if program.as_ref().as_encoded_bytes().ends_with(b"minejudge") {
            supervisor::choose_isolation(&mut words);
        }
        let mut command = Command::new(program);
        command.args(words).current_dir(self.0.path());
        command
            .env("TMPDIR", self.path(".tmp"))
            .env("XDG_CACHE_HOME", self.path(".cache"))
            .env("XDG_CONFIG_HOME", self.path(".config"));
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.program(BINARY, arguments)
    }

    pub fn is_tidy(&self) -> bool {
        fs::read_dir(self.path(".tmp")).unwrap().next().is_none()
    }

    /// No run may panic, or leave a temporary file behind.
    pub fn finish(&self, child: Child) -> Ran {
        let output = child.wait_with_output().unwrap();
        let ran = Ran {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        };
        assert!(!ran.stderr.contains("panicked"), "{ran}");
        assert!(self.is_tidy(), "temporary files remain\n{ran}");
        ran
    }

    pub fn execute(&self, command: &mut Command) -> Ran {
        self.finish(command.spawn().unwrap())
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.execute(&mut self.command(arguments))
    }

    /// `run` with these arguments, as JSON.
    pub fn judge(&self, arguments: &str) -> Ran {
        self.run(&format!("run --format json {arguments}"))
    }

    pub fn judge_command(&self, command: &str, arguments: &str) -> Ran {
        self.judge(&format!(
            "--cmd {} {arguments}",
            shlex::try_quote(command).unwrap()
        ))
    }
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl std::fmt::Display for Ran {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "exit code {:?}\n--- stdout\n{:.6000}\n--- stderr\n{:.3000}",
            self.code, self.stdout, self.stderr
        )
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "expected {text:?}\n{self}"
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "did not expect {text:?}\n{self}"
        );
        self
    }

    #[track_caller]
    pub fn results(&self) -> Vec<Value> {
        let report: Value =
            serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON\n{self}"));
        report["results"].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn result(&self) -> Value {
        self.results().remove(0)
    }

    #[track_caller]
    pub fn case(&self) -> Value {
        self.result()["cases"][0].clone()
    }

    /// One field of every case, joined by spaces.
    #[track_caller]
    pub fn each(&self, field: &str) -> String {
        let cases = self
            .results()
            .into_iter()
            .flat_map(|result| result["cases"].as_array().unwrap().clone());
        cases
            .map(|case| case[field].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Checks the verdict of the first result, and the exit code that goes with it.
    #[track_caller]
    pub fn is(self, verdict: &str) -> Self {
        assert_eq!(self.result()["verdict"], verdict, "{self}");
        self.exits(match verdict {
            "AC" => 0,
            "JE" => 3,
            _ => 1,
        })
    }

    #[track_caller]
    pub fn scores(self, score: impl Into<Option<f64>>) -> Self {
        assert_eq!(self.result()["score"].as_f64(), score.into(), "{self}");
        self
    }
}
