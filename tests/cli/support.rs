//! Shared helpers: a temporary directory to run minejudge in, and assertions on its output.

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

/// Skips the test if one of the tools is not installed. With `CI=true`, the test fails instead.
macro_rules! require_tools {
    ($($tool:expr),+) => {
        if ![$($tool),+].iter().all(|tool| $crate::support::has_tool(tool)) {
            return;
        }
    };
}
pub(crate) use require_tools;

/// Returns whether `tool` is on `PATH`. A missing tool is reported as a skip, or fails in CI.
pub fn has_tool(tool: &str) -> bool {
    let found = std::env::split_paths(&std::env::var_os("PATH").unwrap())
        .any(|folder| folder.join(tool).is_file());
    if !found {
        assert!(
            std::env::var("CI").as_deref() != Ok("true"),
            "CI needs `{tool}`"
        );
        report_skipped(&format!("`{tool}` is not installed"));
    }
    found
}

/// Prints a `SKIPPED` line. It writes to stderr directly, because the test harness hides what a
/// passing test prints with `eprintln!`.
pub fn report_skipped(reason: &str) {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    let line = format!("SKIPPED {test}: {reason}\n");
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// Returns the absolute path of a file in this repository.
pub fn repo_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Skips the test unless it runs as root. With `CI=true`, the test fails instead.
macro_rules! require_root {
    () => {
        if !$crate::support::is_root() {
            assert!(
                std::env::var("CI").as_deref() != Ok("true"),
                "CI needs root"
            );
            return $crate::support::report_skipped("only root can run programs as another user");
        }
    };
}
pub(crate) use require_root;

/// Polls until `condition` is true. The timeout is generous, so this does not test speed.
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(
            start.elapsed() < Duration::from_secs(120),
            "gave up waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Counts the processes whose command line contains `marker`.
pub fn count_processes_with(marker: &str) -> usize {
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

/// Returns the relative path and the contents of every file under `folder`, sorted by name.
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

/// A temporary directory that a test runs commands in. It has its own `TMPDIR`, cache and user
/// config, so tests do not affect each other.
pub struct TestDir(TempDir);

impl TestDir {
    pub fn new() -> Self {
        let dir = Self(TempDir::new().unwrap());
        for folder in ["", ".tmp", ".cache"] {
            fs::create_dir_all(dir.path(folder)).unwrap();
            dir.chmod(folder, 0o777);
        }
        dir
    }

    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let dir = Self::new();
        for (name, text) in files {
            dir.write(name, text);
        }
        dir
    }

    /// Creates a directory with one case in `cases/`, where `run` looks by default.
    pub fn with_case(input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Self {
        let dir = Self::new();
        dir.write("cases/1.in", input).write("cases/1.out", answer);
        dir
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

    /// Writes an executable shell script.
    pub fn write_script(&self, name: &str, body: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{body}\n"))
            .chmod(name, 0o755)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn exists(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// Copies a directory of this repository into the test directory.
    pub fn copy_from_repo(&self, from: &str, to: &str) -> &Self {
        for (name, bytes) in files_under(&repo_path(from)) {
            self.write(&format!("{to}/{}", name.display()), bytes);
        }
        self
    }

    /// Writes the files of `folder` to the zip file `name`, with `prefix` before each path.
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

    /// Prepares any program to run in this directory. `arguments` is split as a shell would.
    pub fn command_for(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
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

    /// Prepares minejudge to run in this directory.
    pub fn command(&self, arguments: &str) -> Command {
        self.command_for(BINARY, arguments)
    }

    pub fn temp_dir_is_empty(&self) -> bool {
        fs::read_dir(self.path(".tmp")).unwrap().next().is_none()
    }

    /// Waits for `child`, and asserts that it did not panic or leave a temporary file behind.
    pub fn wait_for(&self, child: Child) -> RunOutput {
        let output = child.wait_with_output().unwrap();
        let out = RunOutput {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        };
        assert!(!out.stderr.contains("panicked"), "{out}");
        assert!(self.temp_dir_is_empty(), "temporary files remain\n{out}");
        out
    }

    pub fn run_command(&self, command: &mut Command) -> RunOutput {
        self.wait_for(command.spawn().unwrap())
    }

    /// Runs minejudge with these arguments.
    pub fn run(&self, arguments: &str) -> RunOutput {
        self.run_command(&mut self.command(arguments))
    }

    /// Runs `minejudge run --format json` with these arguments.
    pub fn judge(&self, arguments: &str) -> RunOutput {
        self.run(&format!("run --format json {arguments}"))
    }

    /// Like `judge`, with `command` passed to `--cmd` as the program to judge.
    pub fn judge_command(&self, command: &str, arguments: &str) -> RunOutput {
        self.judge(&format!(
            "--cmd {} {arguments}",
            shlex::try_quote(command).unwrap()
        ))
    }
}

/// The exit code and the output of a finished command.
pub struct RunOutput {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl std::fmt::Display for RunOutput {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "exit code {:?}\n--- stdout\n{:.6000}\n--- stderr\n{:.3000}",
            self.code, self.stdout, self.stderr
        )
    }
}

impl RunOutput {
    #[track_caller]
    pub fn assert_exit(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    /// Asserts that stdout or stderr contains `text`.
    #[track_caller]
    pub fn assert_contains(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "expected {text:?}\n{self}"
        );
        self
    }

    #[track_caller]
    pub fn assert_not_contains(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "did not expect {text:?}\n{self}"
        );
        self
    }

    /// Parses stdout as a JSON report and returns its `results`.
    #[track_caller]
    pub fn results(&self) -> Vec<Value> {
        let report: Value =
            serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON\n{self}"));
        report["results"].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn first_result(&self) -> Value {
        self.results().remove(0)
    }

    #[track_caller]
    pub fn first_case(&self) -> Value {
        self.first_result()["cases"][0].clone()
    }

    /// Returns the value of `field` in every case of every result, joined by spaces.
    #[track_caller]
    pub fn case_values(&self, field: &str) -> String {
        let cases = self
            .results()
            .into_iter()
            .flat_map(|result| result["cases"].as_array().unwrap().clone());
        cases
            .map(|case| case[field].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Asserts the verdict of the first result, and the exit code that goes with that verdict.
    #[track_caller]
    pub fn assert_verdict(self, verdict: &str) -> Self {
        assert_eq!(self.first_result()["verdict"], verdict, "{self}");
        self.assert_exit(match verdict {
            "AC" => 0,
            "JE" => 3,
            _ => 1,
        })
    }

    /// Asserts the score of the first result. `None` means that the score must be `null`.
    #[track_caller]
    pub fn assert_score(self, score: impl Into<Option<f64>>) -> Self {
        assert_eq!(
            self.first_result()["score"].as_f64(),
            score.into(),
            "{self}"
        );
        self
    }
}
