//! Tests that minejudge does not repeat unnecessary work after the user edits a source. The
//! benchmarks measure the time from an edit to its result.

use super::problem_expecting_seven;
use crate::supervisor::{has_sandbox, require_sandbox};
use crate::support::{TestDir, files_under, require_tools};

fn count_cache_entries(dir: &TestDir, extension: &str) -> usize {
    let entries = std::fs::read_dir(dir.path(".cache/minejudge"))
        .unwrap()
        .flatten();
    entries
        .filter(|entry| entry.path().extension().unwrap() == extension)
        .count()
}

#[test]
fn older_standards_are_skipped_while_the_source_needs_a_newer_one() {
    require_tools!("g++");
    let dir = problem_expecting_seven(&[]);
    let real = which::which("g++").unwrap();
    let body = format!(
        "echo \"$@\" >> {}\nexec {} \"$@\"",
        dir.path("log").display(),
        real.display()
    );
    dir.write_script("bin/g++", &body);
    let path = format!(
        "{}:{}",
        dir.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let standards = |code: &str, verdict: &str| {
        let source =
            format!("#include <set>\n#include <cstdio>\nint main() {{ std::set<int> s; {code} }}");
        dir.write("p/main.cpp", source).write("log", "");
        let mut command = dir.command("run --format json --no-sandbox --no-diagnose p/main.cpp");
        dir.run_command(command.env("PATH", &path))
            .assert_verdict(verdict);
        let log = dir.read("log");
        let used = log
            .lines()
            .filter_map(|line| Some(line.rsplit_once("-std=gnu++")?.1[..2].to_owned()));
        used.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(standards("printf(\"%d\", s.contains(1));", "WA"), "17 20");
    assert_eq!(standards("printf(\"%d\", s.contains(2) + 7);", "AC"), "20");
    assert_eq!(
        standards("printf(\"%d\", __cplusplus == 201703 ? 7 : 0);", "AC"),
        "17"
    );
    // This source looks as if it needs C++20, but compiles only as C++17.
    let older =
        "struct { int contains = 7; } set; int requires = set.contains; printf(\"%d\", requires);";
    assert_eq!(standards(older, "AC"), "20 17");
}

/// The name under which GCC reports the precompiled header, which is the first file that it reads.
const PRECOMPILED_HEADER: &str = "precompiled.hpp";

#[test]
fn the_precompiled_header_uses_the_standard_of_the_source_and_respects_its_macros() {
    require_tools!("g++");
    let dir = problem_expecting_seven(&[]);
    let save = |start: &str, code: &str| {
        let main =
            format!("int main() {{ std::vector<int> v{{7}}; std::ranges::sort(v); {code} }}");
        dir.write(
            "p/main.cpp",
            format!("{start}\n#include <bits/stdc++.h>\n{main}"),
        );
        dir.judge("p/main.cpp --no-diagnose")
    };
    save("", "std::cout << v[0];").assert_verdict("AC");
    assert_eq!(count_cache_entries(&dir, "gch"), 0);
    save("#define _GLIBCXX_DEBUG", "std::cout << v[1];")
        .assert_verdict("RE")
        .assert_contains("out-of-bounds index");
    assert_eq!(count_cache_entries(&dir, "gch"), 1);
    save("#define PROBLEM \"x\"", "std::sort(1, 2);")
        .assert_verdict("CE")
        .assert_contains(PRECOMPILED_HEADER);
}

#[test]
fn go_compiles_its_standard_library_once() {
    require_tools!("go");
    let dir = problem_expecting_seven(&[]);
    for value in ["7", "3 + 4"] {
        let source =
            format!("package main\nimport \"fmt\"\nfunc main() {{ fmt.Println({value}) }}");
        dir.write("p/main.go", source)
            .judge("p/main.go")
            .assert_verdict("AC");
    }
    // Outside the sandbox, Go keeps its own cache in the user's home folder.
    assert_eq!(
        count_cache_entries(&dir, "home"),
        usize::from(has_sandbox())
    );
    // With `-v`, Go names each package that it compiles.
    dir.write(
        "p/main.go",
        "package main\nimport \"fmt\"\nfunc main() { fmt.Println(lost) }",
    );
    let message = dir
        .judge("p/main.go --flags=-v")
        .assert_verdict("CE")
        .first_result()["message"]
        .to_string();
    assert!(
        message.contains("undefined: lost") && !message.contains("runtime"),
        "{message}"
    );
}

#[test]
fn each_build_gets_a_copy_of_the_primers_cache() {
    require_sandbox!();
    let dir = problem_expecting_seven(&[(
        "p/problem.toml",
        "[languages.x]\nextensions = ['x']\nprimer = 'primed'\nrun = 'cat {binary}'\n\
         compile = ['sh', '-c', 'mkdir -p .cache; cat $0 >> .cache/seen; cp .cache/seen program', '{source}']",
    )]);
    for text in ["1", "2"] {
        dir.write("p/1.out", format!("primed{text}"));
        dir.write("p/a.x", text)
            .judge("p -s p/a.x")
            .assert_verdict("AC");
    }
}

#[test]
fn a_cargo_project_gets_a_hint_to_use_cmd() {
    require_tools!("rustc");
    let dir = problem_expecting_seven(&[
        (
            "p/Cargo.toml",
            "[package]\nname = 'abc'\n[[bin]]\nname = 'abc-a'\npath = 'src/bin/a.rs'",
        ),
        ("p/src/bin/a.rs", "use proconio::input;\nfn main() {}"),
        ("p/src/bin/b.rs", "fn main() { slip }"),
    ]);
    let before = files_under(&dir.path("p"));
    dir.judge("p/src/bin/a.rs")
        .assert_verdict("CE")
        .assert_contains("--cmd target/release/abc-a");
    dir.judge("p/src/bin/b.rs")
        .assert_verdict("CE")
        .assert_not_contains("Cargo");
    dir.judge("p -s p")
        .assert_exit(2)
        .assert_contains("Cargo project")
        .assert_contains("--cmd");
    dir.judge("p/src/bin/a.rs --cmd 'echo 7'")
        .assert_verdict("AC");
    assert_eq!(files_under(&dir.path("p")), before);
}
