//! The result cache never returns a stale or unreliable result.

use crate::support::{SUM_C, TestDir, require_tools, wait_until};
use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};

const GRADE: &str = "grade --submissions class --format json -j 1";
const SHELL: &str = "[languages.shell]\nextensions = ['sh']\nrun = 'sh {source}'\n";

/// Returns the score that `grade` gives the only student.
#[track_caller]
fn mark(dir: &TestDir, flags: &str) -> f64 {
    let out = dir.run(&format!("{GRADE} {flags}")).assert_exit(0);
    out.first_result()["score"].as_f64().unwrap()
}

#[test]
fn a_case_that_changes_during_a_run_is_not_cached() {
    let dir = TestDir::with_files(&[
        ("cases/problem.toml", SHELL),
        ("cases/0.in", "wait"),
        ("cases/0.out", "0"),
    ]);
    dir.write("cases/1.in", "1 2").write("cases/1.out", "3");
    let [started, go_on] = ["started", "go-on"].map(|name| dir.path(name).display().to_string());
    let waits = format!(
        "read x; if [ \"$x\" = wait ]; then touch {started}; until [ -e {go_on} ]; do sleep 0.01; done; fi"
    );
    dir.write("class/a.sh", format!("{waits}; echo 999"));
    let flags = "--no-sandbox --time-limit 60";
    let harness = dir.command(&format!("{GRADE} {flags}")).spawn().unwrap();
    wait_until("the first case runs", || dir.exists("started"));
    dir.write("cases/1.out", "999").write("go-on", "");
    dir.wait_for(harness)
        .assert_verdict("JE")
        .assert_contains("1.out changed");
    dir.write("cases/1.out", "3");
    assert_eq!(mark(&dir, flags), 0.0);
}

#[test]
fn editing_an_outside_header_invalidates_the_result() {
    require_tools!("gcc");
    for (row, flags) in [("readable = ['../lib']", ""), ("", "--no-sandbox")] {
        let dir = TestDir::with_case("1 2", "3");
        let include = format!("#include \"{}\"\n", dir.path("lib/add.h").display());
        dir.write("cases/problem.toml", format!("[languages.c]\n{row}"))
            .write("class/a.c", include + &SUM_C.replace("a + b", "ADD"));
        for (text, score) in [
            ("a + b", 100.0),
            ("a - b", 0.0),
            ("a +", 0.0),
            ("b + a", 100.0),
        ] {
            dir.write("lib/add.h", format!("#define ADD {text}"));
            assert_eq!(mark(&dir, flags), score, "{text} {flags}");
        }
    }
}

#[test]
fn editing_a_file_named_in_the_compile_command_invalidates_the_result() {
    require_tools!("gcc");
    for (readable, flags) in [("readable = ['driver.c']", ""), ("", "--no-sandbox")] {
        let dir = TestDir::with_case("1 2", "3");
        let driver = dir.path("cases/driver.c").display().to_string();
        let row = format!(
            "[languages.c]\ncompile = 'gcc -o {{binary}} {{sources}} {driver}'\n{readable}"
        );
        dir.write("cases/problem.toml", row)
            .write("class/a.c", "int add(int a, int b) { return a + b; }");
        for (call, score) in [("add(a, a)", 0.0), ("add(a", 0.0), ("add(a, b)", 100.0)] {
            dir.write(
                "cases/driver.c",
                format!("int add(int, int);\n{}", SUM_C.replace("a + b", call)),
            );
            assert_eq!(mark(&dir, flags), score, "{call} {flags}");
        }
    }
}

#[test]
fn editing_readable_data_invalidates_the_result() {
    let dir = TestDir::with_case("", "1");
    dir.write(
        "cases/problem.toml",
        format!("{SHELL}readable = ['../data']"),
    )
    .write(
        "class/a.sh",
        format!("cat {}", dir.path("data/n").display()),
    );
    for (text, score) in [("1", 100.0), ("2", 0.0)] {
        dir.write("data/n", text);
        assert_eq!(mark(&dir, ""), score);
    }
}

#[test]
fn refresh_replaces_a_cached_result_and_no_cache_only_bypasses_it() {
    // Without the sandbox, a program can depend on a file that is not part of any cache key.
    let dir = TestDir::with_case("", "1");
    dir.write("cases/problem.toml", SHELL)
        .write("class/a.sh", format!("cat {}", dir.path("n").display()));
    dir.write("n", "2");
    assert_eq!(mark(&dir, "--no-sandbox"), 0.0);
    dir.write("n", "1");
    for (flags, score) in [
        ("--no-cache", 100.0),
        ("", 0.0),
        ("--refresh", 100.0),
        ("", 100.0),
    ] {
        assert_eq!(
            mark(&dir, &format!("--no-sandbox {flags}")),
            score,
            "{flags}"
        );
    }
}

#[test]
fn a_result_that_a_machine_fault_could_explain_is_not_cached() {
    let dir = TestDir::with_case("", "1");
    let killed = format!(
        "[ -e {} ] || kill -KILL $$; echo 1",
        dir.path("calm").display()
    );
    dir.write("cases/problem.toml", SHELL)
        .write("class/a.sh", killed);
    assert_eq!(mark(&dir, "--no-sandbox"), 0.0);
    dir.write("calm", "");
    assert_eq!(mark(&dir, "--no-sandbox"), 100.0);
}

#[test]
fn ctrl_c_stops_the_reading_of_cached_results() {
    let dir = TestDir::with_case("", "0");
    dir.write("cases/problem.toml", SHELL)
        .write("class/a.sh", "echo 1");
    dir.run(GRADE).assert_exit(0);
    let entries = std::fs::read_dir(dir.path(".cache/minejudge"))
        .unwrap()
        .flatten();
    let mut paths = entries.map(|entry| entry.path());
    let log = paths
        .find(|path| path.extension().unwrap() == "results")
        .unwrap();
    dir.write("class/b.sh", "echo 2").run(GRADE).assert_exit(0);
    // Replace the first student's cached results with a FIFO, so that reading them blocks until the
    // test has sent the signal.
    std::fs::remove_file(&log).unwrap();
    dir.run_command(dir.command_for("mkfifo", "").arg(&log))
        .assert_exit(0);
    let harness = dir.command(GRADE).spawn().unwrap();
    let mut pipe = None;
    wait_until("the results are being read", || {
        pipe = rustix::fs::open(
            &log,
            OFlags::WRONLY | OFlags::NONBLOCK | OFlags::CLOEXEC,
            Mode::empty(),
        )
        .ok();
        pipe.is_some()
    });
    kill_process(Pid::from_child(&harness), Signal::INT).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(500));
    drop(pipe);
    let results = dir.wait_for(harness).assert_exit(130).results();
    assert_eq!(results[1]["verdict"], "SKIP");
}
