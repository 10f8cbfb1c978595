//! Tests that newer compilers and runtimes give the same marks as older ones.

use super::{sum_problem, verdicts};
use crate::support::{TestDir, require_tools};
use serde_json::Value;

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

/// Returns a problem that `make` builds, and a student for each recipe. Their Makefiles ask for Clang,
/// as Replit's do.
fn projects_for_clang(recipes: &[&str]) -> TestDir {
    let settings = "[submission]\nbuild = 'make'\nrun = './main'";
    let dir = sum_problem(&[("cases/problem.toml", settings)]);
    for (at, recipe) in recipes.iter().enumerate() {
        let source = "int puts(const char *);\nint main(void) { puts(\"3\"); }";
        dir.write(&format!("class/s{at}/main.c"), source).write(
            &format!("class/s{at}/Makefile"),
            format!("CC = clang\nmain:\n\t{recipe}\n"),
        );
    }
    dir
}

fn grade_with_path(dir: &TestDir, path: &str) -> Value {
    let mut command = dir.command("grade cases --submissions class --format json");
    let out = dir.run_command(command.env("PATH", path));
    serde_json::from_str(&out.stdout).unwrap_or_else(|_| panic!("{out}"))
}

#[test]
fn a_makefile_finds_its_compiler_outside_the_system_s_folders() {
    require_tools!("gcc", "make");
    let dir = projects_for_clang(&["$(CC) --only-for-this-clang"]);
    let clang = "[ \"$1\" = --version ] || exec gcc main.c -o main";
    dir.write_script("llvm/bin/clang", clang);
    let (own, usual) = (dir.path("llvm/bin"), std::env::var("PATH").unwrap());
    let report = grade_with_path(&dir, &format!("{}:{usual}", own.display()));
    assert_eq!(verdicts(&report), "AC", "{report:#}");
}

#[test]
fn a_makefile_s_missing_compiler_is_je_only_if_the_build_needs_it() {
    require_tools!("gcc", "make");
    // The recipes hide any installed Clang from the shell and from `make`, as PATH does from minejudge.
    let dir = projects_for_clang(&[
        "PATH=/nowhere; $(CC) main.c -o main",
        "/nowhere/$(CC) main.c -o main",
        "gcc main.c -o main",
        "gcc absent.c -o main",
    ]);
    std::fs::create_dir(dir.path("bin")).unwrap();
    for tool in ["gcc", "as", "ld", "make"] {
        let installed = which::which(tool).unwrap();
        std::os::unix::fs::symlink(installed, dir.path("bin").join(tool)).unwrap();
    }
    let report = grade_with_path(&dir, dir.path("bin").to_str().unwrap());
    assert_eq!(verdicts(&report), "JE JE AC CE", "{report:#}");
    let message = report["needs_you"][0]["message"].as_str().unwrap();
    assert!(message.contains("the package clang"), "{message}");
}
