//! `call`: what a student or a teacher is told when a function cannot be called, or is wrong.

use super::functions::{judge, problem};
use crate::support::require_tools;

#[test]
fn printing_the_answer_or_exiting_earns_nothing() {
    require_tools!("python3", "node");
    let dir = problem(&[("[1, 2]\n\"a\"", "3")]);
    for (name, source) in [
        ("a.py", "def f(a, b): print(3)"),
        (
            "a.js",
            "function f(a, b) { require('fs').writeSync(1, '3\\n') }",
        ),
    ] {
        let case = judge(&dir, name, source).assert_verdict("WA").first_case();
        assert_eq!(case["cause"], "returns-nothing");
        assert_eq!(case["detail"]["output"], "3");
        assert_eq!(case["detail"]["command"], "f([1,2], \"a\")");
    }
    judge(&dir, "a.py", "print('returned 3')\nexit(0)")
        .assert_verdict("RE")
        .assert_contains("ended before `f` returned");
    dir.write("cases/1.out", "null");
    dir.write("cases/2.in", "0\n0").write("cases/2.out", "null");
    // The second case runs in the work directory in which the first has returned.
    dir.write("b.py", "def f(a, b): a or exit()");
    assert_eq!(dir.judge("-s b.py -j 1").case_values("verdict"), "AC RE");
    judge(&dir, "a.py", "def f(a, b): print(3)").assert_verdict("AC");
}

#[test]
fn a_function_that_does_not_fit_the_case_is_explained() {
    require_tools!("g++", "gcc", "javac", "python3", "node");
    let dir = problem(&[("[3000000000]", "1")]);
    let misspelled = "`f`, which your code does not define; it has `F`";
    for (name, source, verdict, message) in [
        ("a.py", "def F(a): pass", "RE", misspelled),
        ("a.js", "function F(a) {}", "RE", misspelled),
        (
            "A.java",
            "class Solution { int F() { return 1; } }",
            "CE",
            misspelled,
        ),
        ("a.cpp", "int F() { return 1; }", "CE", misspelled),
        (
            "a.py",
            "class A:\n  def f(self, a): pass",
            "RE",
            "a method of the class `Solution`",
        ),
        (
            "a.py",
            "def f(a, b, c=0): pass",
            "RE",
            "takes 2 or 3 arguments, but the case gives 1",
        ),
        (
            "a.js",
            "f = (a, b) => b",
            "WA",
            "has 2 parameters, but the case gives 1 argument",
        ),
        (
            "A.java",
            "class A { int f(int[] a) { return 1; } }",
            "RE",
            "does not fit the type `int[]`",
        ),
        (
            "a.cpp",
            "#include <vector>\nint f(std::vector<int> a) { return 1; }",
            "RE",
            "does not fit the type `vector<int>`",
        ),
        (
            "a.cpp",
            "#include <vector>\nint f(int *a) { return 1; }",
            "RE",
            "takes a value of the type `int",
        ),
        (
            "a.py",
            "def f(a: Optional[ListNode]): pass",
            "CE",
            "takes or returns a `ListNode`",
        ),
        (
            "a.cpp",
            "int f(TreeNode *a) { return 1; }",
            "CE",
            "takes or returns a `TreeNode`",
        ),
        (
            "a.py",
            "def f(a): return {1}",
            "WA",
            "returns a value of the type `set`",
        ),
        (
            "a.py",
            "def f(a): return 1\nprint(f(input()))",
            "RE",
            "gets its arguments as parameters",
        ),
        ("a.js", "f = (a) => 0 / 0", "WA", "returns `NaN`"),
        (
            "a.py",
            "def f(a): return True",
            "WA",
            "expected the number `1`, got the boolean `true`",
        ),
        (
            "a.c",
            "int f() { return 1; }",
            "CE",
            "Java or C++; this program is in c",
        ),
    ] {
        judge(&dir, name, source)
            .assert_verdict(verdict)
            .assert_contains(message);
    }
    dir.run("run --cmd 'echo 1'")
        .assert_exit(2)
        .assert_contains("--cmd cannot be used");
}

#[test]
fn errors_have_the_student_s_own_file_and_line() {
    require_tools!("g++", "javac", "python3", "node");
    let dir = problem(&[("[]", "1")]);
    for (name, source) in [
        ("mine.py", "def f(a):\n  return a[0]"),
        ("mine.js", "function f(a) {\n  return a[0].b }"),
        (
            "Mine.java",
            "class Solution { int f(int[] a) {\n  return a[0]; } }",
        ),
        (
            "mine.cpp",
            "#include <vector>\nstruct Solution { int f(std::vector<int> a) { return a.at(0); } };",
        ),
    ] {
        let out = dir.write(name, source).judge(&format!("-s {name}"));
        let case = out.assert_verdict("RE").first_case();
        assert_eq!(
            case["cause_at"],
            serde_json::json!({ "file": name, "line": 2 }),
            "{case}"
        );
        let trace = case["detail"]["stderr"].as_str().unwrap();
        assert!(!trace.to_lowercase().contains("minejudge"), "{trace}");
    }
    let out = judge(
        &dir,
        "Mine.java",
        "class Solution { int f() { return b; } }",
    );
    let message = out.assert_verdict("CE").first_result()["message"].clone();
    let quoted = format!(
        "Mine.java:1: error: cannot find symbol\nclass Solution {{ int f() {{ return b; }} }}\n{:>35}",
        "^"
    );
    assert!(message.as_str().unwrap().starts_with(&quoted), "{message}");
}

#[test]
fn a_case_that_is_not_json_is_the_problem_s_fault() {
    require_tools!("python3");
    let dir = problem(&[("1\n\nnums = [1]\n", "1"), ("1", "[1,\nTrue]")]);
    let manifest =
        "[submission]\ncall = 'f'\n[[case]]\nname = 'inline'\nstdin = \"'a'\"\nstdout = '1'";
    dir.write("cases/problem.toml", manifest);
    let out = judge(&dir, "a.py", "def f(a): return a");
    assert_eq!(out.case_values("verdict"), "JE JE JE");
    out.assert_contains("cases/1.in, line 3: this is not JSON")
        .assert_contains("cases/2.out, line 2: this is not JSON")
        .assert_contains("`stdin` of the case `inline` in cases/problem.toml, line 1");
    dir.run("bless --case 2 --reference a.py --force")
        .assert_exit(0);
    assert_eq!(dir.read("cases/2.out"), "1\n");
}
