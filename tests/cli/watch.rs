//! `--watch`, which judges again whenever a file is saved.

use crate::support::{TestDir, wait_until};
use rustix::process::{Pid, Signal, kill_process};

struct KillOnDrop(std::process::Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
    }
}

#[test]
fn each_kind_of_save_is_judged() {
    let dir = TestDir::with_case("", "1");
    dir.write_script("src/go", "echo 2");
    let log = std::fs::File::create(dir.path(".log")).unwrap();
    let mut watching = KillOnDrop(
        dir.command("run -q --watch --solution src/go")
            .stdout(log)
            .spawn()
            .unwrap(),
    );
    let wait_for_verdict = |verdict: &str| {
        wait_until(verdict, || {
            dir.read(".log")
                .lines()
                .last()
                .is_some_and(|line| line.starts_with(verdict))
        })
    };
    wait_for_verdict("WA");
    for (body, verdict) in [("echo 1", "AC"), ("exit 1", "RE")] {
        dir.write_script("src/.go.swp", body);
        std::fs::rename(dir.path("src/.go.swp"), dir.path("src/go")).unwrap();
        wait_for_verdict(verdict);
    }
    dir.write_script("src/go", "echo 3");
    wait_for_verdict("WA");
    dir.write("cases/1.out", "3");
    wait_for_verdict("AC");
    kill_process(Pid::from_child(&watching.0), Signal::INT).unwrap();
    assert_eq!(watching.0.wait().unwrap().code(), Some(130));
    assert!(dir.temp_dir_is_empty());
}

#[test]
fn a_change_to_the_files_of_a_case_is_judged() {
    let manifest = "[[case]]\nname = 'a'\nshell = 'cat table.csv'\nfiles = 'data'\nstdout = '1'";
    let dir = TestDir::with_files(&[
        ("cases/problem.toml", manifest),
        ("cases/data/table.csv", "2"),
    ]);
    let log = std::fs::File::create(dir.path(".log")).unwrap();
    let mut command = dir.command("run -q --watch --cmd true");
    let _watching = KillOnDrop(command.stdout(log).spawn().unwrap());
    wait_until("WA", || dir.read(".log").contains("WA"));
    wait_until("AC", || {
        dir.write("cases/data/table.csv", "1");
        std::thread::sleep(std::time::Duration::from_millis(300));
        dir.read(".log").contains("AC:")
    });
}
