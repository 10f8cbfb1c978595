//! What happens to the files that minejudge writes when it is killed or hits a file size limit.

use crate::support::{BINARY, TestDir};
use std::fs::File;

const ABANDONED_TEMP_FILE: &str = ".minejudge-Ab3xY9";

fn problem_with_generated_case() -> TestDir {
    let manifest =
        "generator = 'make'\nreference = 'solve'\n[[generate]]\ncase = 'big/one'\nargs = ['1']";
    let dir = TestDir::with_files(&[("cases/problem.toml", manifest)]);
    dir.write_script("cases/make", "echo $1")
        .write_script("cases/solve", "cat");
    dir.run("gen").assert_exit(0);
    dir
}

#[test]
fn the_next_run_removes_only_abandoned_temporary_files() {
    let dir = problem_with_generated_case();
    let input = crate::support::files_under(&dir.path("cases/big"))
        .remove(0)
        .0;
    let folder = format!("cases/big/{}", input.parent().unwrap().display());
    for (command, folder) in [
        ("gen", &*folder),
        ("bless", &folder),
        ("run --report out/r.json", "out"),
    ] {
        let [dead, live, other] = [
            ABANDONED_TEMP_FILE,
            ".minejudge-Live00",
            ".minejudge-notes.txt",
        ]
        .map(|name| format!("{folder}/{name}"));
        dir.write(&dead, "half").write(&live, "").write(&other, "");
        let writer = File::open(dir.path(&live)).unwrap();
        writer.lock().unwrap();
        dir.run("gen --check").assert_exit(0);
        assert!(dir.exists(&dead), "a check changes nothing");
        dir.run(command).assert_exit(0);
        assert!(!dir.exists(&dead), "{command}");
        assert!(dir.exists(&live) && dir.exists(&other), "{command}");
    }
}

#[test]
fn a_limit_on_file_sizes_is_an_error_and_keeps_the_old_report() {
    let dir = TestDir::with_case("1", "1");
    dir.write("r.html", "old");
    let limited = |arguments: &str| {
        let line = format!("-c 'ulimit -f 8; exec \"$0\" {arguments}' {BINARY}");
        dir.run_command(&mut dir.command_for("sh", &line))
    };
    limited("run --cmd cat --report r.html")
        .assert_exit(2)
        .assert_contains("cannot write r.html: File too large");
    assert_eq!(dir.read("r.html"), "old");
    let names = std::fs::read_dir(dir.path("")).unwrap().flatten();
    let mut names = names.map(|entry| entry.file_name().into_string().unwrap());
    assert!(!names.any(|name| name.starts_with(".minejudge-")));
    limited("run --cmd cat --format html > out.html")
        .assert_exit(3)
        .assert_contains("cannot write to standard output: File too large");
    dir.write("cases/1.in", "1 ".repeat(10_000));
    let out = limited("run --cmd cat --format json").assert_verdict("JE");
    assert_eq!(out.first_result()["fault"], "machine");
}
