//! The compiler can read the user's own headers, but other files in the same folders stay
//! unreadable.

use super::{c_program_printing, problem_expecting_seven};
use crate::supervisor::{has_sandbox, require_sandbox};
use crate::support::{TestDir, require_tools};

#[test]
fn relative_and_absolute_headers_are_found_and_are_part_of_the_cache_key() {
    require_tools!("gcc");
    let dir = problem_expecting_seven(&[
        ("my lib/a.h", "#include \"deep/b.h\""),
        (
            "my lib/deep/b.h",
            "#pragma once\n#include \"../a.h\"\n#define B 3",
        ),
        ("p/near.h", "#define NEAR 3"),
        ("far.h", "#define FAR 1"),
    ]);
    let start = format!(
        "#include \"../my lib/a.h\"\n#if __has_include(\"near.h\")\n#include \"near.h\"\n#endif\n#include \"{}\"",
        dir.path("far.h").display()
    );
    dir.write("p/main.c", c_program_printing(&start, "B + NEAR + FAR"));
    let out = dir.judge("p/main.c").assert_verdict("AC");
    assert_eq!(out.first_result()["sandboxed"], has_sandbox());
    dir.write("my lib/deep/b.h", "#define B 4")
        .judge("p/main.c")
        .assert_verdict("WA");
    dir.write("p/near.h", "#define NEAR 2")
        .judge("p -s p/main.c")
        .assert_verdict("AC");
    dir.write("p/near.h", "\n\nbroken")
        .judge("p/main.c")
        .assert_verdict("CE")
        .assert_contains("p/near.h:3");
}

#[test]
fn an_include_folder_may_be_given_in_any_of_the_usual_ways() {
    require_tools!("gcc");
    let dir = problem_expecting_seven(&[
        ("acl/lib/all", "#include <lib/value>"),
        ("acl/lib/value", "#include \"lib/value.cpp\""),
        (
            "acl/lib/value.cpp",
            "// A part of a library.\n#pragma once\n#define VALUE 7",
        ),
        ("other/lib/all", "#pragma once\n#define VALUE 8"),
        (
            "p/main.c",
            &c_program_printing("#include <lib/all>", "VALUE"),
        ),
    ]);
    dir.judge("p/main.c")
        .assert_verdict("CE")
        .assert_contains("if lib/all is in a folder of yours, pass -I FOLDER");
    for flags in [
        "-I acl",
        "-Iacl -I other",
        "--flags=-Iacl",
        "--flags '-isystem acl'",
    ] {
        dir.judge(&format!("p/main.c {flags}")).assert_verdict("AC");
    }
    dir.judge("p/main.c -I other -I acl").assert_verdict("WA");
    dir.judge("p/main.c -I nowhere")
        .assert_exit(2)
        .assert_contains("there is no folder");
    dir.write("p/main.c", c_program_printing("", "VALUE"));
    dir.judge("p/main.c -I acl --flags='-include acl/lib/all'")
        .assert_verdict("AC");
}

fn with_secrets() -> TestDir {
    let guarded = "#pragma once\n7";
    let dir = problem_expecting_seven(&[
        (
            "p/problem.toml",
            "reference = 'ref.c'\n[[case]]\nname = 'w'\nexit = 0\nwrites = { 'o' = 'made.h' }",
        ),
        ("p/ref.c", guarded),
        ("p/made.h", "7"),
        ("p/submissions/accepted/a.h", "7"),
        ("submissions/kim/a.h", "7"),
        ("notes.txt", guarded),
        ("password", "7"),
        ("neighbour.c", "7"),
        ("open.h", "7"),
    ]);
    std::os::unix::fs::symlink("1.out", dir.path("p/link.h")).unwrap();
    dir
}

