//! Benchmarks of minejudge's speed and its own memory use.

use crate::bench_dir::{BenchDir, case_path, solution};
use crate::measure::{Candidate, compare, on_two_threads, timed};
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::Stdio;

const OJ: (&str, &str) = ("oj", "online-judge-tools");

fn oj(dir: &BenchDir, arguments: &str) -> crate::measure::Sample {
    timed(
        dir.command(&format!("oj test -f %s.%e {arguments}"))
            .stderr(Stdio::null()),
    )
}

/// Copies cases to `folder` for online-judge-tools, which requires answer files to have the
/// extension `.out`.
fn copy_for_oj(dir: &BenchDir, folder: &str, inputs: &[PathBuf]) {
    for (index, input) in inputs.iter().enumerate() {
        dir.write(&format!("{folder}/{index}.in"), fs::read(input).unwrap());
        dir.write(
            &format!("{folder}/{index}.out"),
            fs::read(input.with_extension("ans")).unwrap(),
        );
    }
}

pub fn start_up(dir: &BenchDir) {
    compare(
        301,
        ("true", &|| dir.run("/bin/true")),
        ("minejudge --version", &|| dir.run("minejudge --version")),
    );
}

pub fn small_cases(dir: &BenchDir) {
    let inputs = dir.small_cases("small/data/secret", 1000);
    let bare_loop = |program: &str| {
        on_two_threads(&inputs, |input| {
            let mut command = dir.command(dir.path(program).to_str().unwrap());
            timed(command.stdin(File::open(input).unwrap()));
        })
    };
    dir.compile("streams", &solution("iostream"));
    dir.compile("lean", &solution("cstdio"));
    let baseline: Candidate = ("a bare loop", &|| bare_loop("streams"));
    compare(
        15,
        baseline,
        ("minejudge", &|| {
            dir.run("minejudge run small/data --solution streams -j 2")
        }),
    );
    compare(
        15,
        ("a bare loop", &|| bare_loop("lean")),
        ("minejudge, a program without libstdc++", &|| {
            dir.run("minejudge run small/data --solution lean -j 2")
        }),
    );
    dir.write("xargs.sh", r#"ls small/data/secret/*.in | xargs -P 2 -n 1 sh -c './streams < $0 | cmp - ${0%.in}.ans'"#);
    compare(5, baseline, ("xargs and cmp", &|| dir.run("sh xargs.sh")));
    if dir.has_tool(OJ.0, OJ.1) {
        copy_for_oj(dir, "small-oj", &inputs);
        compare(
            3,
            baseline,
            (OJ.1, &|| oj(dir, "-d small-oj -c ./streams -j 2")),
        );
    }
    if dir.has_tool("bt", "bapctools") {
        dir.write("small/problem.yaml", "problem_format_version: 2025-09\nname: Small\nuuid: 00000000-0000-4000-8000-000000000000\nlimits: {time_limit: 1}\n");
        dir.write("small/statement/problem.en.tex", "\\problemname{Small}\n");
        dir.write(
            "small/submissions/accepted/streams.cpp",
            solution("iostream"),
        );
        let bapctools = || {
            timed(
                dir.command("bt run --no-generate -j 2")
                    .current_dir(dir.path("small"))
                    .stderr(Stdio::null()),
            )
        };
        bapctools();
        compare(3, baseline, ("BAPCtools", &bapctools));
        fs::remove_file(dir.path("small/problem.yaml")).unwrap();
    }
}

pub fn many_cases(dir: &BenchDir) {
    dir.small_cases("small/data/secret", 1000);
    dir.small_cases("many", 10_000);
    dir.compile("streams", &solution("iostream"));
    let run = |folder| dir.run(&format!("minejudge run {folder} --solution streams -j 2"));
    compare(
        5,
        ("1,000 cases", &|| run("small/data")),
        ("10,000 cases", &|| run("many")),
    );
}

/// Writes lines of ten numbers separated by `gap`. The file has 100 MB when `gap` is one byte.
fn write_numbers(path: PathBuf, gap: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut out = BufWriter::new(File::create(path).unwrap());
    let (mut state, mut written) = (1u64, 0);
    for index in 1.. {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        let number = ((state >> 33) % 1_000_000).to_string();
        written += number.len() + 1;
        write!(out, "{number}{}", if index % 10 == 0 { "\n" } else { gap }).unwrap();
        if written >= 100_000_000 && index % 10 == 0 {
            break;
        }
    }
}

pub fn large_output(dir: &BenchDir) {
    dir.write("large/1.in", "");
    write_numbers(dir.path("large/1.out"), " ");
    write_numbers(dir.path("same.txt"), " ");
    write_numbers(dir.path("spaced.txt"), "  ");
    let baseline: Candidate = ("cat | cmp", &|| {
        dir.run("sh -c 'cat same.txt | cmp - large/1.out'")
    });
    let run = |arguments| {
        dir.run(&format!(
            "minejudge run large --output-limit 200 {arguments}"
        ))
    };
    compare(
        11,
        baseline,
        ("minejudge, lines", &|| run("--cmd 'cat same.txt'")),
    );
    compare(
        11,
        baseline,
        ("minejudge, tokens", &|| {
            run("--cmd 'cat spaced.txt' --compare tokens")
        }),
    );
    if dir.has_tool(OJ.0, OJ.1) {
        compare(
            3,
            baseline,
            ("online-judge-tools, lines", &|| {
                oj(dir, "-d large -c 'cat same.txt'")
            }),
        );
        compare(
            1,
            baseline,
            ("online-judge-tools, tokens", &|| {
                oj(dir, "-d large -c 'cat spaced.txt' -N")
            }),
        );
    }
}

pub fn cached_source(dir: &BenchDir) {
    copy_for_oj(dir, "three", &dir.small_cases("made-three", 3));
    dir.compile("streams", &solution("iostream"));
    let ours = || dir.run("minejudge run three --solution streams.cpp");
    ours();
    match dir.has_tool(OJ.0, OJ.1) {
        true => compare(
            11,
            (OJ.1, &|| oj(dir, "-d three -c ./streams")),
            ("minejudge", &ours),
        ),
        false => println!("minejudge: {:.1} ms", ours().seconds * 1e3),
    }
}

pub fn solver(dir: &BenchDir) {
    let shares = [
        "'0%', ", "'1%', ", "'5%', ", "'10%', ", "'20%', ", "'50%', ",
    ];
    let densities = String::from_iter(shares.into_iter().cycle().take(100));
    dir.write(
        "boards/problem.toml",
        format!(
            "reference = 'swea-1868'\n[[generate]]\ncase = 'all'\nargs = [1, 300, {densities}]"
        ),
    );
    dir.run("minejudge gen boards");
    let solve = |line: &str| {
        timed(
            dir.command(line)
                .stdin(File::open(dir.path("boards/all/input.txt")).unwrap()),
        )
    };
    let ours: Candidate = ("minejudge solve", &|| solve("minejudge solve swea-1868"));
    compare(101, ("wc -l", &|| solve("wc -l")), ours);
    let (name, java) = match std::env::var_os("BLOG_JAVA") {
        Some(path) => ("the blog's Java", path.into()),
        None => {
            println!("the blog's Java: not measured, since BLOG_JAVA does not name a copy of it");
            (
                "the shipped Java",
                case_path("swea-1868/submissions/accepted/Solution.java"),
            )
        }
    };
    dir.write("java/Solution.java", fs::read(java).unwrap());
    dir.run("javac -encoding UTF-8 java/Solution.java");
    compare(11, (name, &|| solve("java -cp java Solution")), ours);
}

pub fn cold_class(dir: &BenchDir) {
    let students: Vec<String> = (1..=60)
        .map(|number| format!("class/student-{number:02}.cpp"))
        .collect();
    for (number, student) in students.iter().enumerate() {
        dir.write(
            student,
            format!(
                "{}\nint student_number = {number};\n",
                solution("bits/stdc++.h")
            ),
        );
    }
    let compile_each = || {
        on_two_threads(&students, |student| {
            dir.run(&format!(
                "g++ -O2 {student} -o {}",
                student.replace("class/", "built-")
            ));
        })
    };
    let grade = || {
        dir.clear_cache();
        timed(
            dir.command("minejudge grade -j 2 --submissions class")
                .arg(case_path("boj-4396")),
        )
    };
    compare(
        3,
        ("g++ -O2 on each", &compile_each),
        ("minejudge grade", &grade),
    );
}
