//! Takes the steps of a page of the manual in a test directory, and checks what each command prints.

use super::steps::{GuideStep, output_matches, steps_of};
use crate::supervisor::{has_sandbox, isolation_flag};
use crate::support::{BINARY, TestDir, repo_path, wait_until};
use std::fs::{self, File};
use std::io::Write;
use std::net::TcpListener;
use std::process::Child;

/// These commands build minejudge, which takes minutes. `.ci/run` and `.ci/installs` run them.
const SKIPPED_COMMANDS: [&str; 2] = ["cargo test", "cargo install"];

/// What minejudge also prints under `--no-sandbox`. The manual shows the output with the sandbox on.
const NOTES_WITHOUT_SANDBOX: [&str; 2] = [
    ", not isolated",
    "warning: without the sandbox, the server takes no uploads\n",
];

/// A command that has been started. It is killed when this is dropped.
struct StartedCommand {
    child: Child,
    log: tempfile::NamedTempFile,
}

impl StartedCommand {
    fn printed(&self) -> String {
        let printed = fs::read_to_string(&self.log).unwrap();
        match has_sandbox() {
            true => printed,
            false => NOTES_WITHOUT_SANDBOX
                .iter()
                .fold(printed, |text, note| text.replace(note, "")),
        }
    }
}

impl Drop for StartedCommand {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The state of the reader's shell.
struct ShellSession<'a> {
    dir: &'a TestDir,
    folder: String,
    /// The variables that have been set so far, as shell commands.
    variables: String,
    /// The `serve` or `listen` that is running. The next one replaces it.
    server: Option<StartedCommand>,
    failures: Vec<i32>,
}

impl ShellSession<'_> {
    fn start(&self, command: &str) -> StartedCommand {
        let log = tempfile::NamedTempFile::new_in(self.dir.path(".bin")).unwrap();
        let path = std::env::var("PATH").unwrap();
        let child = (self.dir.command_for("sh", "-e -c"))
            .arg(format!("{}{command}", self.variables))
            .current_dir(self.dir.path(&self.folder))
            .env(
                "PATH",
                format!("{}:{path}", self.dir.path(".bin").display()),
            )
            .stdout(log.as_file().try_clone().unwrap())
            .stderr(log.as_file().try_clone().unwrap())
            .spawn()
            .unwrap();
        StartedCommand { child, log }
    }

    fn start_server(&mut self, command: &str) -> String {
        self.server = None;
        let mut server = self.start(&format!("exec {command}"));
        wait_until("the server listens", || {
            let has_ended = server.child.try_wait().unwrap().is_some();
            assert!(!has_ended, "{command}\n{}", server.printed());
            server.printed().contains("listening on") && server.printed().ends_with('\n')
        });
        self.server.insert(server).printed()
    }

    /// Runs a command to its end, and records its exit code if that is not 0.
    fn finish(&mut self, command: &str) -> String {
        let mut started = self.start(command);
        let code = started.child.wait().unwrap().code().unwrap();
        if code != 0 {
            println!("exit code {code}: {command}\n{}", started.printed());
            self.failures.push(code);
        }
        started.printed()
    }

    fn run(&mut self, command: &str, shown: &str) {
        let command = &command.replace("cargo run --", "minejudge");
        let starts_with = |start: &str| command.starts_with(start);
        let printed = match Vec::from_iter(command.split_whitespace())[..] {
            _ if SKIPPED_COMMANDS.into_iter().any(starts_with) => return,
            ["cd", folder] => return self.folder += &format!("/{folder}"),
            [first, ..] if first.contains('=') => return self.variables += &format!("{command}\n"),
            [_, "serve" | "listen", ..] if !command.contains("--backup") => {
                self.start_server(command)
            }
            // A reader asks for a submission's result again until it has been judged.
            ["curl", ..] if !command.contains(" -F ") => {
                wait_until("it is judged", || self.finish(command).contains("\"done\""));
                self.finish(command)
            }
            _ => self.finish(command),
        };
        let matches = output_matches(shown, &printed);
        assert!(
            matches,
            "{command}\n--- shown\n{shown}\n--- printed\n{printed}"
        );
    }
}

/// Writes the `minejudge` that the page's commands find. It gives a server the test's own port, and
/// adds `--no-sandbox` where the tests run without a sandbox.
fn write_wrapper(dir: &TestDir, port: u16) {
    let (binary, flag) = (shlex::try_quote(BINARY).unwrap(), isolation_flag());
    let script = format!(
        r#"case $* in
            new*) ;;
            listen*) set -- "$@" --port {port} ;;
            serve*--listen*) set -- "$@"{flag} ;;
            serve*) set -- "$@"{flag} --listen 127.0.0.1:{port} ;;
            *) set -- "$@"{flag} ;;
        esac
        exec {binary} "$@""#
    );
    dir.write_script(".bin/minejudge", &script);
}

/// Takes every step of `page`, and panics at the first one that does not print what the page shows.
/// `failures` lists, in order, the exit codes of the commands that the page shows failing.
pub fn follow(page: &str, dir: &TestDir, failures: &[i32]) {
    let free = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    write_wrapper(dir, free.port());
    let addresses = ["0.0.0.0:8080", "127.0.0.1:8080", "127.0.0.1:10043"];
    let text = fs::read_to_string(repo_path(page)).unwrap();
    let text = (addresses.iter()).fold(text, |text, fixed| text.replace(fixed, &free.to_string()));
    let mut shell = ShellSession {
        dir,
        folder: ".".into(),
        variables: String::new(),
        server: None,
        failures: Vec::new(),
    };
    for step in steps_of(&text) {
        let folder = &shell.folder;
        match step {
            GuideStep::Save { file, text } => _ = dir.write(&format!("{folder}/{file}"), text),
            GuideStep::Append { file, text } => {
                let file = File::options()
                    .append(true)
                    .open(dir.path(folder).join(file));
                write!(file.unwrap(), "\n{text}").unwrap();
            }
            GuideStep::Run { command, shown } => shell.run(&command, &shown),
        }
    }
    assert_eq!(shell.failures, failures);
}
