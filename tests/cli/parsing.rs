//! Tests that a real parser is used to check `forbid`, to find `main` and to detect copied
//! programs, and that the parser stays within its limits.

use crate::support::{BINARY, RunOutput, SUM_C, SUM_PY, TestDir, require_tools};
use serde_json::{Value, json};

/// Returns a problem whose answer is 3, and which forbids the word `sort`.
fn forbidding_sort() -> TestDir {
    let dir = TestDir::with_case("1 2\n", "3\n");
    dir.write(
        "cases/problem.toml",
        "[submission]\nforbid = ['\\bsort\\b']",
    );
    dir
}

fn judge(name: &str, source: &str) -> RunOutput {
    forbidding_sort()
        .write(name, source)
        .judge(&format!("-s {name}"))
}

#[track_caller]
fn is_refused(name: &str, source: &str, line: usize) {
    let message = format!("{name}:{line}: this problem does not allow `sort`");
    judge(name, source)
        .assert_verdict("CE")
        .assert_contains(&message);
}

#[test]
fn forbid_in_python_sees_interpolated_code_but_not_the_strings_in_it() {
    require_tools!("python3");
    judge("a.py", "d = {'sort': 3}\nprint(f\"{d['sort']}\")\n").assert_verdict("AC");
    is_refused("a.py", "v = [3]\nprint(f\"{v.sort() or 3}\")\n", 2);
}

#[test]
fn forbid_in_rust_knows_long_strings_and_character_literals() {
    require_tools!("rustc");
    judge(
        "a.rs",
        "fn main() { let _ = \"we\n sort\"; println!(\"3\"); }",
    )
    .assert_verdict("AC");
    is_refused("a.rs", "fn main() { let mut v = ['\"']; v.sort(); }", 1);
}

#[test]
fn forbid_in_c_knows_continued_strings_and_macro_bodies() {
    require_tools!("gcc");
    let continued = format!("char *s = \"we \\\n sort\";\n{SUM_C}");
    judge("a.c", &continued.replace('\n', "\r\n")).assert_verdict("AC");
    judge("a.c", &format!("#define S \"sort\" // sort\n{SUM_C}")).assert_verdict("AC");
    is_refused("a.c", &format!("#define S(v) sort(v)\n{SUM_C}"), 1);
}

#[test]
fn forbid_in_cpp_knows_raw_strings_with_a_prefix() {
    require_tools!("g++");
    judge(
        "a.cpp",
        &format!("auto s = u8R\"(\" sort\n sort)\";\n{SUM_C}"),
    )
    .assert_verdict("AC");
}

#[test]
fn forbid_in_javascript_knows_regular_expressions_and_templates() {
    require_tools!("node");
    judge("a.js", "const r = /sort/;\nconsole.log(`${`sort` && 3}`);").assert_verdict("AC");
    is_refused("a.js", "const r = /\\/*$/, v = [];\nv.sort();", 2);
    is_refused("a.js", "console.log(`\n${[3].sort()}`);", 2);
}

/// `forbid` is checked before the compiler is looked up, so this test needs no toolchain. Each
/// source has the forbidden word first in a string and later in code. The line number in the
/// message shows that the string was ignored.
#[test]
fn forbid_knows_the_long_strings_of_go_java_and_kotlin() {
    is_refused(
        "a.go",
        "package main\nvar s = `\nsort \\`\nvar t = sort.Ints",
        4,
    );
    let text_block = "class A { String s = \"\"\"\n\" sort \\\"\"\" sort\n\"\"\";\nint sort; }";
    is_refused("A.java", text_block, 4);
    is_refused(
        "a.kt",
        "val s = \"\"\"\nsort\n\"\"\"\nval t = \"sort ${f(\"sort\")}\"\nval u = \"${v.sort()}\"",
        5,
    );
}

#[test]
fn forbid_in_a_language_of_the_user_s_passes_over_plain_strings() {
    let dir = forbidding_sort();
    let language = "\n[languages.shell]\nextensions = ['sh']\nrun = 'sh {source}'";
    dir.write(
        "cases/problem.toml",
        dir.read("cases/problem.toml") + language,
    );
    dir.write("a.sh", ": 'sort'\necho 3")
        .judge("-s a.sh")
        .assert_verdict("AC");
    dir.write("a.sh", "echo 3 | sort")
        .judge("-s a.sh")
        .assert_verdict("CE");
}

