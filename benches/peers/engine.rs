//! Measures the memory and disk space that one engine uses after 500 tasks and after 5,000.

use crate::bench_dir::BenchDir;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

const SOURCE: &str = "echo 1";

/// Gives every task a different program, so that each one is compiled, run and cached.
pub fn resource_growth(dir: &BenchDir) {
    let row =
        "[languages.x]\nextensions = ['x']\ncompile = 'cp {source} {binary}'\nrun = 'sh {binary}'";
    for (name, text) in [
        ("one/problem.toml", row),
        ("one/1.in", ""),
        ("one/1.out", "1"),
        ("a.x", SOURCE),
    ] {
        dir.write(name, text);
    }
    let task = dir
        .command("minejudge --internal-tasks store write one -s a.x")
        .output();
    let task = String::from_utf8(task.unwrap().stdout).unwrap();
    fs::create_dir(dir.path("temporary")).unwrap();
    let mut command = dir.command("minejudge --internal-tasks store judge -j 2");
    command
        .env("TMPDIR", dir.path("temporary"))
        .env("MINEJUDGE_CACHE_SIZE", "1MiB");
    let mut engine = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut results = BufReader::new(engine.stdout.take().unwrap()).lines();
    let usage = |folder| {
        let entries = walkdir::WalkDir::new(dir.path(folder))
            .into_iter()
            .flatten();
        let sizes: Vec<u64> = entries
            .map(|entry| entry.metadata().unwrap().len())
            .collect();
        format!(
            "{} entries of {} KiB",
            sizes.len(),
            sizes.iter().sum::<u64>() / 1024
        )
    };
    for done in (10..=5000).step_by(10) {
        for number in done - 10..done {
            let source = format!("{SOURCE} # {number}");
            let [old, new] =
                [SOURCE, &source].map(|text| blake3::hash(text.as_bytes()).to_string());
            dir.write(&format!("store/{new}"), source);
            let stdin = engine.stdin.as_mut().unwrap();
            stdin
                .write_all(task.replace(&old, &new).as_bytes())
                .unwrap();
        }
        assert!(
            results
                .by_ref()
                .take(10)
                .all(|line| line.unwrap().contains("\"AC\""))
        );
        if [500, 5000].contains(&done) {
            let status = fs::read_to_string(format!("/proc/{}/status", engine.id())).unwrap();
            let memory = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
            let (memory, temporary, cache) =
                (memory.unwrap().trim(), usage("temporary"), usage("cache"));
            println!(
                "after {done} tasks: {memory} of memory; temporary folder {temporary}; cache {cache}"
            );
        }
    }
    assert!(engine.wait().unwrap().success());
}
