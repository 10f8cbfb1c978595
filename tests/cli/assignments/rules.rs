//! Submission rules: `languages`, `forbid`, `sanitize` and `leaks`.

use crate::support::{SUM_C, SUM_PY, TestDir, require_tools};

fn with_rules(keys: &str) -> TestDir {
    let dir = TestDir::with_case("1 2\n", "3\n");
    dir.write(
        "cases/problem.toml",
        format!("reference = 'ref.py'\n[submission]\n{keys}"),
    );
    dir.write("cases/ref.py", SUM_PY);
    dir
}

#[test]
fn submission_rules_apply_to_students_and_examples_but_not_the_reference() {
    require_tools!("gcc", "python3");
    let dir = with_rules("languages = ['c']\nforbid = ['\\bgoto\\b']");
    dir.judge("").assert_verdict("AC");
    dir.judge("-s cases/ref.py")
        .assert_verdict("CE")
        .assert_contains("allows only c");
    dir.write_script("ready", "echo 3")
        .judge("-s ready")
        .assert_verdict("CE");
    dir.write("a.c", format!("// goto\nchar *word = \"goto\";\n{SUM_C}"))
        .judge("-s a.c")
        .assert_verdict("AC");
    dir.write("s/a.c", format!("#include \"jump.h\"\n{SUM_C}"))
        .write("s/jump.h", "\r\n#define JUMP goto\r\n");
    dir.judge("-s s")
        .assert_verdict("CE")
        .assert_contains("jump.h:2: this problem does not allow `goto`");
    dir.write("cases/submissions/accepted/a.py", SUM_PY)
        .run("verify")
        .assert_exit(1)
        .assert_contains("CE");
}

#[test]
fn a_memory_leak_fails_but_reachable_memory_does_not() {
    require_tools!("gcc", "g++");
    let dir = with_rules("sanitize = true");
    let headers = "#include <locale.h>\n#include <pthread.h>\n#include <stdio.h>\n#include <stdlib.h>\nvoid *kept; __thread void *own; void *nothing(void *p) { return p; }\n";
    for (name, body, verdict) in [
        ("a.c", "char *p = malloc(8); p[0] = 1;", "RE"),
        (
            "a.c",
            "void **a = malloc(8), **b = malloc(8); *a = b; *b = a;",
            "RE",
        ),
        (
            "a.c",
            "for (int i = 0; i < 50000; i++) { void **p = malloc(8); *p = kept; kept = p; free(malloc(9)); } own = malloc(1);",
            "AC",
        ),
        ("a.c", "char *p = malloc(8); puts(\"3\"); exit(!p);", "AC"),
        (
            "a.c",
            "pthread_t t; pthread_create(&t, 0, nothing, 0); pthread_join(t, 0); setlocale(LC_ALL, \"\"); getchar();",
            "AC",
        ),
        ("a.cpp", "int *p = new int[3]; p[0] = 1;", "RE"),
        (
            "a.cpp",
            "try { throw 1; } catch (int) {} delete new int;",
            "AC",
        ),
    ] {
        dir.write(
            name,
            format!("{headers}int main(void) {{ {body} puts(\"3\"); }}"),
        );
        let out = dir.judge(&format!("-s {name}")).assert_verdict(verdict);
        assert_eq!(
            out.stdout.contains(&format!("{name}:6: memory leak")),
            verdict == "RE",
            "{out}"
        );
    }
    let leaky = format!("{headers}int main(void) {{ puts(malloc(1) ? \"3\" : \"\"); return 0; }}");
    let strict = "sanitize = true\n[languages.c]\ncompile = 'gcc -ansi -Wall -Wextra -Werror -pedantic -o {binary} {sources}'";
    with_rules(strict)
        .write("a.c", leaky.replace("__thread", ""))
        .judge("-s a.c")
        .assert_verdict("RE");
    with_rules("sanitize = true\nleaks = false")
        .write("a.c", &leaky)
        .judge("-s a.c")
        .assert_verdict("AC");
    with_rules("")
        .write("a.c", &leaky)
        .judge("-s a.c --sanitize")
        .assert_verdict("AC");
}

#[test]
fn a_sanitizer_error_is_re_even_if_the_case_expects_that_exit_code() {
    require_tools!("gcc");
    let dir = with_rules("sanitize = true\n[[case]]\nname = '1'\nexit = 1\nstdout = ''");
    dir.write(
        "a.c",
        "int a[2];\nint main(int count, char **words) { return a[count + 1] + 1; }",
    );
    dir.judge("-s a.c")
        .assert_verdict("RE")
        .assert_contains("a.c:2: index 2 out of bounds");
}
