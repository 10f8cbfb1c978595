//! One student's result is never given to a student with other sources.

use super::{grade, verdicts};
use crate::support::{SUM_C, TestDir, require_tools};

#[test]
fn a_script_that_the_run_command_names_is_judged_for_each_student() {
    require_tools!("node");
    let dir = TestDir::with_case("", "3");
    dir.write(
        "cases/problem.toml",
        "[languages.javascript]\nrun = 'node {dir}/main.js'",
    )
    .write("class/a/main.js", "console.log(3)")
    .write("class/b/main.js", "throw new Error('no')");
    assert_eq!(verdicts(&grade(&dir, "")), "AC RE");
}

#[test]
fn a_case_that_reads_the_source_tells_equal_binaries_apart() {
    require_tools!("gcc");
    let case = "[[case]]\nname = 'comment'\nshell = 'grep -c Author $(dirname {program})/main.c'\nstdout = '1'";
    let dir = TestDir::with_files(&[("cases/problem.toml", case)]);
    dir.write("class/a/main.c", format!("// Author: a\n{SUM_C}"))
        .write("class/b/main.c", format!("// nobody\n{SUM_C}"));
    let out = grade(&dir, "--no-diagnose");
    assert_eq!(verdicts(&out), "AC RE", "{out}");
}
