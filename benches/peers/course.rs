//! Grades a class of 200 students whose marks are known in advance. The class is graded with an
//! empty cache, then with a full cache, and then after a grading run was killed half-way.

use crate::bench_dir::{BenchDir, case_path};
use serde_json::Value;
use std::fs;
use std::process::Stdio;
use std::time::Duration;

const STUDENTS: usize = 200;
const GRADE: &str =
    "minejudge grade problems --submissions course --report marks.json --report marks.html -j 2";

/// For each language, the file name of the correct solution and three pieces of faulty code: one
/// loops forever, one crashes, and one uses too much memory.
const LANGUAGES: [(&str, [&str; 3]); 3] = [
    (
        "solution.cpp",
        [
            "for (volatile int i = 0;; i = 0) {}",
            "abort();",
            "for (int i = 0; i < 600; i++) memset(hoard[i] = malloc(1 << 20), 1, 1 << 20);",
        ],
    ),
    (
        "Solution.java",
        [
            "for (;;) {}",
            "throw new IllegalStateException();",
            "System.out.println(new long[80_000_000].length);",
        ],
    ),
    (
        "solution.py",
        [
            "while True: pass",
            "raise ValueError",
            "hoard = b'x' * (600 << 20)",
        ],
    ),
];
/// For each problem, the number that triggers the bug: a faulty program fails on the inputs that
/// start with this number. The number is n in boj-4396 and T in swea-1868.
const TRIGGERS: [(&str, &str); 2] = [("boj-4396", "2"), ("swea-1868", "2")];

/// Returns the correct solution, changed to run `bug` on the inputs that start with `trigger`.
fn with_bug(file: &str, right: &str, bug: &str, trigger: &str) -> String {
    let condition = format!("open('/dev/stdin').readline() == '{trigger}\\n'");
    match file {
        "solution.cpp" => format!(
            "#include <cstdlib>\n#include <cstring>\n{right}\nvoid *hoard[600];\nint before = [] {{ int first; \
             fscanf(fopen(\"/dev/stdin\", \"r\"), \"%d\", &first); if (first == {trigger}) {{ {bug} }} return 0; }}();"
        ),
        "Solution.java" => format!(
            "{}\nclass Main {{ public static void main(String[] a) throws Exception {{ \
             if (new java.io.BufferedReader(new java.io.FileReader(\"/dev/stdin\")).readLine().equals(\"{trigger}\")) {{ {bug} }} \
             Solution.main(a); }} }}",
            right.replace("public class", "class")
        ),
        _ => format!("if {condition}:\n    {bug}\n{right}"),
    }
}

/// Returns the fraction of the problem's cases that do not start with `trigger`.
fn passing_fraction(problem: &str, trigger: &str) -> f64 {
    let entries = walkdir::WalkDir::new(case_path(problem))
        .into_iter()
        .flatten();
    let inputs = entries.filter(|entry| entry.file_name() == "input.txt");
    let passing: Vec<bool> = inputs
        .map(|e| fs::read_to_string(e.path()).unwrap().lines().next() != Some(trigger))
        .collect();
    passing.iter().filter(|&&is| is).count() as f64 / passing.len() as f64
}

/// Writes the problems and every student's source files. Returns the verdict and score that each
/// program should get.
fn write_class(dir: &BenchDir) -> Vec<(&'static str, f64)> {
    for (problem, _) in TRIGGERS {
        let _ = fs::remove_dir_all(dir.path(&format!("problems/{problem}")));
        dir.run(&format!(
            "minejudge new problems/{problem} --from {problem}"
        ));
    }
    let mut planned = Vec::new();
    for (student, (problem, trigger)) in
        (0..STUDENTS).flat_map(|student| TRIGGERS.map(|pair| (student, pair)))
    {
        let (file, bugs) = LANGUAGES[student % 3];
        let right =
            fs::read_to_string(case_path(problem).join("submissions/accepted").join(file)).unwrap();
        let partly = 100.0 * passing_fraction(problem, trigger);
        let (source, mark) = match (student + problem.len()) % 20 {
            kind @ 0..=2 => (
                with_bug(file, &right, bugs[kind], trigger),
                (["TLE", "RE", "MLE"][kind], partly),
            ),
            3 => (format!("{right}\n)("), ("CE", 0.0)),
            _ => (right, ("AC", 100.0)),
        };
        let extension = file.split_once('.').unwrap().1;
        let end = match extension {
            "py" => format!("# {student}"),

            "cpp" => format!("int student_number = {student};"),
            _ => format!("class Student {{ int number = {student}; }}"),
        };
        dir.write(
            &format!("course/student-{student:03}/{problem}.{extension}"),
            format!("{source}\n{end}\n"),
        );
        planned.push(mark);
    }
    planned
}

/// Grades the class, prints how many marks equal the expected marks in `planned`, and
/// returns the time in seconds.
fn grade_and_check(dir: &BenchDir, planned: &[(&str, f64)], what: &str) -> f64 {
    let sample = dir.run(GRADE);
    let report: Value = serde_json::from_slice(&fs::read(dir.path("marks.json")).unwrap()).unwrap();
    let marks = report["results"].as_array().unwrap().iter().zip(planned);
    let right = marks.filter(|(got, (verdict, score))| {
        got["verdict"] == *verdict && (got["score"].as_f64().unwrap() - score).abs() < 1e-4
    });
    println!(
        "{what}: {} of {} marks as planned, in {:.1} s",
        right.count(),
        planned.len(),
        sample.seconds
    );
    sample.seconds
}

pub fn large_class(dir: &BenchDir) {
    let planned = write_class(dir);
    let grade = |what: &str| grade_and_check(dir, &planned, what);
    dir.clear_cache();
    let first = grade("from a cold cache");
    println!(
        "  that is {:.2}% of the first time",
        100.0 * grade("again, unchanged") / first
    );
    dir.clear_cache();

    let mut killed = dir.command(GRADE).stdout(Stdio::null()).spawn().unwrap();
    std::thread::sleep(Duration::from_secs_f64(first / 2.0));
    killed.kill().unwrap();
    killed.wait().unwrap();
    // `wait4` would report the peak memory of the largest student program, so minejudge's own peak
    // memory is polled while minejudge runs.
    let mut resumed = dir.command(GRADE).stdout(Stdio::null()).spawn().unwrap();
    let mut peak = String::new();
    while resumed.try_wait().unwrap().is_none() {
        let status =
            fs::read_to_string(format!("/proc/{}/status", resumed.id())).unwrap_or_default();
        peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))
            .map_or(peak, |kib| kib.trim().to_owned());
        std::thread::sleep(Duration::from_millis(5));
    }
    grade("after a kill half-way and a restart");
    println!("the harness's peak in the restarted run: {peak}");
}
