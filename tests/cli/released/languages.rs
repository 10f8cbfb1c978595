//! Every key and placeholder of `[languages.NAME]`, and the names of the built-in languages.

use super::{SHELL, USES_40_MB, problem};
use crate::supervisor::require_sandbox;
use crate::support::{SUM_C, TestDir, require_tools};

/// Creates a problem with a language whose compiler runs the source with the argument `compiling`.
fn compiled_language(settings: &str, source: &str) -> TestDir {
    let manifest = format!("{SHELL}compile = ['sh', '{{source}}', 'compiling']\n{settings}");
    let dir = problem(&manifest, "", "");
    dir.write("a.sh", source);
    dir
}

#[test]
fn extensions_compile_run_and_the_placeholders_for_files() {
    let manifest = r#"[languages.joined]
        extensions = ["part", ".piece"]
        compile = ["sh", "-c", 'cat "$@" > {binary}; cp {source} {dir}/first', "sh", "{sources}"]
        run = "sh -c 'sort {binary}; cat {dir}/first'""#;
    let dir = problem(manifest, "", "one\ntwo\none\n");
    dir.write("src/main.part", "one\n")
        .write("src/other.piece", "two\n");
    let out = dir.judge("-s src").assert_verdict("AC");
    assert_eq!(out.first_result()["language"], "joined");
}

#[test]
fn only_run_is_required_and_it_can_name_the_limits() {
    let manifest = "[limits]\nmemory = 100\nstack = 2
        [languages.bare]\nrun = 'sh {source} {memory_mib} {heap_mib} {stack_kib}'";
    problem(manifest, "", "100 148 2048")
        .write("a.txt", "echo $@")
        .judge("-s a.txt --language bare")
        .assert_verdict("AC");
}

#[test]
fn a_built_in_language_keeps_the_keys_that_are_left_out() {
    let manifest = "[languages.java]\ncompile = 'true'\nrun = 'echo {class}'";
    let source = "package p;\npublic class Sum { public static void main(String[] a) {} }";
    problem(manifest, "", "p.Sum")
        .write("Sum.java", source)
        .judge("-s Sum.java")
        .assert_verdict("AC");
}

#[test]
fn the_built_in_languages_keep_their_names_and_extensions() {
    for (name, extensions) in [
        ("c", "c"),
        ("cpp", "cpp cc cxx c++ C"),
        ("python", "py py3"),
        ("rust", "rs"),
        ("javascript", "js mjs cjs"),
        ("go", "go"),
        ("kotlin", "kt"),
    ] {
        let manifest = format!("[languages.{name}]\ncompile = 'true'\nrun = 'echo {name}'");
        let dir = problem(&manifest, "", name);
        for extension in extensions.split(' ') {
            let file = format!("main.{extension}");
            let out = dir
                .write(&file, "\n")
                .judge(&format!("-s {file}"))
                .assert_verdict("AC");
            assert_eq!(out.first_result()["language"], name);
        }
    }
    problem(
        "[languages.pypy]\ncompile = 'true'\nrun = 'echo pypy'",
        "",
        "pypy",
    )
    .write("a.py", "\n")
    .judge("-s a.py --language pypy")
    .assert_verdict("AC");
}

#[test]
fn retry() {
    let source = "[ $# = 0 ] || [ \"$2\" = --again ]";
    compiled_language("", source)
        .judge("-s a.sh")
        .assert_verdict("CE");
    compiled_language("retry = '--again'", source)
        .judge("-s a.sh")
        .assert_verdict("AC");
}

#[test]
fn canary() {
    compiled_language("canary = 'true'", "exit 1")
        .judge("-s a.sh")
        .assert_verdict("CE");
    compiled_language("canary = 'false'", "exit 1")
        .judge("-s a.sh")
        .assert_verdict("JE");
}

#[test]
fn sanitize() {
    let dir = compiled_language("sanitize = ['--strict']", "[ \"$2\" != --strict ]");
    dir.judge("-s a.sh").assert_verdict("AC");
    dir.judge("-s a.sh --sanitize").assert_verdict("CE");
}

#[test]
fn allowance() {
    for (setting, verdict) in [("", "MLE"), ("allowance = '96MiB'", "AC")] {
        problem(&format!("{SHELL}{setting}\n[limits]\nmemory = 16"), "", "")
            .write("a.sh", USES_40_MB)
            .judge("-s a.sh")
            .assert_verdict(verdict);
    }
}

#[test]
fn compile_time_and_compile_memory() {
    compiled_language("compile_time = '100ms'", "while :; do :; done")
        .judge("-s a.sh")
        .assert_verdict("CE")
        .assert_contains("100 ms");
    // A compiler's memory is measured only at intervals, so its memory use must stay high for a
    // while.
    let hungry = "dd if=/dev/zero of=/dev/null bs=40M";
    compiled_language("compile_memory = '16MiB'", hungry)
        .judge("-s a.sh")
        .assert_verdict("CE")
        .assert_contains("16 MiB");
}

#[test]
fn env_reaches_both_commands() {
    let source = "[ \"$GREETING\" = 'a=b c' ]";
    compiled_language("", source)
        .judge("-s a.sh")
        .assert_verdict("CE");
    compiled_language("env = ['GREETING=a=b c']", source)
        .judge("-s a.sh")
        .assert_verdict("AC");
}

#[test]
fn readable_opens_a_path_to_both_commands() {
    require_sandbox!();
    let library = TestDir::with_files(&[("lib/empty", "")]);
    let folder = library.path("lib").display().to_string();
    let source = format!("cat {folder}/empty");
    compiled_language("", &source)
        .judge("-s a.sh")
        .assert_verdict("CE");
    compiled_language(&format!("readable = ['{folder}']"), &source)
        .judge("-s a.sh")
        .assert_verdict("AC");
}

#[test]
fn the_compile_command_of_a_built_in_language_can_be_replaced() {
    require_tools!("gcc");
    let manifest = "[languages.c]\ncompile = ['gcc', '-DPLUS=+', '-o', '{binary}', '{sources}']";
    problem(manifest, "1 2", "3")
        .write("a.c", SUM_C.replace('+', "PLUS"))
        .judge("-s a.c")
        .assert_verdict("AC");
}
