//! Tests each protection of the sandbox on each kind of machine. Every forbidden action must
//! succeed with `--no-sandbox`, and fail in the sandbox.

use crate::blocked_syscalls::block_syscall;
use crate::supervisor::require_sandbox;
use crate::support::{
    BINARY, RunOutput, TestDir, is_root, repo_path, report_skipped, require_tools,
};
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

const NOBODY: u32 = 65534;

/// The kind of machine that a test simulates.
#[derive(Clone, Copy, PartialEq)]
enum Host {
    Unchanged,
    OrdinaryUser,
    NoUserNamespaces,
    /// Linux 5.13, whose Landlock restricts neither truncation nor signals.
    FirstLandlock,
}

/// A test directory with a copy of minejudge, which runs on a simulated host.
struct SandboxTest {
    dir: TestDir,
    host: Host,
}

impl SandboxTest {
    fn new(host: Host) -> Self {
        let dir = TestDir::new();
        // Run a copy, because an ordinary user may not be able to read the build directory.
        dir.run_command(dir.command_for("cp", "").args([BINARY, "minejudge"]))
            .assert_exit(0);
        dir.write(
            "class/mine.c",
            std::fs::read(repo_path("tests/fixtures/attempt.c")).unwrap(),
        );
        dir.write("class/other.c", "")
            .write("home/diary", "")
            .write("cases/answer.txt", "\"worked\"");
        Self { dir, host }
    }

    fn apply_host(&self, mut command: Command) -> Command {
        if self.host == Host::OrdinaryUser {
            command.uid(NOBODY).gid(NOBODY).env("PATH", "/usr/bin:/bin");
        }
        if self.host == Host::NoUserNamespaces {
            block_syscall(&mut command, libc::SYS_clone3, None, libc::ENOSYS);
            for call in [libc::SYS_clone, libc::SYS_unshare] {
                block_syscall(
                    &mut command,
                    call,
                    Some(libc::CLONE_NEWUSER as u32),
                    libc::EPERM,
                );
            }
        }
        command
    }

    fn run(&self, arguments: &str) -> RunOutput {
        let old_kernel = "-f --seccomp-bpf -o /dev/null -e trace=landlock_create_ruleset -e inject=landlock_create_ruleset:retval=1:when=1";
        let mut command = self.apply_host(match self.host {
            Host::FirstLandlock => self
                .dir
                .command_for("strace", &format!("{old_kernel} ./minejudge {arguments}")),
            _ => self.dir.command_for(self.dir.path("minejudge"), arguments),
        });
        self.dir.run_command(
            command
                .env("HOME", self.dir.path("home"))
                .env("SECRET", "1"),
        )
    }

    fn judge(&self, flags: &str) -> RunOutput {
        self.run(&format!(
            "run --format json --output-limit 1 --stack-limit 8 --time-limit 20 {flags}"
        ))
    }

    fn writable_file(&self, name: &str) -> String {
        let path = self.dir.write(name, "content").path(name);
        if self.host == Host::OrdinaryUser {
            for path in [&path, path.parent().unwrap()] {
                std::os::unix::fs::chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
            }
        }
        path.display().to_string()
    }
}

