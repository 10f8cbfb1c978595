//! Judging again on each save.

use crate::support::{Desk, wait_until};
use rustix::process::{Pid, Signal, kill_process};

struct Watching(std::process::Child);

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.0.kill();
    }
}

#[test]
fn each_kind_of_save_is_judged() {
    let desk = Desk::with_case("", "1");
    desk.script("src/go", "echo 2");
    let log = std::fs::File::create(desk.path(".log")).unwrap();
    let mut watching = Watching(
        desk.command("run -q --watch --solution src/go")
            .stdout(log)
            .spawn()
            .unwrap(),
    );
    let last_is = |verdict: &str| {
        wait_until(verdict, || {
            desk.read(".log")
                .lines()
                .last()
                .is_some_and(|line| line.starts_with(verdict))
        })
    };
    last_is("WA");
    for (body, verdict) in [("echo 1", "AC"), ("exit 1", "RE")] {
        desk.script("src/.go.swp", body);
        std::fs::rename(desk.path("src/.go.swp"), desk.path("src/go")).unwrap();
        last_is(verdict);
    }
    desk.script("src/go", "echo 3");
    last_is("WA");
    desk.write("cases/1.out", "3");
    last_is("AC");
    kill_process(Pid::from_child(&watching.0), Signal::INT).unwrap();
    assert_eq!(watching.0.wait().unwrap().code(), Some(130));
    assert!(desk.is_tidy());
}

#[test]
fn a_change_to_a_case_s_data_is_judged() {
    let manifest = "[[case]]\nname = 'a'\nshell = 'cat table.csv'\nfiles = 'data'\nstdout = '1'";
    let desk = Desk::with(&[
        ("cases/problem.toml", manifest),
        ("cases/data/table.csv", "2"),
    ]);
    let log = std::fs::File::create(desk.path(".log")).unwrap();
    let mut command = desk.command("run -q --watch --cmd true");
    let _watching = Watching(command.stdout(log).spawn().unwrap());
    wait_until("WA", || desk.read(".log").contains("WA"));
    wait_until("AC", || {
        desk.write("cases/data/table.csv", "1");
        std::thread::sleep(std::time::Duration::from_millis(300));
        desk.read(".log").contains("AC:")
    });
}
