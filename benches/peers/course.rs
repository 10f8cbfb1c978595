//! Grades a class of 200 whose marks are known beforehand: whole, again, and killed half-way.

use crate::measure::timed;
use crate::workshop::{Workshop, shipped};
use serde_json::Value;
use std::fs;
use std::process::Stdio;
use std::time::Duration;

const STUDENTS: usize = 200;
const GRADE: &str =
    "minejudge grade problems --submissions course --report marks.json --report marks.html -j 2";

/// For each language: its shipped solution, and code that loops, crashes and hoards memory.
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
/// The first number of some inputs: n in boj-4396, T in swea-1868.
const TRIGGERS: [(&str, &str); 2] = [("boj-4396", "2"), ("swea-1868", "2")];

/// The right solution, made to do `mischief` on the inputs that start with `trigger`.
fn sabotaged(file: &str, right: &str, mischief: &str, trigger: &str) -> String {
    let peeked = format!("open('/dev/stdin').readline() == '{trigger}\\n'");
    match file {
        "solution.cpp" => format!(
            "#include <cstdlib>\n#include <cstring>\n{right}\nvoid *hoard[600];\nint before = [] {{ int first; \
             fscanf(fopen(\"/dev/stdin\", \"r\"), \"%d\", &first); if (first == {trigger}) {{ {mischief} }} return 0; }}();"
        ),
        "Solution.java" => format!(
            "{}\nclass Main {{ public static void main(String[] a) throws Exception {{ \
             if (new java.io.BufferedReader(new java.io.FileReader(\"/dev/stdin\")).readLine().equals(\"{trigger}\")) {{ {mischief} }} \
             Solution.main(a); }} }}",
            right.replace("public class", "class")
        ),
        _ => format!("if {peeked}:\n    {mischief}\n{right}"),
    }
}

fn share_spared(problem: &str, trigger: &str) -> f64 {
    let entries = walkdir::WalkDir::new(shipped(problem))
        .into_iter()
        .flatten();
    let inputs = entries.filter(|entry| entry.file_name() == "input.txt");
    let spared: Vec<bool> = inputs
        .map(|e| fs::read_to_string(e.path()).unwrap().lines().next() != Some(trigger))
        .collect();
    spared.iter().filter(|&&is| is).count() as f64 / spared.len() as f64
}

/// What sets one student's source apart from another's.
#[derive(Clone, Copy, Debug)]
enum Difference {
    Comment,
    /// The compiled programs differ too.
    Code,
}

/// Writes the class, and returns the verdict and score that each program is built to get.
fn enrol(shop: &Workshop, difference: Difference) -> Vec<(&'static str, f64)> {
    for (problem, _) in TRIGGERS {
        let _ = fs::remove_dir_all(shop.path(&format!("problems/{problem}")));
        shop.run(&format!(
            "minejudge new problems/{problem} --from {problem}"
        ));
    }
    let mut planned = Vec::new();
    for (student, (problem, trigger)) in
        (0..STUDENTS).flat_map(|student| TRIGGERS.map(|pair| (student, pair)))
    {
        let (file, mischiefs) = LANGUAGES[student % 3];
        let right =
            fs::read_to_string(shipped(problem).join("submissions/accepted").join(file)).unwrap();
        let partly = 100.0 * share_spared(problem, trigger);
        let (source, mark) = match (student + problem.len()) % 20 {
            kind @ 0..=2 => (
                sabotaged(file, &right, mischiefs[kind], trigger),
                (["TLE", "RE", "MLE"][kind], partly),
            ),
            3 => (format!("{right}\n)("), ("CE", 0.0)),
            _ => (right, ("AC", 100.0)),
        };
        let extension = file.split_once('.').unwrap().1;
        let end = match (extension, difference) {
            ("py", _) => format!("# {student}"),
            (_, Difference::Comment) => format!("// {student}"),
            ("cpp", Difference::Code) => format!("int student_number = {student};"),
            (_, Difference::Code) => format!("class Student {{ int number = {student}; }}"),
        };
        shop.write(
            &format!("course/student-{student:03}/{problem}.{extension}"),
            format!("{source}\n{end}\n"),
        );
        planned.push(mark);
    }
    planned
}

fn graded(shop: &Workshop, line: &str, planned: &[(&str, f64)], what: &str) -> f64 {
    let sample = shop.run(line);
    let report: Value =
        serde_json::from_slice(&fs::read(shop.path("marks.json")).unwrap()).unwrap();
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

pub fn beside_the_released(shop: &Workshop) {
    let Some(checkout) = shop.released_checkout() else {
        return;
    };
    timed(
        shop.command("cargo build --quiet --release --target-dir target")
            .current_dir(&checkout),
    );
    let released = GRADE.replacen(
        "minejudge",
        &format!("'{}/target/release/minejudge'", checkout.display()),
        1,
    );
    for difference in [Difference::Comment, Difference::Code] {
        println!("sources that differ in their {difference:?}");
        let planned = enrol(shop, difference);
        let [before, now] =
            [(&*released, "  released"), (GRADE, "  this one")].map(|(line, what)| {
                shop.forget();
                graded(shop, line, &planned, what)
            });
        println!("  {:.2} times faster", before / now);
    }
}

pub fn large_class(shop: &Workshop) {
    let planned = enrol(shop, Difference::Code);
    let grade = |what: &str| graded(shop, GRADE, &planned, what);
    shop.forget();
    let first = grade("from a cold cache");
    println!(
        "  that is {:.2}% of the first time",
        100.0 * grade("again, unchanged") / first
    );
    shop.forget();

    let mut killed = shop.command(GRADE).stdout(Stdio::null()).spawn().unwrap();
    std::thread::sleep(Duration::from_secs_f64(first / 2.0));
    killed.kill().unwrap();
    killed.wait().unwrap();
    // `wait4` would report the hungriest student, so the harness's own peak is read as it runs.
    let mut resumed = shop.command(GRADE).stdout(Stdio::null()).spawn().unwrap();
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
