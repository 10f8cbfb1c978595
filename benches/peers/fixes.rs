//! Compares `--find-fix` with grading the same edited programs as a class.

use crate::bench_dir::{BenchDir, case_path};
use crate::measure::{Sample, compare};
use serde_json::Value;
use std::fs;

const TRIES: usize = 100;

/// Both programs show a mine as soon as it is opened, and not after any explosion. No single edit
/// fixes that, so each search uses all its tries.
const PYTHON: &str = "\
n = int(input())
board = [input() for _ in range(n)]
moves = [input() for _ in range(n)]
for r in range(n):
    row = ''
    for c in range(n):
        mines = 0
        for y in range(max(r - 1, 0), min(r + 2, n)):
            for x in range(max(c - 1, 0), min(c + 2, n)):
                if board[y][x] == '*':
                    mines += 1
        if moves[r][c] != 'x':
            row += '.'
        elif board[r][c] == '*':
            row += '*'
        else:
            row += str(mines)
    print(row)
";

fn c_source() -> String {
    let path = case_path("boj-4396/submissions/wrong_answer/only-opened-mine.cpp");
    fs::read_to_string(path)
        .unwrap()
        .replace("<cstdio>", "<stdio.h>\n#include <stdbool.h>")
}

/// Writes each edit that the search logs as one student's program in the folder `class`.
fn write_class(dir: &BenchDir, search: &str, class: &str, file: &str, source: &str) {
    let mut command = dir.command(search);
    let log = command
        .env("MINEJUDGE_LOG", "minejudge::mutation=debug")
        .output()
        .unwrap()
        .stderr;
    let log = String::from_utf8(log).unwrap();
    let edits = Vec::from_iter(
        log.lines()
            .filter_map(|line| line.split_once("trying the edit ")),
    );
    assert_eq!(edits.len(), TRIES, "{log}");
    for (number, (_, edit)) in edits.into_iter().enumerate() {
        let edit: Value = serde_json::from_str(edit).unwrap();
        let mut lines = Vec::from_iter(source.lines());
        lines[edit["line"].as_u64().unwrap() as usize - 1] = edit["after"].as_str().unwrap();
        dir.write(&format!("{class}/{number}-{file}"), lines.join("\n") + "\n");
    }
}

pub fn search_against_class(dir: &BenchDir) {
    let problem = case_path("boj-4396");
    for (file, source) in [("main.py", PYTHON.to_owned()), ("main.c", c_source())] {
        dir.write(file, &source);
        let (flags, class) = (
            format!("'{}' -j 2 --no-diagnose", problem.display()),
            format!("edits-of-{file}"),
        );
        let search = format!("minejudge run {flags} -s {file} --find-fix --fix-tries {TRIES}");
        write_class(dir, &search, &class, file, &source);
        // `run` exits with 1, because the program fails.
        let cold = |line: &str, code| {
            dir.clear_cache();
            let start = std::time::Instant::now();
            assert_eq!(
                dir.command(line).output().unwrap().status.code(),
                Some(code)
            );
            Sample {
                seconds: start.elapsed().as_secs_f64(),
                memory: 0.0,
            }
        };
        let grade = format!("minejudge grade {flags} --submissions {class}");
        compare(
            3,
            ("grading its edits as a class", &|| cold(&grade, 0)),
            (&format!("--find-fix on {file}"), &|| cold(&search, 1)),
        );
    }
}
