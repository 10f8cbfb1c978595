//! Tests that the code which minejudge adds to a sanitized build never costs a student marks.

use super::sum_problem;
use crate::support::{SUM_C, require_tools};

const SANITIZED: &str = "[submission]\nsanitize = true\n";

#[test]
fn without_link_h_leaks_go_unchecked_with_a_note() {
    require_tools!("gcc");
    let with = |code: &str| format!("#include <stdlib.h>\n{}", SUM_C.replace("int a, b;", code));
    let dir = sum_problem(&[
        ("cases/problem.toml", SANITIZED),
        ("leaks.c", &with("int a, b; *(int *)malloc(4) = 1;")),
        (
            "overflows.c",
            &with("int a, b; ((volatile int *)malloc(4))[1] = 1;"),
        ),
        // This makes `#include <link.h>` fail as it does on a system without that header.
        ("cases/system/link.h", "#include <absent/link.h>"),
    ]);
    let note = "memory leaks are not checked";
    dir.judge("-s leaks.c")
        .assert_verdict("RE")
        .assert_not_contains(note);

    let flags = "[languages.c]\nflags = '-isystem {here}/system'\nreadable = ['system']";
    dir.write("cases/problem.toml", format!("{SANITIZED}{flags}"));
    dir.judge("-s leaks.c")
        .assert_verdict("AC")
        .assert_contains(note);
    dir.judge("-s overflows.c").assert_verdict("RE");
}

#[test]
fn an_error_in_the_added_code_is_je_and_one_in_the_student_s_is_ce() {
    require_tools!("gcc");
    let dir = sum_problem(&[
        ("cases/problem.toml", SANITIZED),
        ("list/src/main.c", &format!("#include \"link.h\"\n{SUM_C}")),
        ("list/include/link.h", "struct link;"),
        ("right.c", SUM_C),
        ("wrong.c", "int main(void) { return x; }"),
    ]);
    dir.judge("-s list")
        .assert_verdict("JE")
        .assert_contains("the code that minejudge adds");

    // The leak detector has a type named `word`.
    let flags = "[languages.c]\nflags = '-Dword=4'";
    dir.write("cases/problem.toml", format!("{SANITIZED}{flags}"));
    dir.judge("-s right.c")
        .assert_verdict("JE")
        .assert_contains("the code that minejudge adds");
    dir.judge("-s wrong.c").assert_verdict("CE");
}
