//! Ordinary programs behave under minejudge as they do in a shell with `< in > out`.
//!
//! Each file in `fixtures/idioms` uses several common techniques of one language, and the first
//! byte of the input selects the technique. The expected answers come from running the program in a
//! plain shell.

use crate::supervisor::require_sandbox;
use crate::support::{SUM_C, TestDir, repo_path, require_tools};

/// Runs `file` in a shell with the commands `build` and `plain`, and asserts that it prints the
/// same under minejudge.
fn assert_same_as_plain_run(file: &str, flags: &str, [build, plain]: [&str; 2]) {
    let source = std::fs::read_to_string(repo_path("tests/fixtures/idioms").join(file)).unwrap();
    let dir = TestDir::with_files(&[(file, &source)]);
    let shell = |line: &str| {
        let mut command = dir.command_for("bash", "-c");
        dir.run_command(command.arg(line).env("TMPDIR", dir.path("plain")))
            .assert_exit(0)
    };
    shell(&format!("mkdir plain cases && {build}"));
    let selectors = ('a'..='z').take_while(|selector| source.contains(&format!("'{selector}'")));
    let selectors: Vec<char> = selectors.collect();
    assert!(selectors.len() >= 4, "{selectors:?}");
    for selector in &selectors {
        dir.write(
            &format!("cases/{selector}.in"),
            format!("{selector} 1 20\n300\n"),
        );
        shell(&format!(
            "cd plain; ulimit -S -s 524288; {plain} < ../cases/{selector}.in > ../cases/{selector}.out"
        ));
        assert_ne!(
            dir.read(&format!("cases/{selector}.out")),
            "",
            "{file}, {selector}"
        );
    }
    let out = dir.judge(&format!(
        "-s {file} --compare exact --time-limit 20 {flags}"
    ));
    assert_eq!(
        out.case_values("verdict"),
        vec!["AC"; selectors.len()].join(" "),
        "{out}"
    );
}

#[test]
fn c_programs_behave_as_in_a_shell() {
    require_tools!("gcc");
    assert_same_as_plain_run("idioms.c", "", ["gcc -O2 -w -o made idioms.c", "../made"]);
}

#[test]
fn cpp_programs_behave_as_in_a_shell() {
    require_tools!("g++");
    assert_same_as_plain_run("idioms.cpp", "", ["g++ -o made idioms.cpp", "../made"]);
}

#[test]
fn python_programs_behave_as_in_a_shell() {
    require_tools!("python3", "pypy3");
    assert_same_as_plain_run("idioms.py", "", ["true", "python3 ../idioms.py"]);
    assert_same_as_plain_run(
        "idioms.py",
        "--language pypy",
        ["true", "pypy3 ../idioms.py"],
    );
}

#[test]
fn javascript_programs_behave_as_in_a_shell() {
    require_tools!("node");
    assert_same_as_plain_run("idioms.js", "", ["true", "node ../idioms.js"]);
}

#[test]
fn java_programs_behave_as_in_a_shell() {
    require_tools!("javac");
    assert_same_as_plain_run(
        "Idioms.java",
        "",
        ["javac Idioms.java", "java -cp .. Idioms"],
    );
}

#[test]
fn rust_programs_behave_as_in_a_shell() {
    require_tools!("rustc");
    assert_same_as_plain_run(
        "idioms.rs",
        "",
        ["rustc -O --edition 2021 -o made idioms.rs", "../made"],
    );
}

fn judge_source(name: &str, source: &str, flags: &str) -> crate::support::RunOutput {
    let dir = TestDir::with_case("1 2", "3");
    dir.write(name, source).judge(&format!("-s {name} {flags}"))
}

#[test]
fn a_stack_that_the_problem_sets_cannot_be_raised() {
    require_tools!("python3");
    let source =
        "import resource\nresource.setrlimit(resource.RLIMIT_STACK, (2**26, -1))\nprint(3)";
    judge_source("a.py", source, "--stack-limit 1").assert_verdict("RE");
}

#[test]
fn make_can_be_the_compiler() {
    require_tools!("gcc", "make");
    let dir = TestDir::with_case("1 2", "3");
    dir.write(
        "cases/problem.toml",
        "[languages.c]\ncompile = 'make'\nrun = '{dir}/app'",
    )
    .write("s/main.c", SUM_C)
    .write("s/Makefile", "app: main.o\n\tgcc -o app main.o\n")
    .judge("-s s")
    .assert_verdict("AC");
}

