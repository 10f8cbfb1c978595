//! `--run-as`. Each test has a user ID of its own, which has no account and no other process.

use crate::denial::on_old_kernel;
use crate::support::{Desk, Ran, SUM_C, SUM_PY, is_root, needs, needs_root, processes_with};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;

struct Container {
    desk: Desk,
    user: u32,
}

impl Container {
    fn with_case(input: &str, answer: &str) -> Self {
        let desk = Desk::with_case(input, answer);
        for (name, mode) in [
            ("", 0o755),
            (".tmp", 0o1777),
            (".cache", 0o700),
            ("cases", 0o700),
        ] {
            desk.chmod(name, mode);
        }
        let user = 2_000_000 + desk.path("").metadata().unwrap().ino() as u32 % 1_000_000;
        Self { desk, user }
    }

    fn run(&self, arguments: &str) -> Ran {
        let line = format!("{arguments} --run-as {}", self.user);
        self.desk
            .execute(on_old_kernel(&mut self.desk.command(&line)))
    }

    fn judge(&self, arguments: &str) -> Ran {
        self.run(&format!("run --format json {arguments}"))
    }
}

#[test]
fn submissions_and_their_compilers_are_that_user_and_the_problem_s_programs_are_not() {
    needs_root!();
    let own = Container::with_case("", "");
    let (desk, user) = (&own.desk, own.user);
    let manifest = "reference = 'id.x'\n[languages.x]\nextensions = ['x']\nrun = 'sh {binary}'\n\
                    compile = ['sh', '-c', '(echo echo $(id -u); cat $0) > program', '{source}']";
    desk.write("cases/problem.toml", manifest)
        .write("cases/id.x", "id -u; id -G")
        .write("a.x", "id -u; id -G")
        .write("cases/1.out", format!("{user}\n{user}\n{user}\n"));
    let ran = own.judge("-s a.x").is("AC");
    assert_eq!(
        (&ran.result()["isolation"], &ran.result()["sandboxed"]),
        (&"user".into(), &false.into())
    );
    own.run("run -s a.x")
        .exits(0)
        .says("as another user")
        .never_says("sandbox");
    desk.script("check", "[ $(id -u) = 0 ] && cmp $2 $3");
    own.judge("-s a.x --checker check").is("AC");
    desk.script(
        "talk",
        &format!("read id; [ $id = {user} ] && [ $(id -u) = 0 ]"),
    );
    own.judge("-s a.x --interactor talk").is("AC");
    own.run("bless --force").exits(0);
    assert!(desk.read("cases/1.out").starts_with("0\n0\n"));
    // Root's pipes and files can be opened again by name.
    desk.script("go", "cat /dev/stdin > /dev/stdout; echo x > /dev/stderr")
        .write("cases/1.in", "7")
        .write("cases/1.out", "7");
    own.judge("-s go").is("AC");
}

#[test]
fn real_toolchains_work_as_that_user() {
    needs_root!();
    needs!("gcc", "g++", "python3", "javac");
    let own = Container::with_case("1 2", "3");
    let java =
        "public class Main { public static void main(String[] a) { System.out.println(3); } }";
    let cpp = "#include <iostream>\nint main() { std::cout << 3; }";
    for (name, source) in [
        ("a.c", SUM_C),
        ("a.cpp", cpp),
        ("a.py", SUM_PY),
        ("Main.java", java),
    ] {
        own.desk.write(name, source);
        own.judge(&format!("-s {name}")).is("AC");
    }
    own.desk
        .script("closed/lang", "echo 3")
        .chmod("closed", 0o700);
    let row = format!(
        "run = '{} {{source}}'",
        own.desk.path("closed/lang").display()
    );
    own.desk
        .write(
            "cases/problem.toml",
            format!("[languages.x]\nextensions = ['x']\n{row}"),
        )
        .write("a.x", "");
    own.judge("-s a.x")
        .is("JE")
        .says("closed to the user of --run-as");
}

