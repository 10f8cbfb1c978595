//! The rows in which compiling, waiting or the size of the class decides the time.

use crate::measure::{Sample, median, race, timed};
use crate::workshop::{Workshop, shipped};
use std::fs;
use std::path::{Path, PathBuf};

/// For each exercise in `folders`: a loop that runs `script` on each source, two at a time, and `grade`.
fn beside_a_loop(shop: &Workshop, folders: &[PathBuf], rounds: usize, name: &str, script: &str) {
    shop.write("one.sh", script);
    let in_each = |line: &str| {
        shop.forget();
        let seconds = folders
            .iter()
            .map(|folder| timed(shop.command(line).current_dir(folder)).seconds);
        Sample {
            seconds: seconds.sum(),
            memory: 0.0,
        }
    };
    let script = shop.path("one.sh");
    let looped = format!(
        "sh -c 'find class -type f | xargs -P 2 -n 1 sh {}'",
        script.display()
    );
    // It exits with 0 whatever the marks, so those are looked at once.
    for folder in folders {
        let mut grade = shop.command("minejudge grade cases --submissions class -q");
        let summary = grade.current_dir(folder).output().unwrap().stdout;
        print!("{}", String::from_utf8_lossy(&summary));
    }
    race(
        rounds,
        (name, &|| in_each(&looped)),
        ("minejudge grade", &|| {
            in_each("minejudge grade cases --submissions class -j 2")
        }),
    );
}

/// `C_CLASS` names a folder of exercises, each with `cases` and with `class` for its C sources.
pub fn c_programs(shop: &Workshop) {
    let Some(top) = std::env::var_os("C_CLASS") else {
        return println!("not measured, since C_CLASS names no folder of exercises");
    };
    let folders: Vec<PathBuf> = fs::read_dir(top)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    let script = "gcc -O2 -w $1 -o $0.$$ -lm\n\
                  for input in cases/*.in; do $0.$$ < $input | cmp - ${input%.in}.out || exit; done";
    beside_a_loop(shop, &folders, 21, "a loop of gcc and cmp", script);
}

pub fn java_programs(shop: &Workshop) {
    let source =
        fs::read_to_string(shipped("boj-4396/submissions/accepted/Solution.java")).unwrap();
    shop.small_cases("java/cases", 3);
    for student in 0..40 {
        let own = format!("{source}\nclass Student {{ int number = {student}; }}\n");
        shop.write(
            &format!("java/class/student-{student:02}/Solution.java"),
            own,
        );
    }
    let script = "javac -d $0.$$.classes $1\n\
                  for input in cases/*.in; do java -cp $0.$$.classes Solution < $input | cmp - ${input%.in}.ans || exit; done";
    beside_a_loop(
        shop,
        &[shop.path("java")],
        3,
        "a loop of javac and java",
        script,
    );
}

pub fn sleepers(shop: &Workshop) {
    const WALL_LIMIT_SECONDS: f64 = 1.2;
    shop.small_cases("sleep", 16);
    shop.compile("sleeper", "#include <unistd.h>\nint main() { sleep(100); }");
    shop.write("sleeper.py", "import time\ntime.sleep(100)");
    for program in ["sleeper", "sleeper.py"] {
        let line = format!("minejudge run sleep -s {program} -j 16 --time-limit 100ms -q");
        let seconds = median((0..5).map(|_| {
            let start = std::time::Instant::now();
            let printed = shop.command(&line).output().unwrap().stdout;
            assert!(String::from_utf8_lossy(&printed).contains("16 TLE"));
            start.elapsed().as_secs_f64()
        }));
        println!(
            "{program}: {:.2} wall limits ({seconds:.2} s)",
            seconds / WALL_LIMIT_SECONDS
        );
    }
}

/// A fifth of the students have a wrong program.
pub fn regrade(shop: &Workshop) {
    let read = |path: &Path| fs::read_to_string(path).unwrap();
    let right = read(&shipped("boj-4396/submissions/accepted/solution.cpp"));
    let wrong = read(&shipped(
        "boj-4396/submissions/wrong_answer/four-neighbours.cpp",
    ));
    for problem in ["first", "second"] {
        shop.small_cases(&format!("regrade/{problem}"), 3);
        shop.write(&format!("regrade/{problem}/problem.toml"), "");
        for (size, student) in [200, 2000]
            .into_iter()
            .flat_map(|size| (0..size).map(move |at| (size, at)))
        {
            let source = if student % 5 == 0 { &wrong } else { &right };
            shop.write(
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
            shop.run(&format!(
                "minejudge grade regrade --submissions class-{size} -j 2 {reports}"
            ))
        };
        grade(2000);
        race(
            7,
            ("200 students", &|| grade(200)),
            (&format!("2,000 with {reports}"), &|| grade(2000)),
        );
    }
}
