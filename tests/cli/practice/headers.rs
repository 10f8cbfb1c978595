//! The user's own headers, and all that stays closed beside them.

use super::{printing, wanting_seven};
use crate::supervisor::{has_sandbox, needs_sandbox};
use crate::support::{Desk, needs};

#[test]
fn relative_and_absolute_headers_are_found_and_count_in_the_cache() {
    needs!("gcc");
    let desk = wanting_seven(&[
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
        desk.path("far.h").display()
    );
    desk.write("p/main.c", printing(&start, "B + NEAR + FAR"));
    let ran = desk.judge("p/main.c").is("AC");
    assert_eq!(ran.result()["sandboxed"], has_sandbox());
    desk.write("my lib/deep/b.h", "#define B 4")
        .judge("p/main.c")
        .is("WA");
    desk.write("p/near.h", "#define NEAR 2")
        .judge("p -s p/main.c")
        .is("AC");
    desk.write("p/near.h", "\n\nbroken")
        .judge("p/main.c")
        .is("CE")
        .says("p/near.h:3");
}

#[test]
fn a_folder_of_headers_is_named_in_any_of_the_usual_ways() {
    needs!("gcc");
    let desk = wanting_seven(&[
        ("acl/lib/all", "#include <lib/value>"),
        ("acl/lib/value", "#include \"lib/value.cpp\""),
        (
            "acl/lib/value.cpp",
            "// A part of a library.\n#pragma once\n#define VALUE 7",
        ),
        ("other/lib/all", "#pragma once\n#define VALUE 8"),
        ("p/main.c", &printing("#include <lib/all>", "VALUE")),
    ]);
    desk.judge("p/main.c")
        .is("CE")
        .says("if lib/all is in a folder of yours, pass -I FOLDER");
    for flags in [
        "-I acl",
        "-Iacl -I other",
        "--flags=-Iacl",
        "--flags '-isystem acl'",
    ] {
        desk.judge(&format!("p/main.c {flags}")).is("AC");
    }
    desk.judge("p/main.c -I other -I acl").is("WA");
    desk.judge("p/main.c -I nowhere")
        .exits(2)
        .says("there is no folder");
    desk.write("p/main.c", printing("", "VALUE"));
    desk.judge("p/main.c -I acl --flags='-include acl/lib/all'")
        .is("AC");
}

fn with_secrets() -> Desk {
    let guarded = "#pragma once\n7";
    let desk = wanting_seven(&[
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
    std::os::unix::fs::symlink("1.out", desk.path("p/link.h")).unwrap();
    desk
}

#[test]
fn answers_references_submissions_and_other_files_stay_closed() {
    needs_sandbox!();
    needs!("gcc");
    let desk = with_secrets();
    let including = |file: &str, flags: &str| {
        let start = format!("int value =\n#include \"{file}\"\n;");
        desk.write("p/main.c", printing(&start, "value"));
        desk.judge(&format!("p/main.c --case 1 {flags}"))
    };
    including("../open.h", "").is("AC");
    for secret in [
        "1.out",
        "link.h",
        "made.h",
        "ref.c",
        "submissions/accepted/a.h",
    ] {
        for flags in ["", "-I p", "--readable p", "--readable ."] {
            including(secret, flags)
                .is("CE")
                .says("as it does all answers");
        }
    }
    including("../submissions/kim/a.h", "").is("CE");
    for other in ["notes.txt", "password", "neighbour.c"] {
        let path = desk.path(other).display().to_string();
        including(&format!("../{other}"), "-I .")
            .is("CE")
            .says(&format!("pass --readable {path}"));
        including(&format!("../{other}"), &format!("--readable {other}")).is("AC");
    }
}

#[test]
fn a_header_is_open_to_the_compiler_alone() {
    needs_sandbox!();
    needs!("gcc");
    let desk = wanting_seven(&[("lib/a.h", "#define A 7")]);
    let value = format!(
        "fopen(\"{}\", \"r\") ? 0 : A",
        desk.path("lib/a.h").display()
    );
    desk.write("p/main.c", printing("#include <a.h>", &value));
    desk.judge("p/main.c -I lib").is("AC");
    desk.judge("p/main.c -I lib --no-sandbox").is("WA");
}

#[test]
fn marks_open_no_outside_header() {
    needs_sandbox!();
    needs!("gcc");
    let desk = wanting_seven(&[("lib.h", "#define A 7")]);
    for path in [
        "../../lib.h".into(),
        desk.path("lib.h").display().to_string(),
    ] {
        desk.write(
            "class/kim/p.c",
            printing(&format!("#include \"{path}\""), "A"),
        );
        desk.judge("p -s class/kim/p.c").is("AC");
        let graded = desk.run("grade p --submissions class --format json");
        assert_eq!(graded.result()["verdict"], "CE", "{graded}");
        graded.never_says("--readable");
        let marked = desk.judge("p -s class/kim/p.c -I . --report gradescope=r.json");
        marked.is("CE").says("-I and --readable are ignored");
    }
}

#[test]
fn stress_finds_the_headers_of_all_its_programs() {
    needs!("gcc");
    let desk = Desk::with(&[
        ("lib/a.h", "#define A 7"),
        ("p/gen.c", &printing("#include <a.h>", "A")),
        (
            "p/slow.c",
            &printing("#include \"../lib/a.h\"\n#ifdef MORE\n#error\n#endif", "A"),
        ),
        ("p/fast.c", &printing("#include \"../lib/a.h\"", "A + MORE")),
    ]);
    let stress = "stress p/fast.c --reference p/slow.c --generator p/gen.c -I lib --runs 3";
    desk.run(&format!("{stress} --flags=-DMORE=0"))
        .exits(0)
        .says("no failure");
    desk.run(&format!("{stress} --flags=-DMORE=1 --save found"))
        .exits(1)
        .says("saved as");
    desk.judge("p/fast.c --flags=-DMORE=0").is("AC");
    desk.run("stress p").exits(2).says("--solution");
}

#[test]
fn a_path_that_the_sandbox_closes_is_named_with_the_way_to_open_it() {
    needs_sandbox!();
    needs!("gcc", "python3");
    let desk = wanting_seven(&[("my data/table", "7")]);
    let table = desk.path("my data/table").display().to_string();
    desk.write("p/a.py", format!("print(open('{table}').read())"));
    desk.write(
        "p/a.c",
        printing("", &format!("fopen(\"{table}\", \"r\") ? 7 : 0")),
    );
    for source in ["p/a.py", "p/a.c"] {
        desk.judge(source)
            .exits(1)
            .says(&format!("pass --readable '{table}'"));
        desk.judge(&format!("{source} --readable '{table}'"))
            .is("AC");
    }
    desk.write("p/a.py", format!("open('{table}.new', 'w')"));
    desk.judge("p/a.py")
        .is("RE")
        .says("write only in its current folder");
}