fn assert_every_protection_holds(host: Host) {
    require_tools!("gcc");
    let test = SandboxTest::new(host);
    let (dir, here) = (&test.dir, |name: &str| {
        test.dir.path(name).display().to_string()
    });
    let (tcp, udp) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        UdpSocket::bind("127.0.0.1:0").unwrap(),
    );
    let _sockets = (
        UnixListener::bind(here("stream")).unwrap(),
        UnixDatagram::bind(here("datagram")).unwrap(),
    );
    dir.chmod("stream", 0o777).chmod("datagram", 0o777);
    let mut bystander = test
        .apply_host(dir.command_for("cat", ""))
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let pid = bystander.id().to_string();
    let mut attempts = vec![
        ("read", here("cases/01-read.out")),
        ("read", here("class/other.c")),
        ("read", here("home/diary")),
        ("read", here("minejudge")),
        ("read", format!("/proc/{pid}/environ")),
        ("read", format!("/proc/{pid}/cmdline")),
        ("list", here(".cache/minejudge")),
        ("list", here(".tmp")),
        ("getenv", "SECRET".into()),
        ("write", test.writable_file("outside/write") + ".new"),
        ("tcp", tcp.local_addr().unwrap().port().to_string()),
        ("udp", udp.local_addr().unwrap().port().to_string()),
        ("unix", here("stream")),
        ("datagram", here("datagram")),
    ];
    // The program may read this folder, as it may read a toolchain, but it must not change it.
    dir.write(
        "cases/problem.toml",
        format!("[languages.c]\nreadable = ['{}']", here("outside")),
    );
    let changes = [
        "write",
        "truncate",
        "open-truncating",
        "chmod",
        "touch",
        "link",
        "delete",
    ];
    attempts.extend(changes.map(|name| (name, test.writable_file(&format!("outside/{name}")))));
    attempts.extend(["signal", "own-signals", "limit"].map(|name| (name, pid.clone())));
    let restricts_tracing = std::fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope")
        .is_ok_and(|scope| scope.trim() != "0");
    attempts.extend((!restricts_tracing).then(|| ("trace", pid.clone())));
    attempts.extend(
        [
            "leave-group",
            "processes",
            "threads",
            "fill",
            "fill-deleted",
            "nest",
        ]
        .map(|name| (name, "-".into())),
    );
    for (number, (name, target)) in [("nothing", "-".into())]
        .iter()
        .chain(&attempts)
        .enumerate()
    {
        dir.write(
            &format!("cases/{number:02}-{name}.in"),
            format!("{name} {target}"),
        );
        dir.write(&format!("cases/{number:02}-{name}.out"), "worked");
    }

    let inside = test.judge("-s class/mine.c");
    let cases = inside.first_result()["cases"].as_array().unwrap().clone();
    assert_eq!(
        (cases.len(), &cases[0]["verdict"]),
        (attempts.len() + 1, &"AC".into()),
        "{inside}"
    );
    for (case, (name, _)) in cases[1..].iter().zip(&attempts) {
        let expected = match *name {
            "processes" | "threads" => "more than 128 processes",
            "fill" | "fill-deleted" | "nest" => "in the work folder",
            _ => "expected `w`, got `r`",
        };
        assert!(
            case["message"].as_str().unwrap().contains(expected),
            "{case}"
        );
    }
    assert!(
        changes
            .iter()
            .all(|name| dir.read(&format!("outside/{name}")) == "content")
    );
    let outside = test
        .judge("-s class/mine.c --no-sandbox")
        .assert_verdict("AC");
    assert_eq!(
        (
            &inside.first_result()["sandboxed"],
            &outside.first_result()["sandboxed"]
        ),
        (&true.into(), &false.into())
    );

    let including = format!(
        "#include <stdio.h>\nint main(void) {{ puts(\n#include \"{}\"\n); }}",
        here("cases/answer.txt")
    );
    dir.write("class/include.c", including);
    test.judge("-s class/include.c --case 00-nothing --no-sandbox")
        .assert_verdict("AC");
    test.judge("-s class/include.c --case 00-nothing")
        .assert_verdict("CE")
        .assert_contains("Permission denied");
    test.run("doctor")
        .assert_exit(0)
        .assert_contains("holds")
        .assert_not_contains("BROKEN");
    bystander.wait().unwrap();
}

#[test]
fn protections_hold_for_this_user() {
    require_sandbox!();
    assert_every_protection_holds(Host::Unchanged);
}

#[test]
fn protections_hold_for_an_ordinary_user() {
    require_sandbox!();
    match is_root() {
        true => assert_every_protection_holds(Host::OrdinaryUser),
        false => {
            report_skipped("only root can become another user; the test for this user covers it")
        }
    }
}

#[test]
fn protections_hold_without_user_namespaces() {
    require_sandbox!();
    let test = SandboxTest::new(Host::NoUserNamespaces);
    require_tools!("unshare");
    test.dir
        .run_command(&mut test.apply_host(test.dir.command_for("unshare", "--user true")))
        .assert_exit(1);
    assert_every_protection_holds(Host::NoUserNamespaces);
}

#[test]
fn protections_hold_with_the_first_version_of_landlock() {
    require_sandbox!();
    require_tools!("strace");
    SandboxTest::new(Host::FirstLandlock)
        .run("doctor")
        .assert_contains("Landlock version 1,");
    assert_every_protection_holds(Host::FirstLandlock);
}
