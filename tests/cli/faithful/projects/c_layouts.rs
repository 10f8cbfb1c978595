//! Tests that C and C++ projects build as they do in their own IDE.

use super::{assert_grades, assert_row_settles, grade, list, sum_problem, verdicts};
use crate::support::{SUM_C, TestDir, require_tools};

const DECLARATION: &str = "int add(int, int);";
const ADDS: &str = "int add(int a, int b) { return a + b; }";
const MULTIPLIES: &str = "int add(int a, int b) { return a * b; }";
const STUB: &str = "int main(void) { return 0; }";

/// Returns a program that prints `add(a, b)`, after the line `first`.
fn calling_add(first: &str) -> String {
    format!("{first}\n{}", SUM_C.replace("a + b", "add(a, b)"))
}

#[test]
fn a_string_in_a_legacy_encoding_is_printed_as_its_own_bytes() {
    require_tools!("gcc", "g++");
    let gbk = |text: &str| encoding_rs::GBK.encode(text).0.into_owned();
    let source = "#include <stdio.h>\n#include \"word.h\"\nint main(void) { puts(\"关键\" WORD); }";
    let dir = TestDir::with_case("", gbk("关键路径\n"));
    for (student, name) in [("ann", "a.c"), ("bob", "b.cpp")] {
        dir.write(&format!("class/{student}/{name}"), gbk(source))
            .write(
                &format!("class/{student}/word.h"),
                gbk("#define WORD \"路径\""),
            );
    }
    assert_grades(&dir, "AC AC");

    dir.write("cases/1.out", "关键路径\n");
    dir.judge("-s class/ann")
        .assert_verdict("WA")
        .assert_contains("name its encoding");
    dir.judge("-s class/ann --source-encoding gbk")
        .assert_verdict("AC");
}

#[test]
fn own_headers_may_be_included_with_angle_brackets() {
    require_tools!("gcc");
    let main = calling_add("#include <add.h>\n#include <string.h>");
    let dir = sum_problem(&[
        ("class/ann/src/main.c", &main),
        ("class/ann/src/core/add.c", ADDS),
        ("class/ann/include/add.h", DECLARATION),
        ("class/bob/main.c", &main),
        ("class/bob/lib/add.c", ADDS),
        ("class/bob/lib/add.h", DECLARATION),
        ("class/bob/lib/string.h", "#error not the library's"),
        ("class/bob/lib/string.c", "#error not used"),
    ]);
    let report = grade(&dir, "--submissions class");
    assert_eq!(verdicts(&report), "AC AC", "{report:#}");
    let warnings = report["warnings"].to_string();
    assert!(
        warnings.contains("string.c") && !warnings.contains("add."),
        "{warnings}"
    );
}

#[test]
fn cmake_s_targets_say_which_sources_belong_together() {
    require_tools!("gcc");
    let dir = sum_problem(&[
        // Only the second target has the source that goes with the included header.
        (
            "class/ann/CMakeLists.txt",
            "add_executable(old src/main.c src/old.c)\nadd_executable(new src/main.c src/add.c)",
        ),
        ("class/ann/src/main.c", &calling_add("#include \"add.h\"")),
        ("class/ann/src/add.h", DECLARATION),
        ("class/ann/src/add.c", ADDS),
        ("class/ann/src/old.c", MULTIPLIES),
        // The IDE's first `main.c` is no longer built.
        (
            "class/bob/CMakeLists.txt",
            "set(FILES lab.c)\nadd_executable(lab ${FILES})",
        ),
        ("class/bob/lab.c", SUM_C),
        ("class/bob/main.c", STUB),
        // The list is out of date.
        ("class/cat/CMakeLists.txt", "add_executable(lab main.c)"),
        ("class/cat/main.c", &calling_add(DECLARATION)),
        ("class/cat/more.c", ADDS),
    ]);
    assert_grades(&dir, "AC AC AC");
}

#[test]
fn another_cmake_target_with_the_same_main_is_offered_if_it_scores_more() {
    require_tools!("gcc");
    let dir = sum_problem(&[
        (
            "class/ann/CMakeLists.txt",
            "add_executable(one main.c one.c)\nadd_executable(two main.c two.c)",
        ),
        ("class/ann/main.c", &calling_add(DECLARATION)),
        ("class/ann/one.c", MULTIPLIES),
        ("class/ann/two.c", ADDS),
        ("class/bob/a.c", SUM_C),
    ]);
    let report = grade(&dir, "--submissions class");
    assert_eq!(verdicts(&report), "WA AC");
    assert_row_settles(&dir, &report, "AC AC");
}

#[test]
fn a_program_in_cpp14_is_offered_in_place_of_a_leftover_main() {
    require_tools!("g++");
    let dir = sum_problem(&[
        ("class/ann/main.cpp", STUB),
        ("class/ann/test2.cpp", &calling_add("#include \"add.h\"")),
        (
            "class/ann/add.h",
            "int add(int a, int b) throw (int) { return a + b; }",
        ),
        ("class/bob/a.cpp", SUM_C),
    ]);
    let report = grade(&dir, "--submissions class --no-diagnose");
    let message = list(&report, "needs_you")[0]["message"].as_str().unwrap();
    assert!(
        message.ends_with("`ann/test2.cpp` would score 100"),
        "{message}"
    );
    assert_row_settles(&dir, &report, "AC AC");
}