#[test]
fn a_source_with_syntax_errors_gets_its_compiler_s_message() {
    require_tools!("gcc");
    let broken = judge("a.c", "int main( { ] puts(\"sort\") \"sort\" /* sort */");
    broken
        .assert_verdict("CE")
        .assert_contains("error: ")
        .assert_not_contains("does not allow");
}

#[test]
fn a_source_that_is_too_large_to_parse_is_still_built_and_judged() {
    require_tools!("gcc");
    let large = format!("/* {} */\n{SUM_C}", "sort ".repeat(200_000));
    let dir = forbidding_sort();
    dir.write("kim/big.c", large)
        .write("kim/other.c", "int other;");
    dir.judge("-s kim").assert_verdict("AC");
}

#[test]
fn main_is_found_after_macros_and_without_a_return_type() {
    require_tools!("gcc");
    let dir = TestDir::with_case("", "3\n");
    let start = "#define GLOBAL(x) int x;\nGLOBAL(a) GLOBAL(b)\n#include <stdio.h>\n";
    dir.write("kim/z.c", format!("{start}main() {{ puts(\"3\"); }}"));
    dir.write("kim/old/a.c", "/* int main() { */ not C at all");
    dir.judge("-s kim").assert_verdict("AC");
}

#[test]
fn a_hostile_source_is_ce_and_costs_the_class_nothing() {
    require_tools!("gcc");
    let dir = forbidding_sort();
    let hostile = "#include <".repeat(30_000);
    dir.write("class/ann/a.c", SUM_C)
        .write("class/bob/a.c", &hostile)
        .write("class/cat/a.c", &hostile)
        .write("class/cat/a.h", "");
    // The limit of 2 GiB protects the machine if minejudge's memory grows quadratically again.
    let mut command = dir.command_for("sh", "-c 'ulimit -d 2097152 && exec \"$0\" \"$@\"'");
    let grade =
        dir.command("grade cases --submissions class -j 2 --format json --report report.html");
    let out = dir.run_command(command.arg(BINARY).args(grade.get_args()));
    let verdicts = Vec::from_iter(out.results().iter().map(|result| result["verdict"].clone()));
    assert_eq!(verdicts, ["AC", "CE", "CE"], "{out}");
    out.assert_contains("error: ");
    assert!(dir.exists("report.html"));
}

#[test]
fn python_programs_with_different_blocks_are_no_copies() {
    require_tools!("python3");
    let dir = TestDir::with_case("1 2\n", "3\n");
    dir.write("class/ann/a.py", format!("if 0:\n    pass\n{SUM_PY}"))
        .write("class/bob/a.py", format!("if 0:\n    pass\n    {SUM_PY}"))
        .write(
            "class/cat/a.py",
            format!("if 0: # mine\n\tpass\n\n{SUM_PY}"),
        );
    let out = dir.run("grade cases --submissions class --format json");
    let report: Value = serde_json::from_str(&out.stdout).unwrap_or_else(|_| panic!("{out}"));
    assert_eq!(report["copies"][0]["students"], json!(["ann", "cat"]));
}

#[test]
fn a_source_that_compiles_but_cannot_be_checked_for_forbid_needs_the_teacher() {
    require_tools!("python3");
    let dir = forbidding_sort();
    let padding = "# padding\n".repeat(60_000);
    dir.write("class/ann/a.py", format!("[].sort()\n{SUM_PY}{padding}"))
        .write("class/bob/a.py", SUM_PY);
    let grade = "grade cases --submissions class --format json";
    let needs_you = |arguments: &str| {
        let out = dir.run(arguments).assert_exit(0);
        serde_json::from_str::<Value>(&out.stdout).unwrap()["needs_you"].take()
    };
    // The second run takes its results from the cache.
    for _ in 0..2 {
        let item = needs_you(grade)[0].take();
        assert_eq!(item["submission"], "ann");
        assert!(
            item["message"]
                .as_str()
                .unwrap()
                .contains("`forbid` was not checked on"),
            "{item}"
        );
    }
    dir.judge("-s class/ann/a.py")
        .assert_verdict("AC")
        .assert_contains("`forbid` was not checked");
    dir.write("adjust.csv", "student,score\nann,0\n");
    assert_eq!(
        needs_you(&format!("{grade} --adjust adjust.csv")),
        Value::Null
    );
}
