//! Tests that newer compilers and runtimes give the same marks as older ones.

use super::sum_problem;
use crate::support::require_tools;

#[test]
fn old_c_habits_compile_with_a_gcc_that_rejects_them_by_default() {
    require_tools!("gcc");
    // From version 14, GCC behaves like this script. An older GCC accepts the source either way.
    let newer_gcc = "case \"$*\" in *-fpermissive*) exec /usr/bin/gcc \"$@\";; esac\n\
        exec /usr/bin/gcc -Werror=implicit-int -Werror=implicit-function-declaration \"$@\"";
    let dir = sum_problem(&[("a.c", "main() { printf(\"%d\", abs(-3)); return 0; }")]);
    dir.write_script("bin/gcc", newer_gcc);
    let path = format!(
        "{}:{}",
        dir.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let mut command = dir.command("run cases -s a.c --format json");
    dir.run_command(command.env("PATH", path))
        .assert_verdict("AC");
}

#[test]
fn java_prints_hangul_where_the_locale_is_missing() {
    require_tools!("javac");
    let dir = sum_problem(&[
        ("cases/1.out", "합\n"),
        (
            "cases/problem.toml",
            "[languages.java]\nenv = ['JAVA_TOOL_OPTIONS=-Dstdout.encoding=ASCII']",
        ),
        (
            "A.java",
            "class A { public static void main(String[] a) { System.out.println(System.getProperty(\"stdout.encoding\").equals(\"UTF-8\") ? \"합\" : \"?\"); } }",
        ),
    ]);
    dir.judge("--time-limit 10s -s A.java").assert_verdict("AC");
}

#[test]
fn a_syntax_error_in_a_javascript_module_is_ce() {
    require_tools!("node");
    let dir = sum_problem(&[
        ("bad.js", "import fs from 'fs';\nlet x = ;\n"),
        ("good.js", "import fs from 'fs';\nconsole.log(3);\n"),
        (
            "plain.js",
            "require('fs');\nconsole.log({ import: 3 }.import);\n",
        ),
    ]);
    dir.judge("-s bad.js")
        .assert_verdict("CE")
        .assert_contains("bad.js:2");
    dir.judge("-s good.js").assert_verdict("AC");
    dir.judge("-s plain.js").assert_verdict("AC");
}