#[test]
fn programs_run_one_at_a_time_and_leave_no_process_or_file() {
    needs_root!();
    let own = Container::with_case("", "alone");
    for name in 2..=6 {
        own.desk
            .write(&format!("cases/{name}.in"), "")
            .write(&format!("cases/{name}.out"), "alone");
    }
    let (sleep, note) = (format!("sleep 60.{}", own.user), own.desk.path(".tmp/note"));
    let others = format!("grep -ls 'slee[p].60.{}' /proc/[0-9]*/cmdline", own.user);
    let look = format!("cat note {}; {others}", note.display());
    let leave = format!(
        "echo x > note; echo x > {}; (setsid {sleep} > /dev/null 2>&1 &)",
        note.display()
    );
    own.desk
        .script("go", &format!("{look}\n{leave}\nsleep 0.1; echo alone"));
    own.judge("-s go -j 4").is("AC");
    assert_eq!(processes_with(&sleep), 0);
}

#[test]
fn it_refuses_while_that_user_could_read_an_answer_or_write_a_report() {
    needs_root!();
    let own = Container::with_case("", "1");
    let desk = &own.desk;
    desk.script("class/kim/go.py", "print(1)")
        .script("go", "echo 1");
    let commands = ["run -s go", "grade --submissions class"];
    desk.chmod("cases", 0o755);
    for command in commands {
        own.run(command)
            .exits(2)
            .says("can read the answer in cases/1.out")
            .says("chmod go-rwx cases");
    }
    desk.chmod("cases", 0o700)
        .write("open/closed/r.json", "old")
        .write("r.json", "old");
    desk.chmod("open", 0o777)
        .chmod("open/closed", 0o700)
        .chmod("r.json", 0o666);
    for command in commands {
        for report in [
            "open/r.json",
            "open/new/r.json",
            "open/closed/r.json",
            "r.json",
        ] {
            own.run(&format!("{command} --report {report}"))
                .exits(2)
                .says("can write the report");
        }
    }
    own.run("grade --submissions class --feedback open")
        .exits(2)
        .says("can write the report");
    let mut redirected = desk.command(&format!("run -s go --run-as {}", own.user));
    let file = std::fs::File::options()
        .append(true)
        .open(desk.path("r.json"));
    desk.execute(redirected.stdout(file.unwrap()))
        .exits(2)
        .says("can write the report");
    assert_eq!(
        [desk.read("r.json"), desk.read("open/closed/r.json")],
        ["old"; 2]
    );
    desk.chmod(".cache", 0o777);
    own.run("run -s go").exits(2).says("can write the cache");
    desk.chmod("", 0o777);
    own.run("run -s go --no-cache")
        .exits(2)
        .says("can write the answer");
    desk.chmod("", 0o755).chmod("open", 0o1777);
    own.run("run -s go --no-cache --report open/closed/r.json")
        .exits(0);
    own.run("grade --submissions class --no-cache")
        .says("can read class");
}

#[test]
fn it_refuses_a_user_who_is_root_unknown_or_busy() {
    let desk = Desk::with_case("", "1");
    desk.script("go", "echo 1");
    desk.run("run -s go --run-as root")
        .exits(2)
        .says("root's user or group ID");
    desk.run("run -s go --run-as no-such-user")
        .exits(2)
        .says("no such user");
    desk.run("run -s go --run-as 4294967295").exits(2);
    desk.run("run -s go --run-as 5 --no-sandbox").exits(2);
    if !is_root() {
        desk.run("run -s go --run-as 2999999")
            .exits(3)
            .says("only root");
    }
    needs_root!();
    let own = Container::with_case("", "1");
    let mut bystander = own
        .desk
        .program("sleep", "60")
        .uid(own.user)
        .spawn()
        .unwrap();
    let ran = own.run("run --cmd true");
    let is_alive = bystander.try_wait().unwrap().is_none();
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    ran.exits(3).says("already runs process");
    assert!(is_alive);
}
