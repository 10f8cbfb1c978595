//! The line of a crash: from the exception, or from a second run under the sanitizers.

use super::{assert_cause, c_program};
use crate::support::{Desk, needs};

#[test]
fn the_sanitizers_name_the_line_and_change_nothing_else() {
    needs!("gcc");
    let desk = Desk::with_case("3\n", "777\n");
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
        desk.write(
            "main.c",
            c_program(&format!("int n; scanf(\"%d\", &n);\n{body}")),
        );
        let (found, plain) = (
            desk.judge("-s main.c").is(verdict),
            desk.judge("-s main.c --no-diagnose").is(verdict),
        );
        assert_cause(&found.case(), kind, words);
        assert_eq!(
            found.case()["cause_at"],
            serde_json::json!({"file": "main.c", "line": 4})
        );
        assert!(plain.case().get("cause_at").is_none(), "{plain}");
        assert_eq!(found.case()["message"], plain.case()["message"]);
    }
}

#[test]
fn only_a_failing_program_is_looked_at_and_only_on_its_smallest_case() {
    needs!("gcc");
    let desk = Desk::with(&[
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
    let cases = desk.judge("-s wrong.c").is("WA").result()["cases"].clone();
    assert!(cases[0].get("cause").is_none());
    assert_cause(&cases[1], "memory-error", "index 4");
    desk.judge("-s lucky.c").is("AC").never_says("cause");
    desk.run("run -s wrong.c --format html")
        .says("went wrong here on b");
}

#[test]
fn findings_are_cached_apart_from_results() {
    needs!("gcc");
    let desk = Desk::with_case("3\n", "777\n");
    desk.write(
        "cases/problem.toml",
        "[languages.c]\ncompile = 'gcc -Wall -Werror -ansi -o {binary} {sources}'\n",
    );
    desk.write(
        "class/ann.c",
        c_program("int n, a[3] = {0}; scanf(\"%d\", &n); printf(\"%d\", a[n] & 1);"),
    );
    for (flag, is_found) in [
        ("--no-diagnose", false),
        ("", true),
        ("", true),
        ("--no-diagnose", false),
    ] {
        let case = desk
            .run(&format!("grade --submissions class --format json {flag}"))
            .case();
        assert_eq!(case["cause"] == "memory-error", is_found, "{flag}: {case}");
    }
}

#[test]
fn sanitizers_that_cannot_be_linked_cost_nothing_but_the_line() {
    needs!("gcc");
    let desk = Desk::with_case("", "1\n");
    desk.write(
        "cases/problem.toml",
        "[languages.c]\nsanitize = '-lno-such-sanitizer'\n",
    );
    desk.write("main.c", c_program("volatile int *volatile p = 0; *p = 1;"));
    let case = desk.judge("-s main.c").is("RE").scores(0.0).case();
    assert_cause(&case, "memory-error", "It uses memory that is not its own");
}

#[test]
fn cpp_gets_the_line_of_an_exception_and_of_a_bad_index() {
    needs!("g++");
    let desk = Desk::with_case("", "1\n");
    let program = |last: &str| {
        format!(
            "#include <vector>\nint main() {{\nstd::vector<int> v(2); v.reserve(9);\n{last}\n}}\n"
        )
    };
    desk.write("at.cpp", program("return v.at(2);"))
        .write("index.cpp", program("v[2] = 1;"));
    assert_cause(
        &desk.judge("-s at.cpp").is("RE").case(),
        "exception",
        "Line 4 of at.cpp, `return v.at(2);`, raises `std::out_of_range",
    );
    assert_cause(
        &desk.judge("-s index.cpp").is("WA").case(),
        "memory-error",
        "Line 4 of index.cpp",
    );
}

#[test]
fn an_exception_leads_with_the_author_s_own_line() {
    needs!("python3", "javac", "node");
    let desk = Desk::with_case("1 2\n", "3\n");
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
            "Line 3 of Main.java, `while (true) in.nextInt();`, raises `NoSuchElementException`: it reads more values",
        ),
        (
            "main.js",
            "const rows = [];\nconsole.log(rows[0].length);\n",
            "Line 2 of main.js, `console.log(rows[0].length);`, raises `TypeError: Cannot read",
        ),
    ] {
        desk.write(name, source);
        assert_cause(
            &desk.judge(&format!("-s {name}")).is("RE").case(),
            "exception",
            words,
        );
    }
    desk.run("run -s main.js")
        .says("RE 1: runtime error\n  Line 2 of main.js");
}
