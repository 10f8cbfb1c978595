//! `--run-as`. Each test uses its own user ID, which has no account and no other process.

use crate::blocked_syscalls::on_old_kernel;
use crate::support::{
    RunOutput, SUM_C, SUM_PY, TestDir, count_processes_with, is_root, require_root, require_tools,
};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;

/// Simulates an autograder's container: root on an old kernel, with an unused user ID.
struct Container {
    dir: TestDir,
    user: u32,
}

impl Container {
    fn with_case(input: &str, answer: &str) -> Self {
        let dir = TestDir::with_case(input, answer);
        for (name, mode) in [
            ("", 0o755),
            (".tmp", 0o1777),
            (".cache", 0o700),
            ("cases", 0o700),
        ] {
            dir.chmod(name, mode);
        }
        let user = 2_000_000 + dir.path("").metadata().unwrap().ino() as u32 % 1_000_000;
        Self { dir, user }
    }

    fn run(&self, arguments: &str) -> RunOutput {
        let line = format!("{arguments} --run-as {}", self.user);
        self.dir
            .run_command(on_old_kernel(&mut self.dir.command(&line)))
    }

    fn judge(&self, arguments: &str) -> RunOutput {
        self.run(&format!("run --format json {arguments}"))
    }
}

#[test]
fn submissions_and_their_compilers_run_as_the_user_but_jury_programs_do_not() {
    require_root!();
    let container = Container::with_case("", "");
    let (dir, user) = (&container.dir, container.user);
    let manifest = "reference = 'id.x'\n[languages.x]\nextensions = ['x']\nrun = 'sh {binary}'\n\
                    compile = ['sh', '-c', '(echo echo $(id -u); cat $0) > program', '{source}']";
    dir.write("cases/problem.toml", manifest)
        .write("cases/id.x", "id -u; id -G")
        .write("a.x", "id -u; id -G")
        .write("cases/1.out", format!("{user}\n{user}\n{user}\n"));
    let out = container.judge("-s a.x").assert_verdict("AC");
    assert_eq!(
        (
            &out.first_result()["isolation"],
            &out.first_result()["sandboxed"]
        ),
        (&"user".into(), &false.into())
    );
    container
        .run("run -s a.x")
        .assert_exit(0)
        .assert_contains("as another user")
        .assert_not_contains("sandbox");
    dir.write_script("check", "[ $(id -u) = 0 ] && cmp $2 $3");
    container
        .judge("-s a.x --checker check")
        .assert_verdict("AC");
    dir.write_script(
        "talk",
        &format!("read id; [ $id = {user} ] && [ $(id -u) = 0 ]"),
    );
    container
        .judge("-s a.x --interactor talk")
        .assert_verdict("AC");
    container.run("bless --force").assert_exit(0);
    assert!(dir.read("cases/1.out").starts_with("0\n0\n"));
    // The program can reopen its standard streams by name, although root owns them.
    dir.write_script("go", "cat /dev/stdin > /dev/stdout; echo x > /dev/stderr")
        .write("cases/1.in", "7")
        .write("cases/1.out", "7");
    container.judge("-s go").assert_verdict("AC");
}

#[test]
fn real_toolchains_work_as_that_user() {
    require_root!();
    require_tools!("gcc", "g++", "python3", "javac");
    let container = Container::with_case("1 2", "3");
    let java =
        "public class Main { public static void main(String[] a) { System.out.println(3); } }";
    let cpp = "#include <iostream>\nint main() { std::cout << 3; }";
    for (name, source) in [
        ("a.c", SUM_C),
        ("a.cpp", cpp),
        ("a.py", SUM_PY),
        ("Main.java", java),
    ] {
        container.dir.write(name, source);
        container.judge(&format!("-s {name}")).assert_verdict("AC");
    }
    container
        .dir
        .write_script("closed/lang", "echo 3")
        .chmod("closed", 0o700);
    let row = format!(
        "run = '{} {{source}}'",
        container.dir.path("closed/lang").display()
    );
    container
        .dir
        .write(
            "cases/problem.toml",
            format!("[languages.x]\nextensions = ['x']\n{row}"),
        )
        .write("a.x", "");
    container
        .judge("-s a.x")
        .assert_verdict("JE")
        .assert_contains("closed to the user of --run-as");
}

