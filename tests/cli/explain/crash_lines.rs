//! The source line of a crash, which comes from the exception or from a second run under the
//! sanitizers.

use super::{assert_cause, c_program};
use crate::support::{TestDir, require_tools};

#[test]
fn the_sanitizer_run_adds_the_line_without_changing_the_verdict_or_message() {
    require_tools!("gcc");
    let dir = TestDir::with_case("3\n", "777\n");
    for (body, verdict, kind, words) in [
        (
            "int a[3] = {0}; printf(\"%d\", a[n] & 1);",
            "WA",
            "memory-error",
            "uses index 3 of an array of 3 elements",
        ),
        (
            "char *p = __builtin_calloc(n, 1); p[n] = 1; printf(\"%d\", p[n]);",
            "WA",
            "memory-error",
            "writes past the end of the memory",
        ),
        (
            "volatile int *volatile p = 0; *p = n;",
            "RE",
            "memory-error",
            "null pointer",
        ),
        (
            "printf(\"%d\", n * 2000000000 % 7);",
            "WA",
            "overflow",
            "computes 3 * 2000000000",
        ),
        (
            "printf(\"%d\", 7 / (n - 3));",
            "RE",
            "division-by-zero",
            "divides by zero",
        ),
    ] {
        dir.write(
            "main.c",
            c_program(&format!("int n; scanf(\"%d\", &n);\n{body}")),
        );
        let (found, plain) = (
            dir.judge("-s main.c").assert_verdict(verdict),
            dir.judge("-s main.c --no-diagnose").assert_verdict(verdict),
        );
        assert_cause(&found.first_case(), kind, words);
        assert_eq!(
            found.first_case()["cause_at"],
            serde_json::json!({"file": "main.c", "line": 4})
        );
        assert!(plain.first_case().get("cause_at").is_none(), "{plain}");
        assert_eq!(found.first_case()["message"], plain.first_case()["message"]);
    }
}

#[test]
fn only_a_failing_program_is_diagnosed_and_only_on_its_smallest_case() {
    require_tools!("gcc");
    let dir = TestDir::with_files(&[
        ("cases/a.in", "5      \n"),
        ("cases/a.out", "5\n"),
        ("cases/b.in", "4\n"),
        ("cases/b.out", "4\n"),
        (
            "wrong.c",
            &c_program("int n, a[3]; scanf(\"%d\", &n);\nprintf(\"%d\", (a[n] & 1) + n * 10);"),
        ),
        (
            "lucky.c",
            &c_program("int n; volatile int a[3]; scanf(\"%d\", &n);\na[n]; printf(\"%d\", n);"),
        ),
    ]);
    let cases = dir.judge("-s wrong.c").assert_verdict("WA").first_result()["cases"].clone();
    assert!(cases[0].get("cause").is_none());
    assert_cause(&cases[1], "memory-error", "index 4");
    dir.judge("-s lucky.c")
        .assert_verdict("AC")
        .assert_not_contains("cause");
    dir.run("run -s wrong.c --format html")
        .assert_contains("went wrong here on b");
}

#[test]
fn sanitizer_findings_are_cached_separately_from_results() {
    require_tools!("gcc");
    let dir = TestDir::with_case("3\n", "777\n");
    dir.write(
        "cases/problem.toml",
        "[languages.c]\ncompile = 'gcc -Wall -Werror -ansi -o {binary} {sources}'\n",
    );
    dir.write(
        "class/ann.c",
        c_program("int n, a[3] = {0}; scanf(\"%d\", &n); printf(\"%d\", a[n] & 1);"),
    );
    for (flag, is_found) in [
        ("--no-diagnose", false),
        ("", true),
        ("", true),
        ("--no-diagnose", false),
    ] {
        let case = dir
            .run(&format!("grade --submissions class --format json {flag}"))
            .first_case();
        assert_eq!(case["cause"] == "memory-error", is_found, "{flag}: {case}");
    }
}

#[test]
fn without_sanitizer_libraries_only_the_line_is_missing() {
    require_tools!("gcc");
    let dir = TestDir::with_case("", "1\n");
    dir.write(
        "cases/problem.toml",
        "[languages.c]\nsanitize = '-lno-such-sanitizer'\n",
    );
    dir.write("main.c", c_program("volatile int *volatile p = 0; *p = 1;"));
    let case = dir
        .judge("-s main.c")
        .assert_verdict("RE")
        .assert_score(0.0)
        .first_case();
    assert_cause(&case, "memory-error", "It uses memory that is not its own");
}

#[test]
fn cpp_gets_the_line_of_an_exception_and_of_a_bad_index() {
    require_tools!("g++");
    let dir = TestDir::with_case("", "1\n");
    let program = |last: &str| {
        format!(
            "#include <vector>\nint main() {{\nstd::vector<int> v(2); v.reserve(9);\n{last}\n}}\n"
        )
    };
    dir.write("at.cpp", program("return v.at(2);"))
        .write("index.cpp", program("v[2] = 1;"));
    assert_cause(
        &dir.judge("-s at.cpp").assert_verdict("RE").first_case(),
        "exception",
        "Line 4 of at.cpp, `return v.at(2);`, raises `std::out_of_range",
    );
    assert_cause(
        &dir.judge("-s index.cpp").assert_verdict("WA").first_case(),
        "memory-error",
        "Line 4 of index.cpp",
    );
}

#[test]
fn an_exception_is_reported_at_a_line_of_the_submission() {
    require_tools!("python3", "javac", "node");
    let dir = TestDir::with_case("1 2\n", "3\n");
    for (name, source, words) in [
        (
            "풀이.py",
            "def read():\n    return int(input())\nprint(read())\n",
            "Line 2 of 풀이.py, `return int(input())`, raises `ValueError: invalid literal for int() with base 10: '1 2'`: that line has several values, so split it first.",
        ),
        (
            "lib.py",
            "import json\nprint(3)\njson.loads('{')\n",
            "Line 3 of lib.py, `json.loads('{')`, raises `json.decoder.JSONDecodeError",
        ),
        (
            "Main.java",
            "public class Main { public static void main(String[] a) {\nvar in = new java.util.Scanner(System.in);\nwhile (true) in.nextInt();\n} }\n",
            "Line 3 of Main.java, `while (true) in.nextInt();`, raises `NoSuchElementException`: there is no input left to read.",
        ),
        (
            "main.js",
            "const rows = [];\nconsole.log(rows[0].length);\n",
            "Line 2 of main.js, `console.log(rows[0].length);`, raises `TypeError: Cannot read",
        ),
    ] {
        dir.write(name, source);
        assert_cause(
            &dir.judge(&format!("-s {name}"))
                .assert_verdict("RE")
                .first_case(),
            "exception",
            words,
        );
    }
    dir.run("run -s main.js")
        .assert_contains("RE 1: runtime error\n  Line 2 of main.js");
}
