//! Causes for a function that the problem's own driver calls.

use super::{assert_cause, c_program};
use crate::support::{TestDir, require_tools};
use serde_json::Value;

fn example(name: &str) -> TestDir {
    let dir = TestDir::new();
    dir.copy_from_repo(&format!("examples/{name}"), "cases");
    dir
}

/// Judges a `reversed` whose `body` starts at line 6, and returns the result of its first case.
fn judge_reversed(dir: &TestDir, body: &str) -> Value {
    let start = "#include <stdlib.h>\n#include <string.h>\n#include \"reverse.h\"\n\
                 char *reversed(const char *text) {\nsize_t n = strlen(text);";
    dir.write("r.c", format!("{start}\n{body}\n}}\n"));
    let out = dir.judge("-s r.c --time-limit 20 --report page.html");
    out.assert_exit(1).first_case()
}

const COPY: &str = "for (size_t i = 0; i < n; i++) r[i] = text[n - 1 - i];";

#[test]
fn a_memory_error_in_the_driver_is_not_blamed_on_the_line_that_allocated() {
    require_tools!("gcc");
    let dir = example("c-function");
    let case = judge_reversed(
        &dir,
        &format!("char *r = malloc(n + 1);\n{COPY}\nreturn r;"),
    );
    assert_cause(
        &case,
        "memory-error",
        r"The test code reads a string past the end of the memory that was allocated, and finds no `'\0'` to end it. Line 6 of r.c, `char *r = malloc(n + 1);`, allocated that memory.",
    );
    let page = dir.read("page.html");
    assert!(page.contains("see the explanation of word") && !page.contains("crashed here"));

    let case = judge_reversed(&dir, "char *r = calloc(n + 1, 1);\nfree(r);\nreturn r;");
    assert_cause(
        &case,
        "memory-error",
        "The test code reads memory that has been freed. Line 7 of r.c, `free(r);`, freed",
    );

    let case = judge_reversed(&dir, "char *r = malloc(n);\nr[n + 1] = 0;\nreturn r;");
    assert_cause(
        &case,
        "memory-error",
        "Line 7 of r.c, `r[n + 1] = 0;`, writes past the end",
    );
    assert!(dir.read("page.html").contains("crashed here on word"));
}

#[test]
fn a_bad_free_in_the_driver_is_said_to_be_the_drivers() {
    require_tools!("gcc");
    let dir = example("c-function");
    let text = "The test code frees a pointer that did not come from `malloc`.";
    for body in ["return (char *) text;", "return \"\";"] {
        assert_eq!(judge_reversed(&dir, body)["cause_text"], text, "{body}");
    }
    let case = judge_reversed(&dir, "static char r[99];\nreturn r;");
    assert_cause(
        &case,
        "memory-error",
        &format!("{text} Line 6 of r.c, `static char r[99];`, defines"),
    );

    dir.write(
        "cases/problem.toml",
        dir.read("cases/problem.toml")
            .replace("sanitize = true", ""),
    );
    let case = judge_reversed(&dir, "return (char *) text;");
    assert_cause(&case, "memory-error", "Your code or the test code");
    assert_eq!(
        dir.judge("-s r.c").first_result()["cases"][1]["cause_text"],
        text
    );
}

#[test]
fn returning_a_local_array_or_nothing_gets_the_compilers_warning() {
    require_tools!("gcc");
    let dir = example("c-function");
    judge_reversed(&dir, &format!("char r[99] = {{0}};\n{COPY}\nreturn r;"));
    assert_cause(
        &dir.judge("-s r.c").first_result()["cases"][1],
        "memory-error",
        "The compiler warns that line 8 of r.c returns the address of a local variable",
    );
    let case = judge_reversed(&dir, &format!("char *r = calloc(n + 1, 1);\n{COPY}"));
    assert_cause(
        &case,
        "returns-nothing",
        "line 8 of r.c ends a function without returning a value",
    );
    assert_eq!(case["cause_at"]["line"], 8);
}

#[test]
fn a_missing_return_is_a_cause_only_if_the_result_depends_on_it() {
    require_tools!("gcc");
    let dir = TestDir::with_case("3\n", "777\n");
    let main = c_program("int n; scanf(\"%d\", &n); show(n); printf(\"%d\", f(n) * 2);");
    let cause = |f: &str| {
        dir.write(
            "a.c",
            format!("int show(int n) {{ }}\nint f(int n) {{\n\t{f} }}\n{main}"),
        );
        dir.judge("-s a.c").assert_verdict("WA").first_case()
    };
    assert!(cause("if (n > 0) return 5;").get("cause").is_none());
    for body in ["if (n < 0) return 5;", "if (n > 0) return; else return 5;"] {
        assert_cause(&cause(body), "returns-nothing", "line 3 of a.c");
    }
}

#[test]
fn an_uninitialised_variable_gets_its_line_in_a_problem_with_sanitizers() {
    require_tools!("gcc");
    let dir = example("c-function");
    judge_reversed(
        &dir,
        "char *r = calloc(n + 2, 1), c;\nr[0] = c | 64;\nreturn r;",
    );
    let cases = &dir.judge("-s r.c").first_result()["cases"];
    assert_cause(&cases[1], "uninitialised", "line 7 of r.c may read `c`");
}

#[test]
fn a_python_function_that_prints_its_result_returns_nothing() {
    require_tools!("python3");
    let dir = example("python-function");
    dir.write("a.py", "def largest(values, count):\n    print([9, 7])\n");
    let out = dir.judge("-s a.py").assert_verdict("WA");
    assert_eq!(out.case_values("cause"), ["returns-nothing"; 3].join(" "));
    let cases = &out.first_result()["cases"];
    assert_cause(
        &cases[0],
        "returns-nothing",
        "prints the right answer, but returns nothing",
    );
    assert_cause(
        &cases[1],
        "returns-nothing",
        "The tests get `None` from your code",
    );
}

#[test]
fn a_traceback_is_read_after_a_prompt_and_names_whose_code_raised() {
    require_tools!("python3");
    let dir = example("python-function");
    for (source, words) in [
        (
            "n = input('Numbers: ')\n",
            "Line 1 of a.py, `n = input('Numbers: ')`, raises `EOFError: EOF when reading a line`: there is no input left to read.",
        ),
        (
            "def largest(v, n):\n    print('checking', end=' ')\n    return v[9]\n",
            "Line 3 of a.py, `return v[9]`, raises `IndexError",
        ),
        (
            "def larger(v, n): pass\n",
            "does not define; it has `larger`, which is a similar name.",
        ),
        ("largest = 5\n", "The test code raises `TypeError"),
    ] {
        dir.write("a.py", source);
        assert_cause(&dir.judge("-s a.py").first_case(), "exception", words);
    }
}