#[test]
fn programs_run_one_at_a_time_and_leave_no_process_or_file() {
    require_root!();
    let container = Container::with_case("", "alone");
    for name in 2..=6 {
        container
            .dir
            .write(&format!("cases/{name}.in"), "")
            .write(&format!("cases/{name}.out"), "alone");
    }
    let (sleep, note) = (
        format!("sleep 60.{}", container.user),
        container.dir.path(".tmp/note"),
    );
    let others = format!(
        "grep -ls 'slee[p].60.{}' /proc/[0-9]*/cmdline",
        container.user
    );
    let look = format!("cat note {}; {others}", note.display());
    let leave = format!(
        "echo x > note; echo x > {}; (setsid {sleep} > /dev/null 2>&1 &)",
        note.display()
    );
    container
        .dir
        .write_script("go", &format!("{look}\n{leave}\nsleep 0.1; echo alone"));
    container.judge("-s go -j 4").assert_verdict("AC");
    assert_eq!(count_processes_with(&sleep), 0);
}

#[test]
fn run_as_refuses_if_the_user_can_read_an_answer_or_write_a_report() {
    require_root!();
    let container = Container::with_case("", "1");
    let dir = &container.dir;
    dir.write_script("class/kim/go.py", "print(1)")
        .write_script("go", "echo 1");
    let commands = ["run -s go", "grade --submissions class"];
    dir.chmod("cases", 0o755);
    for command in commands {
        container
            .run(command)
            .assert_exit(2)
            .assert_contains("can read the answer in cases/1.out")
            .assert_contains("chmod go-rwx cases");
    }
    dir.chmod("cases", 0o700)
        .write("open/closed/r.json", "old")
        .write("r.json", "old");
    dir.chmod("open", 0o777)
        .chmod("open/closed", 0o700)
        .chmod("r.json", 0o666);
    for command in commands {
        for report in [
            "open/r.json",
            "open/new/r.json",
            "open/closed/r.json",
            "r.json",
        ] {
            container
                .run(&format!("{command} --report {report}"))
                .assert_exit(2)
                .assert_contains("can write the report");
        }
    }
    container
        .run("grade --submissions class --feedback open")
        .assert_exit(2)
        .assert_contains("can write the report");
    let mut redirected = dir.command(&format!("run -s go --run-as {}", container.user));
    let file = std::fs::File::options()
        .append(true)
        .open(dir.path("r.json"));
    dir.run_command(redirected.stdout(file.unwrap()))
        .assert_exit(2)
        .assert_contains("can write the report");
    assert_eq!(
        [dir.read("r.json"), dir.read("open/closed/r.json")],
        ["old"; 2]
    );
    dir.chmod(".cache", 0o777);
    container
        .run("run -s go")
        .assert_exit(2)
        .assert_contains("can write the cache");
    dir.chmod("", 0o777);
    container
        .run("run -s go --no-cache")
        .assert_exit(2)
        .assert_contains("can write the answer");
    dir.chmod("", 0o755).chmod("open", 0o1777);
    container
        .run("run -s go --no-cache --report open/closed/r.json")
        .assert_exit(0);
    container
        .run("grade --submissions class --no-cache")
        .assert_contains("can read class");
}

#[test]
fn run_as_refuses_a_user_who_is_root_unknown_or_running_processes() {
    let dir = TestDir::with_case("", "1");
    dir.write_script("go", "echo 1");
    dir.run("run -s go --run-as root")
        .assert_exit(2)
        .assert_contains("root's user or group ID");
    dir.run("run -s go --run-as no-such-user")
        .assert_exit(2)
        .assert_contains("no such user");
    dir.run("run -s go --run-as 4294967295").assert_exit(2);
    dir.run("run -s go --run-as 5 --no-sandbox").assert_exit(2);
    if !is_root() {
        dir.run("run -s go --run-as 2999999")
            .assert_exit(3)
            .assert_contains("only root");
    }
    require_root!();
    let container = Container::with_case("", "1");
    let mut bystander = container
        .dir
        .command_for("sleep", "60")
        .uid(container.user)
        .spawn()
        .unwrap();
    let out = container.run("run --cmd true");
    let is_alive = bystander.try_wait().unwrap().is_none();
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    out.assert_exit(3).assert_contains("already runs process");
    assert!(is_alive);
}
