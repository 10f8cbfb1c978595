//! What is not done again after an edit. How long it all takes is in the benchmarks.

use super::wanting_seven;
use crate::supervisor::{has_sandbox, needs_sandbox};
use crate::support::{Desk, files_under, needs};

fn entries(desk: &Desk, extension: &str) -> usize {
    let entries = std::fs::read_dir(desk.path(".cache/minejudge"))
        .unwrap()
        .flatten();
    entries
        .filter(|entry| entry.path().extension().unwrap() == extension)
        .count()
}

#[test]
fn older_standards_are_skipped_for_as_long_as_the_source_needs_a_newer_one() {
    needs!("g++");
    let desk = wanting_seven(&[]);
    let real = which::which("g++").unwrap();
    let body = format!(
        "echo \"$@\" >> {}\nexec {} \"$@\"",
        desk.path("log").display(),
        real.display()
    );
    desk.script("bin/g++", &body);
    let path = format!(
        "{}:{}",
        desk.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let standards = |code: &str, verdict: &str| {
        let source =
            format!("#include <set>\n#include <cstdio>\nint main() {{ std::set<int> s; {code} }}");
        desk.write("p/main.cpp", source).write("log", "");
        let mut command = desk.command("run --format json --no-sandbox --no-diagnose p/main.cpp");
        desk.execute(command.env("PATH", &path)).is(verdict);
        let log = desk.read("log");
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
    // It looks as if it needed C++20, and compiles as C++17 alone.
    let older =
        "struct { int contains = 7; } set; int requires = set.contains; printf(\"%d\", requires);";
    assert_eq!(standards(older, "AC"), "20 17");
}

/// The header that was precompiled is the first file that GCC reads, under this name.
const IS_PRECOMPILED: &str = "prelude.hpp";

#[test]
fn the_precompiled_header_serves_the_standard_and_the_settings_of_the_source() {
    needs!("g++");
    let desk = wanting_seven(&[(
        "lib/start.hpp",
        "#pragma once\n#define _GLIBCXX_DEBUG\n#pragma GCC optimize(\"O3\")\n#include <vector>\n#include <bits/stdc++.h>",
    )]);
    let save = |code: &str| {
        let main =
            format!("int main() {{ std::vector<int> v{{7}}; std::ranges::sort(v); {code} }}");
        desk.write(
            "p/main.cpp",
            format!("#define PROBLEM \"x\"\n#include \"../lib/start.hpp\"\n{main}"),
        );
        desk.judge("p/main.cpp --no-diagnose")
    };
    save("std::cout << v[0];").is("AC");
    assert_eq!(entries(&desk, "gch"), 0);
    save("std::cout << v[1];")
        .is("RE")
        .says("out-of-bounds index");
    assert_eq!(entries(&desk, "gch"), 1);
    save("std::sort(1, 2);").is("CE").says(IS_PRECOMPILED);
}

#[test]
fn a_source_that_could_change_the_header_goes_without() {
    needs!("g++");
    let desk = wanting_seven(&[("own/bits/stdc++.h", "#include <cstdio>\nconst int OWN = 7;")]);
    for value in ["OWN", "OWN + 0"] {
        desk.write(
            "p/main.cpp",
            format!("#include <bits/stdc++.h>\nint main() {{ printf(\"%d\", {value}); }}"),
        );
        desk.judge("p/main.cpp -I own").is("AC");
    }
    assert_eq!(entries(&desk, "gch") + entries(&desk, "wanted"), 0);
}

#[test]
fn go_compiles_its_standard_library_once() {
    needs!("go");
    let desk = wanting_seven(&[]);
    for value in ["7", "3 + 4"] {
        let source =
            format!("package main\nimport \"fmt\"\nfunc main() {{ fmt.Println({value}) }}");
        desk.write("p/main.go", source).judge("p/main.go").is("AC");
    }
    // Outside the sandbox, Go keeps its own cache in the user's home folder.
    assert_eq!(entries(&desk, "home"), usize::from(has_sandbox()));
    // With `-v`, Go names each package that it compiles.
    desk.write(
        "p/main.go",
        "package main\nimport \"fmt\"\nfunc main() { fmt.Println(lost) }",
    );
    let message = desk.judge("p/main.go --flags=-v").is("CE").result()["message"].to_string();
    assert!(
        message.contains("undefined: lost") && !message.contains("runtime"),
        "{message}"
    );
}

#[test]
fn each_build_gets_a_copy_of_what_the_primer_left() {
    needs_sandbox!();
    let desk = wanting_seven(&[(
        "p/problem.toml",
        "[languages.x]\nextensions = ['x']\nprimer = 'primed'\nrun = 'cat {binary}'\n\
         compile = ['sh', '-c', 'mkdir -p .cache; cat $0 >> .cache/seen; cp .cache/seen program', '{source}']",
    )]);
    for text in ["1", "2"] {
        desk.write("p/1.out", format!("primed{text}"));
        desk.write("p/a.x", text).judge("p -s p/a.x").is("AC");
    }
}

#[test]
fn a_cargo_project_is_pointed_to_cmd() {
    needs!("rustc");
    let desk = wanting_seven(&[
        (
            "p/Cargo.toml",
            "[package]\nname = 'abc'\n[[bin]]\nname = 'abc-a'\npath = 'src/bin/a.rs'",
        ),
        ("p/src/bin/a.rs", "use proconio::input;\nfn main() {}"),
        ("p/src/bin/b.rs", "fn main() { slip }"),
    ]);
    let before = files_under(&desk.path("p"));
    desk.judge("p/src/bin/a.rs")
        .is("CE")
        .says("--cmd target/release/abc-a");
    desk.judge("p/src/bin/b.rs").is("CE").never_says("Cargo");
    desk.judge("p -s p")
        .exits(2)
        .says("Cargo project")
        .says("--cmd");
    desk.judge("p/src/bin/a.rs --cmd 'echo 7'").is("AC");
    assert_eq!(files_under(&desk.path("p")), before);
}

#[test]
fn atcoder_s_library_is_precompiled_too_and_a_change_to_it_is_seen() {
    needs!("g++");
    let desk = wanting_seven(&[("acl/atcoder/all", "#include \"atcoder/a.hpp\"")]);
    let set = |value: u32| {
        let header = format!(
            "#ifndef A\n#define A\n#include <cmath>\ntemplate <class T> T a(T x) {{ return x * {value}; }}\n#endif"
        );
        desk.write("acl/atcoder/a.hpp", header);
    };
    let save = |value: &str| {
        let start = "#include <bits/stdc++.h>\nusing namespace std;\n#include <atcoder/all>";
        desk.write(
            "p/main.cpp",
            format!("{start}\nint lost();\nint main() {{ cout << {value}; }}"),
        );
        desk.judge("p/main.cpp -I acl --no-diagnose")
    };
    set(7);
    save("a(1)").is("AC");
    save("a(1L)").is("AC");
    save("a(string())").is("CE").says("prelude.hpp:2");
    save("lost()")
        .is("CE")
        .says("undefined reference")
        .never_says("gold");
    set(8);
    save("a(1L)").is("WA");
}
