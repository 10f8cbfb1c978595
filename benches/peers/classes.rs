//! Benchmarks whose time depends mostly on compiling, on waiting, or on the size of the class.

use crate::bench_dir::{BenchDir, case_path};
use crate::measure::{Sample, compare, median, timed};
use std::fs;
use std::path::{Path, PathBuf};

/// Compares `minejudge grade` on the exercises in `folders` with a shell loop that runs `script` on
/// each source, two at a time.
fn compare_with_loop(dir: &BenchDir, folders: &[PathBuf], rounds: usize, name: &str, script: &str) {
    dir.write("one.sh", script);
    let in_each = |line: &str| {
        dir.clear_cache();
        let seconds = folders
            .iter()
            .map(|folder| timed(dir.command(line).current_dir(folder)).seconds);
        Sample {
            seconds: seconds.sum(),
            memory: 0.0,
        }
    };
    let script = dir.path("one.sh");
    let looped = format!(
        "sh -c 'find class -type f | xargs -P 2 -n 1 sh {}'",
        script.display()
    );
    // `grade` exits with 0 whatever the marks are, so its summary is printed once for a person to
    // check.
    for folder in folders {
        let mut grade = dir.command("minejudge grade cases --submissions class -q");
        let summary = grade.current_dir(folder).output().unwrap().stdout;
        print!("{}", String::from_utf8_lossy(&summary));
    }
    compare(
        rounds,
        (name, &|| in_each(&looped)),
        ("minejudge grade", &|| {
            in_each("minejudge grade cases --submissions class -j 2")
        }),
    );
}

/// Grades real C programs. The environment variable `C_CLASS` gives a directory of exercises. Each
/// exercise has its test cases in `cases` and the students' sources in `class`.
pub fn c_programs(dir: &BenchDir) {
    let Some(top) = std::env::var_os("C_CLASS") else {
        return println!("not measured, since C_CLASS names no folder of exercises");
    };
    let folders: Vec<PathBuf> = fs::read_dir(top)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    let script = "gcc -O2 -w $1 -o $0.$$ -lm\n\
                  for input in cases/*.in; do $0.$$ < $input | cmp - ${input%.in}.out || exit; done";
    compare_with_loop(dir, &folders, 21, "a loop of gcc and cmp", script);
}

pub fn java_programs(dir: &BenchDir) {
    let source =
        fs::read_to_string(case_path("boj-4396/submissions/accepted/Solution.java")).unwrap();
    dir.small_cases("java/cases", 3);
    for student in 0..40 {
        let own = format!("{source}\nclass Student {{ int number = {student}; }}\n");
        dir.write(
            &format!("java/class/student-{student:02}/Solution.java"),
            own,
        );
    }
    let script = "javac -d $0.$$.classes $1\n\
                  for input in cases/*.in; do java -cp $0.$$.classes Solution < $input | cmp - ${input%.in}.ans || exit; done";
    compare_with_loop(
        dir,
        &[dir.path("java")],
        3,
        "a loop of javac and java",
        script,
    );
}

pub fn sleepers(dir: &BenchDir) {
    const WALL_LIMIT_SECONDS: f64 = 1.2;
    dir.small_cases("sleep", 16);
    dir.compile("sleeper", "#include <unistd.h>\nint main() { sleep(100); }");
    dir.write("sleeper.py", "import time\ntime.sleep(100)");
    for program in ["sleeper", "sleeper.py"] {
        let line = format!("minejudge run sleep -s {program} -j 16 --time-limit 100ms -q");
        let seconds = median((0..5).map(|_| {
            let start = std::time::Instant::now();
            let printed = dir.command(&line).output().unwrap().stdout;
            assert!(String::from_utf8_lossy(&printed).contains("16 TLE"));
            start.elapsed().as_secs_f64()
        }));
        println!(
            "{program}: {:.2} wall limits ({seconds:.2} s)",
            seconds / WALL_LIMIT_SECONDS
        );
    }
}

/// Grades a class of 2,000 students and a class of 200, both with their results already cached. A
/// fifth of the students have a wrong program.
pub fn regrade(dir: &BenchDir) {
    let read = |path: &Path| fs::read_to_string(path).unwrap();
    let right = read(&case_path("boj-4396/submissions/accepted/solution.cpp"));
    let wrong = read(&case_path(
        "boj-4396/submissions/wrong_answer/four-neighbours.cpp",
    ));
    for problem in ["first", "second"] {
        dir.small_cases(&format!("regrade/{problem}"), 3);
        dir.write(&format!("regrade/{problem}/problem.toml"), "");
        for (size, student) in [200, 2000]
            .into_iter()
            .flat_map(|size| (0..size).map(move |at| (size, at)))
        {
            let source = if student % 5 == 0 { &wrong } else { &right };
            dir.write(
                &format!("class-{size}/student-{student:04}/{problem}.cpp"),
                source,
            );
        }
    }
    for reports in [
        "--report marks.csv --report marks.json",
        "--report marks.html",
    ] {
        let grade = |size: u32| {
            dir.run(&format!(
                "minejudge grade regrade --submissions class-{size} -j 2 {reports}"
            ))
        };
        grade(2000);
        compare(
            7,
            ("200 students", &|| grade(200)),
            (&format!("2,000 with {reports}"), &|| grade(2000)),
        );
    }
}