#[test]
fn a_blocked_system_call_is_named_and_no_runtime_makes_one_by_itself() {
    require_sandbox!();
    require_tools!("gcc", "python3", "javac", "node", "rustc");
    judge_source(
        "a.py",
        "import os\nopen('f', 'w')\nos.chmod('f', 0o600)",
        "",
    )
    .assert_verdict("RE")
    .assert_contains("the sandbox does not allow chmod");
    judge_source(
        "a.c",
        "#include <sys/shm.h>\nint main(void) { return shmget(0, 1, 0600) < 0; }",
        "",
    )
    .assert_verdict("RE")
    .assert_contains("the sandbox does not allow shmget");
    for (name, source) in [
        ("a.c", "int main(void) { return 1; }"),
        ("a.py", "1 / 0"),
        (
            "A.java",
            "class A { public static void main(String[] a) { new java.util.Scanner(System.in).nextBoolean(); } }",
        ),
        ("a.js", "require('fs').readFileSync(0); throw 1"),
        ("a.rs", "fn main() { panic!() }"),
    ] {
        judge_source(name, source, "")
            .assert_verdict("RE")
            .assert_not_contains("does not allow");
    }
}

#[test]
fn anonymous_files_count_toward_the_work_directory_limit() {
    require_sandbox!();
    require_tools!("gcc");
    for make in ["tmpfile()", "fdopen(memfd_create(\"m\", 0), \"w\")"] {
        let fill = format!(
            "for (int i = 0; i < 8; i++) {{ FILE *f = {make}; fprintf(f, \"%5000000d\", 1); fflush(f); }} sleep(1);"
        );
        let headers =
            "#define _GNU_SOURCE\n#include <stdio.h>\n#include <sys/mman.h>\n#include <unistd.h>";
        judge_source(
            "a.c",
            &format!("{headers}\nint main(void) {{ {fill} }}"),
            "--output-limit 1",
        )
        .assert_verdict("OLE");
    }
}

#[test]
fn running_out_of_memory_in_a_thread_or_at_startup_is_mle() {
    require_tools!("javac", "gcc");
    let allocate = "new Thread(() -> System.out.println(new long[40_000_000].length)).start();";
    let java = format!("class A {{ public static void main(String[] a) {{ {allocate} }} }}");
    judge_source("A.java", &java, "--memory-limit 64").assert_verdict("MLE");
    let global = |size| {
        format!(
            "int a[{size}][{size}];\nint main(int n, char **v) {{ return a[n][n]++ + **(volatile char **) (v + n); }}"
        )
    };
    let out = judge_source("a.c", &global(200001), "");
    if std::fs::read_to_string("/proc/sys/vm/overcommit_memory")
        .unwrap()
        .trim()
        == "1"
    {
        return crate::support::report_skipped("this kernel lets a program reserve any amount");
    }
    out.assert_verdict("MLE")
        .assert_contains("global arrays take")
        .assert_not_contains("--sanitize");
    judge_source("a.c", &global(5000), "--memory-limit 16").assert_verdict("RE");
}

#[test]
fn the_newest_standards_compile() {
    require_tools!("g++", "rustc");
    let cpp = "#include <cstdio>\n#include <string>\nint main() { printf(\"%d\", 2 + std::string(\"ab\").contains('a')); }";
    judge_source("a.cpp", cpp, "").assert_verdict("AC");
    let chain = "fn main() { if let Some(a) = Some(1) && a == 1 { println!(\"3\") } }";
    judge_source("a.rs", chain, "").assert_verdict("AC");
    judge_source("a.rs", "fn main() { let gen = 3; println!(\"{gen}\") }", "").assert_verdict("AC");
}

#[test]
fn readable_paths_are_relative_to_the_manifest() {
    let dir = TestDir::with_files(&[
        ("course/p/1.in", ""),
        ("course/p/1.out", "7"),
        ("course/data/n", "7"),
    ]);
    let row = "[languages.x]\nextensions = ['x']\nrun = 'sh {source}'\nreadable = ['../data']";
    dir.write("course/p/problem.toml", row)
        .write(
            "a.x",
            format!("cat {}", dir.path("course/data/n").display()),
        )
        .judge("course/p -s a.x")
        .assert_verdict("AC");
}
