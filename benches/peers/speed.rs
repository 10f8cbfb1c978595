//! The rows about speed and the harness's own memory.

use crate::measure::{Contender, on_two_threads, race, timed};
use crate::workshop::{Workshop, shipped, solution};
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::Stdio;

const OJ: (&str, &str) = ("oj", "online-judge-tools");

fn oj(shop: &Workshop, arguments: &str) -> crate::measure::Sample {
    timed(
        shop.command(&format!("oj test -f %s.%e {arguments}"))
            .stderr(Stdio::null()),
    )
}

/// online-judge-tools knows answers only as `.out`.
fn for_oj(shop: &Workshop, folder: &str, inputs: &[PathBuf]) {
    for (index, input) in inputs.iter().enumerate() {
        shop.write(&format!("{folder}/{index}.in"), fs::read(input).unwrap());
        shop.write(
            &format!("{folder}/{index}.out"),
            fs::read(input.with_extension("ans")).unwrap(),
        );
    }
}

pub fn small_cases(shop: &Workshop) {
    let inputs = shop.small_cases("small/data/secret", 1000);
    let bare_loop = |program: &str| {
        on_two_threads(&inputs, |input| {
            let mut command = shop.command(shop.path(program).to_str().unwrap());
            timed(command.stdin(File::open(input).unwrap()));
        })
    };
    shop.compile("streams", &solution("iostream"));
    shop.compile("lean", &solution("cstdio"));
    let baseline: Contender = ("a bare loop", &|| bare_loop("streams"));
    race(
        15,
        baseline,
        ("minejudge", &|| {
            shop.run("minejudge run small/data --solution streams -j 2")
        }),
    );
    race(
        15,
        ("a bare loop", &|| bare_loop("lean")),
        ("minejudge, a program without libstdc++", &|| {
            shop.run("minejudge run small/data --solution lean -j 2")
        }),
    );
    shop.write("xargs.sh", r#"ls small/data/secret/*.in | xargs -P 2 -n 1 sh -c './streams < $0 | cmp - ${0%.in}.ans'"#);
    race(5, baseline, ("xargs and cmp", &|| shop.run("sh xargs.sh")));
    if shop.has_peer(OJ.0, OJ.1) {
        for_oj(shop, "small-oj", &inputs);
        race(
            3,
            baseline,
            (OJ.1, &|| oj(shop, "-d small-oj -c ./streams -j 2")),
        );
    }
    if shop.has_peer("bt", "bapctools") {
        shop.write("small/problem.yaml", "problem_format_version: 2025-09\nname: Small\nuuid: 00000000-0000-4000-8000-000000000000\nlimits: {time_limit: 1}\n");
        shop.write("small/statement/problem.en.tex", "\\problemname{Small}\n");
        shop.write(
            "small/submissions/accepted/streams.cpp",
            solution("iostream"),
        );
        let bapctools = || {
            timed(
                shop.command("bt run --no-generate -j 2")
                    .current_dir(shop.path("small"))
                    .stderr(Stdio::null()),
            )
        };
        bapctools();
        race(3, baseline, ("BAPCtools", &bapctools));
        fs::remove_file(shop.path("small/problem.yaml")).unwrap();
    }
}

pub fn many_cases(shop: &Workshop) {
    shop.small_cases("small/data/secret", 1000);
    shop.small_cases("many", 10_000);
    shop.compile("streams", &solution("iostream"));
    let run = |folder| shop.run(&format!("minejudge run {folder} --solution streams -j 2"));
    race(
        5,
        ("1,000 cases", &|| run("small/data")),
        ("10,000 cases", &|| run("many")),
    );
}

/// Lines of ten numbers, 100 MB in all when `gap` is one byte.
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

pub fn large_output(shop: &Workshop) {
    shop.write("large/1.in", "");
    write_numbers(shop.path("large/1.out"), " ");
    write_numbers(shop.path("same.txt"), " ");
    write_numbers(shop.path("spaced.txt"), "  ");
    let baseline: Contender = ("cat | cmp", &|| {
        shop.run("sh -c 'cat same.txt | cmp - large/1.out'")
    });
    let run = |arguments| {
        shop.run(&format!(
            "minejudge run large --output-limit 200 {arguments}"
        ))
    };
    race(
        11,
        baseline,
        ("minejudge, lines", &|| run("--cmd 'cat same.txt'")),
    );
    race(
        11,
        baseline,
        ("minejudge, tokens", &|| {
            run("--cmd 'cat spaced.txt' --compare tokens")
        }),
    );
    if shop.has_peer(OJ.0, OJ.1) {
        race(
            3,
            baseline,
            ("online-judge-tools, lines", &|| {
                oj(shop, "-d large -c 'cat same.txt'")
            }),
        );
        race(
            1,
            baseline,
            ("online-judge-tools, tokens", &|| {
                oj(shop, "-d large -c 'cat spaced.txt' -N")
            }),
        );
    }
}

pub fn cached_source(shop: &Workshop) {
    for_oj(shop, "three", &shop.small_cases("made-three", 3));
    shop.compile("streams", &solution("iostream"));
    let ours = || shop.run("minejudge run three --solution streams.cpp");
    ours();
    match shop.has_peer(OJ.0, OJ.1) {
        true => race(
            11,
            (OJ.1, &|| oj(shop, "-d three -c ./streams")),
            ("minejudge", &ours),
        ),
        false => println!("minejudge: {:.1} ms", ours().seconds * 1e3),
    }
}

pub fn solver(shop: &Workshop) {
    let densities = "'0%', '1%', '2%', '5%', '8%', '10%', '15%', '20%', '30%', '50%', ".repeat(10);
    shop.write(
        "boards/problem.toml",
        format!(
            "reference = 'swea-1868'\n[[generate]]\ncase = 'all'\nargs = [1, 300, {densities}]"
        ),
    );
    shop.run("minejudge gen boards");
    let solve = |line: &str| {
        timed(
            shop.command(line)
                .stdin(File::open(shop.path("boards/all/input.txt")).unwrap()),
        )
    };
    let (name, java) = match std::env::var_os("BLOG_JAVA") {
        Some(path) => ("the blog's Java", path.into()),
        None => {
            println!("the blog's Java: not measured, since BLOG_JAVA does not name a copy of it");
            (
                "the shipped Java",
                shipped("swea-1868/submissions/accepted/Solution.java"),
            )
        }
    };
    shop.write("java/Solution.java", fs::read(java).unwrap());
    shop.run("javac -encoding UTF-8 java/Solution.java");
    race(
        11,
        (name, &|| solve("java -cp java Solution")),
        ("minejudge solve", &|| solve("minejudge solve swea-1868")),
    );
}

pub fn cold_class(shop: &Workshop) {
    let students: Vec<String> = (1..=60)
        .map(|number| format!("class/student-{number:02}.cpp"))
        .collect();
    for (number, student) in students.iter().enumerate() {
        shop.write(
            student,
            format!(
                "{}\nint student_number = {number};\n",
                solution("bits/stdc++.h")
            ),
        );
    }
    let compile_each = || {
        on_two_threads(&students, |student| {
            shop.run(&format!(
                "g++ -O2 {student} -o {}",
                student.replace("class/", "built-")
            ));
        })
    };
    let grade = || {
        shop.forget();
        timed(
            shop.command("minejudge grade -j 2 --submissions class")
                .arg(shipped("boj-4396")),
        )
    };
    race(
        3,
        ("g++ -O2 on each", &compile_each),
        ("minejudge grade", &grade),
    );
}
