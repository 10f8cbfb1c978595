//! Serialized judging tasks, which are run by a process that has never read the problem's original
//! files.

use crate::supervisor::has_sandbox;
use crate::support::{SUM_C, TestDir, files_under, require_tools};
use serde_json::Value;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

/// Returns the cases without their measurements, and without the fields that `run` adds to the
/// engine's result.
fn without_measurements(cases: &Value) -> Vec<Value> {
    let mut cases = cases.as_array().unwrap().clone();
    for case in &mut cases {
        for key in ["cpu_ms", "wall_ms", "memory_kib"] {
            case[key].take();
        }
        case.as_object_mut().unwrap().remove("printed");
        if let Some(detail) = case.get_mut("detail") {
            detail.as_object_mut().unwrap().remove("rerun");
        }
    }
    cases
}

#[test]
fn a_serialized_task_gives_the_same_result_after_its_files_are_deleted() {
    require_tools!("gcc", "python3");
    let dir = TestDir::with_files(&[
        (
            "p/problem.yaml",
            "problem_format_version: 2025-09\nlimits: {time_limit: 1.5}",
        ),
        (
            "p/output_validator/check.py",
            "import sys\nsys.exit(42 if open(sys.argv[2]).read() == sys.stdin.read() else 43)",
        ),
        ("p/include/c/given.h", "#include <stdio.h>"),
        ("p/data/sample/1.in", "1 2\n"),
        ("p/data/sample/1.ans", "3\n"),
        ("p/data/secret/2.in", "2 2\n"),
        ("p/data/secret/2.ans", "5\n"),
        ("p/data/secret/3.in", "0 0\n"),
        ("p/data/secret/4.in", "1 1\n"),
        ("p/data/secret/4.ans", "9\n"),
        ("p/data/secret/4.files/more", "7"),
        (
            "s/more.h",
            "int more(void) { int n = 0; FILE *f = fopen(\"more\", \"r\"); if (f) fscanf(f, \"%d\", &n); return n; }",
        ),
    ]);
    let source = SUM_C.replace("<stdio.h>", "\"given.h\"\n#include \"more.h\"");
    dir.write("s/sum.c", source.replace("a + b", "a + b + more()"));
    let here = dir.judge("p -s s");
    assert_eq!(here.case_values("verdict"), "AC WA JE AC");
    let task = dir
        .run("--internal-tasks store write p -s s")
        .assert_exit(0);

    let elsewhere = TestDir::with_files(&[("task", &task.stdout)]);
    std::fs::rename(dir.path("store"), elsewhere.path("store")).unwrap();
    drop(dir);
    let mut worker = elsewhere.command("--internal-tasks store judge");
    let there =
        elsewhere.run_command(worker.stdin(std::fs::File::open(elsewhere.path("task")).unwrap()));
    let there: Value = serde_json::from_str(&there.assert_exit(0).stdout).unwrap();
    assert_eq!(
        without_measurements(&there["outcome"]["Judged"][0]),
        without_measurements(&here.first_result()["cases"])
    );
    assert_eq!(
        (&there["language"], there["isolation"] == "sandbox"),
        (&"c".into(), has_sandbox())
    );
}

#[test]
fn a_long_running_engine_removes_its_work_directories_and_bounds_its_cache() {
    let dir = TestDir::with_case("", "1");
    let row =
        "[languages.x]\nextensions = ['x']\ncompile = 'cp {source} {binary}'\nrun = 'sh {binary}'";
    dir.write("cases/problem.toml", row).write("a.x", "echo 1");
    let task = dir
        .run("--internal-tasks store write -s a.x")
        .assert_exit(0)
        .stdout;
    let mut command = dir.command("--internal-tasks store judge -j 1");
    let command = command
        .env("MINEJUDGE_CACHE_SIZE", "64KiB")
        .stdin(Stdio::piped());
    let mut worker = command.spawn().unwrap();
    let mut results = BufReader::new(worker.stdout.take().unwrap()).lines();
    let mut entries = Vec::new();
    for number in 0..100 {
        // Each task has a different source, so that each one is compiled.
        let source = format!("echo 1 # {number}");
        let [old, new] = ["echo 1", &source].map(|text| blake3::hash(text.as_bytes()).to_string());
        dir.write(&format!("store/{new}"), source);
        let stdin = worker.stdin.as_mut().unwrap();
        stdin
            .write_all(task.replace(&old, &new).as_bytes())
            .unwrap();
        assert!(results.next().unwrap().unwrap().contains("\"AC\""));
        entries.push(walkdir::WalkDir::new(dir.path(".tmp")).into_iter().count());
        assert!(files_under(&dir.path(".cache")).len() <= 18);
    }
    assert!(
        entries.iter().all(|&count| count == entries[0]),
        "{entries:?}"
    );
    dir.wait_for(worker).assert_exit(0);
}