#[test]
fn answers_references_submissions_and_other_files_cannot_be_included() {
    require_sandbox!();
    require_tools!("gcc");
    let dir = with_secrets();
    let including = |file: &str, flags: &str| {
        let start = format!("int value =\n#include \"{file}\"\n;");
        dir.write("p/main.c", c_program_printing(&start, "value"));
        dir.judge(&format!("p/main.c --case 1 {flags}"))
    };
    including("../open.h", "").assert_verdict("AC");
    for secret in [
        "1.out",
        "link.h",
        "made.h",
        "ref.c",
        "submissions/accepted/a.h",
    ] {
        for flags in ["", "-I p", "--readable p", "--readable ."] {
            including(secret, flags)
                .assert_verdict("CE")
                .assert_contains("as it does all answers");
        }
    }
    including("../submissions/kim/a.h", "").assert_verdict("CE");
    for other in ["notes.txt", "password", "neighbour.c"] {
        let path = dir.path(other).display().to_string();
        including(&format!("../{other}"), "-I .")
            .assert_verdict("CE")
            .assert_contains(&format!("pass --readable {path}"));
        including(&format!("../{other}"), &format!("--readable {other}")).assert_verdict("AC");
    }
}

#[test]
fn only_the_compiler_can_read_a_header() {
    require_sandbox!();
    require_tools!("gcc");
    let dir = problem_expecting_seven(&[("lib/a.h", "#define A 7")]);
    let value = format!(
        "fopen(\"{}\", \"r\") ? 0 : A",
        dir.path("lib/a.h").display()
    );
    dir.write("p/main.c", c_program_printing("#include <a.h>", &value));
    dir.judge("p/main.c -I lib").assert_verdict("AC");
    dir.judge("p/main.c -I lib --no-sandbox")
        .assert_verdict("WA");
}

#[test]
fn grading_reads_no_header_outside_the_submission() {
    require_sandbox!();
    require_tools!("gcc");
    let dir = problem_expecting_seven(&[("lib.h", "#define A 7")]);
    for path in [
        "../../lib.h".into(),
        dir.path("lib.h").display().to_string(),
    ] {
        dir.write(
            "class/kim/p.c",
            c_program_printing(&format!("#include \"{path}\""), "A"),
        );
        dir.judge("p -s class/kim/p.c").assert_verdict("AC");
        let graded = dir.run("grade p --submissions class --format json");
        assert_eq!(graded.first_result()["verdict"], "CE", "{graded}");
        graded.assert_not_contains("--readable");
        let marked = dir.judge("p -s class/kim/p.c -I . --report gradescope=r.json");
        marked
            .assert_verdict("CE")
            .assert_contains("-I and --readable are ignored");
    }
}

#[test]
fn stress_finds_the_headers_of_all_its_programs() {
    require_tools!("gcc");
    let dir = TestDir::with_files(&[
        ("lib/a.h", "#define A 7"),
        ("p/gen.c", &c_program_printing("#include <a.h>", "A")),
        (
            "p/slow.c",
            &c_program_printing("#include \"../lib/a.h\"\n#ifdef MORE\n#error\n#endif", "A"),
        ),
        (
            "p/fast.c",
            &c_program_printing("#include \"../lib/a.h\"", "A + MORE"),
        ),
    ]);
    let stress = "stress p/fast.c --reference p/slow.c --generator p/gen.c -I lib --runs 3";
    dir.run(&format!("{stress} --flags=-DMORE=0"))
        .assert_exit(0)
        .assert_contains("no failure");
    dir.run(&format!("{stress} --flags=-DMORE=1 --save found"))
        .assert_exit(1)
        .assert_contains("saved as");
    dir.judge("p/fast.c --flags=-DMORE=0").assert_verdict("AC");
    dir.run("stress p")
        .assert_exit(2)
        .assert_contains("--solution");
}

#[test]
fn a_path_that_the_sandbox_blocks_gets_a_hint_to_use_readable() {
    require_sandbox!();
    require_tools!("gcc", "python3");
    let dir = problem_expecting_seven(&[("my data/table", "7")]);
    let table = dir.path("my data/table").display().to_string();
    dir.write("p/a.py", format!("print(open('{table}').read())"));
    dir.write(
        "p/a.c",
        c_program_printing("", &format!("fopen(\"{table}\", \"r\") ? 7 : 0")),
    );
    for source in ["p/a.py", "p/a.c"] {
        dir.judge(source)
            .assert_exit(1)
            .assert_contains(&format!("pass --readable '{table}'"));
        dir.judge(&format!("{source} --readable '{table}'"))
            .assert_verdict("AC");
    }
    dir.write("p/a.py", format!("open('{table}.new', 'w')"));
    dir.judge("p/a.py")
        .assert_verdict("RE")
        .assert_contains("write only in its current folder");
}
