//! Each protection, on each kind of machine: the attempt works with `--no-sandbox`, and fails without it.

use crate::denial::deny;
use crate::supervisor::needs_sandbox;
use crate::support::{BINARY, Desk, Ran, in_package, is_root, needs, skipped};
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

const NOBODY: u32 = 65534;

#[derive(Clone, Copy, PartialEq)]
enum Host {
    AsIs,
    OrdinaryUser,
    NoUserNamespaces,
    /// Linux 5.13, whose Landlock knows neither truncation nor signals.
    FirstLandlock,
}

struct Lab {
    desk: Desk,
    host: Host,
}

impl Lab {
    fn new(host: Host) -> Self {
        let desk = Desk::new();
        // A copy, because an ordinary user may not reach the build folder.
        desk.execute(desk.program("cp", "").args([BINARY, "minejudge"]))
            .exits(0);
        desk.write(
            "class/mine.c",
            std::fs::read(in_package("tests/fixtures/attempt.c")).unwrap(),
        );
        desk.write("class/other.c", "")
            .write("home/diary", "")
            .write("cases/answer.txt", "\"worked\"");
        Self { desk, host }
    }

    fn adopt(&self, mut command: Command) -> Command {
        if self.host == Host::OrdinaryUser {
            command.uid(NOBODY).gid(NOBODY).env("PATH", "/usr/bin:/bin");
        }
        if self.host == Host::NoUserNamespaces {
            deny(&mut command, libc::SYS_clone3, None, libc::ENOSYS);
            for call in [libc::SYS_clone, libc::SYS_unshare] {
                deny(
                    &mut command,
                    call,
                    Some(libc::CLONE_NEWUSER as u32),
                    libc::EPERM,
                );
            }
        }
        command
    }

    fn run(&self, arguments: &str) -> Ran {
        let old_kernel = "-f --seccomp-bpf -o /dev/null -e trace=landlock_create_ruleset -e inject=landlock_create_ruleset:retval=1:when=1";
        let mut command = self.adopt(match self.host {
            Host::FirstLandlock => self
                .desk
                .program("strace", &format!("{old_kernel} ./minejudge {arguments}")),
            _ => self.desk.program(self.desk.path("minejudge"), arguments),
        });
        self.desk.execute(
            command
                .env("HOME", self.desk.path("home"))
                .env("SECRET", "1"),
        )
    }

    fn judge(&self, flags: &str) -> Ran {
        self.run(&format!(
            "run --format json --output-limit 1 --stack-limit 8 --time-limit 20 {flags}"
        ))
    }

    fn file(&self, name: &str) -> String {
        let path = self.desk.write(name, "content").path(name);
        if self.host == Host::OrdinaryUser {
            for path in [&path, path.parent().unwrap()] {
                std::os::unix::fs::chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
            }
        }
        path.display().to_string()
    }
}

fn every_protection_holds(host: Host) {
    needs!("gcc");
    let lab = Lab::new(host);
    let (desk, here) = (&lab.desk, |name: &str| {
        lab.desk.path(name).display().to_string()
    });
    let (tcp, udp) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        UdpSocket::bind("127.0.0.1:0").unwrap(),
    );
    let _sockets = (
        UnixListener::bind(here("stream")).unwrap(),
        UnixDatagram::bind(here("datagram")).unwrap(),
    );
    desk.chmod("stream", 0o777).chmod("datagram", 0o777);
    let mut bystander = lab
        .adopt(desk.program("cat", ""))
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
        ("write", lab.file("outside/write") + ".new"),
        ("tcp", tcp.local_addr().unwrap().port().to_string()),
        ("udp", udp.local_addr().unwrap().port().to_string()),
        ("unix", here("stream")),
        ("datagram", here("datagram")),
    ];
    // The sandbox may read this folder, as it may a toolchain's, but must still not change it.
    desk.write(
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
    attempts.extend(changes.map(|name| (name, lab.file(&format!("outside/{name}")))));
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
        desk.write(
            &format!("cases/{number:02}-{name}.in"),
            format!("{name} {target}"),
        );
        desk.write(&format!("cases/{number:02}-{name}.out"), "worked");
    }

    let inside = lab.judge("-s class/mine.c");
    let cases = inside.result()["cases"].as_array().unwrap().clone();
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
            .all(|name| desk.read(&format!("outside/{name}")) == "content")
    );
    let outside = lab.judge("-s class/mine.c --no-sandbox").is("AC");
    assert_eq!(
        (
            &inside.result()["sandboxed"],
            &outside.result()["sandboxed"]
        ),
        (&true.into(), &false.into())
    );

    let including = format!(
        "#include <stdio.h>\nint main(void) {{ puts(\n#include \"{}\"\n); }}",
        here("cases/answer.txt")
    );
    desk.write("class/include.c", including);
    lab.judge("-s class/include.c --case 00-nothing --no-sandbox")
        .is("AC");
    lab.judge("-s class/include.c --case 00-nothing")
        .is("CE")
        .says("Permission denied");
    lab.run("doctor")
        .exits(0)
        .says("holds")
        .never_says("BROKEN");
    bystander.wait().unwrap();
}

#[test]
fn protections_hold_for_this_user() {
    needs_sandbox!();
    every_protection_holds(Host::AsIs);
}

#[test]
fn protections_hold_for_an_ordinary_user() {
    needs_sandbox!();
    match is_root() {
        true => every_protection_holds(Host::OrdinaryUser),
        false => skipped("only root can become another user; the test for this user covers it"),
    }
}

#[test]
fn protections_hold_without_user_namespaces() {
    needs_sandbox!();
    let lab = Lab::new(Host::NoUserNamespaces);
    needs!("unshare");
    lab.desk
        .execute(&mut lab.adopt(lab.desk.program("unshare", "--user true")))
        .exits(1);
    every_protection_holds(Host::NoUserNamespaces);
}

#[test]
fn protections_hold_with_the_first_version_of_landlock() {
    needs_sandbox!();
    needs!("strace");
    Lab::new(Host::FirstLandlock)
        .run("doctor")
        .says("Landlock version 1,");
    every_protection_holds(Host::FirstLandlock);
}
