//! `call`: functions that are judged without a driver, in each language.

use crate::support::{RunOutput, TestDir, require_tools};

/// Creates a problem that calls `f`, with one case for each pair of an input and an answer.
pub fn problem(cases: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::with_files(&[("cases/problem.toml", "[submission]\ncall = 'f'\n")]);
    for (number, (input, answer)) in (1..).zip(cases) {
        dir.write(&format!("cases/{number}.in"), input)
            .write(&format!("cases/{number}.out"), answer);
    }
    dir
}

pub fn judge(dir: &TestDir, name: &str, source: &str) -> RunOutput {
    dir.write(name, source)
        .judge(&format!("--no-diagnose -s '{name}'"))
}

#[test]
fn each_language_gets_and_returns_every_kind_of_value() {
    require_tools!("g++", "javac", "python3", "node");
    let arguments = [
        "-9007199254740993",
        "0.1",
        r#""한글 \"\\\n\u0001😀""#,
        "true",
        r#"[["a", "b"], []]"#,
        "[1, null]",
    ];
    // The files are as an editor on Windows saves them.
    let input = format!("\u{feff}{}\r\n\r\n", arguments.join("\r\n"));
    let dir = problem(&[(
        &input,
        &format!("\u{feff}[{}]\r\n", arguments.join(",\r\n")),
    )]);
    let cpp = "auto f(long long a, float b, const string &c, bool d, vector<vector<char>> &e, vector<optional<int>> g) {\n\
        puts(\"[]\"); return make_tuple(a, b, c, d, e, g); }\nint main() { return 1; }";
    let java = "package hw.one;\nclass Solution {\n\
        List<Object> f(long a, double b, String c, boolean d, char[][] e, List<Integer> g) {\n\
        System.out.print(\"[]\"); return Arrays.asList(a, b, c, d, e, g); }\n\
        public static void main(String[] a) { System.exit(1); } }";
    let python =
        "def f(*all):\n  print([])\n  return all\ndef main(): exit(1)\nmain()\nprint(f(1))";
    let javascript =
        "const f = (...all) => (console.log([]), all)\nfunction main() { process.exit(1) }\nmain()";
    for (name, source) in [
        ("과제 1.cpp", cpp),
        ("A.java", java),
        ("a.py", python),
        ("a.js", javascript),
    ] {
        judge(&dir, name, source).assert_verdict("AC");
    }
}

#[test]
fn a_function_that_returns_nothing_is_judged_by_its_first_argument() {
    require_tools!("g++", "javac", "python3", "node");
    let dir = problem(&[("[1, 2, 3]", "[3, 2, 1]")]);
    let cpp = "#include <algorithm>\n#include <vector>\nusing namespace std;\n#define int long long\n\
        class Solution { void f(vector<int> &a, int b, int c) { reverse(a.begin(), a.end()); }\n\
        public: void f(vector<int> &a, int b = 0) { f(a, b, b); } };";
    let java = "public class Solution { public void f(int[] a) {\n\
        Pair<Integer, Integer> ends = new Pair<>(a[0], a[2]); a[0] = ends.getValue(); a[2] = ends.getKey(); } }";
    for (name, source) in [
        ("a.cpp", cpp),
        ("Solution.java", java),
        (
            "a.py",
            "class Solution:\n  def f(self, a: List[int]) -> None: a.reverse()",
        ),
        (
            "b.py",
            "def f(a):\n  ''':rtype: None Do not return anything'''\n  a.reverse()",
        ),
        (
            "a.js",
            "/** @return {void} */\nvar f = function (a) { a.reverse() };",
        ),
    ] {
        judge(&dir, name, source).assert_verdict("AC");
    }
    judge(&dir, "c.py", "def f(a): a.reverse()")
        .assert_verdict("WA")
        .assert_contains("leaves the right value in its first argument");
}

const DEEP_PYTHON: &str = "@cache\ndef depth(n): return n and 1 + depth(n - 1)\n\
    class Solution:\n  def f(self, n: Optional[int]) -> List[int]:\n    \
    return deque([depth(n), pow(2, 5, 7), gcd(4, 6), heapq.nsmallest(1, Counter([8]))[0]])";

#[test]
fn python_has_the_names_and_the_recursion_that_leetcode_gives_it() {
    require_tools!("python3");
    let dir = problem(&[("20000", "[20000, 4, 2, 8]")]);
    judge(&dir, "a.py", DEEP_PYTHON).assert_verdict("AC");
    // A supplied name is not the student's function.
    dir.judge("-s a.py --call merge")
        .assert_verdict("RE")
        .assert_contains("`merge`, which your code does not define");
    let huge = format!("1{}", "0".repeat(5000));
    let dir = problem(&[(&huge, &huge)]);
    judge(&dir, "a.py", "f = lambda n: n").assert_verdict("AC");
    judge(&dir, "a.py", "f = lambda n: n + 1").assert_verdict("WA");
}

#[test]
fn pypy_runs_the_same_driver() {
    require_tools!("pypy3");
    let dir = problem(&[("20000", "[20000, 4, 2, 8]")]);
    dir.write("a.py", DEEP_PYTHON)
        .judge("-s a.py --language pypy --time-limit 10s")
        .assert_verdict("AC");
}

#[test]
fn javascript_s_function_is_found_however_it_is_defined() {
    require_tools!("node");
    let dir = problem(&[("60", "[1152921504606846976]")]);
    for source in [
        "'use strict'; function f(n) { return Float64Array.of(2 ** n) } // the end",
        "module.exports = { f: async (n) => [2n ** BigInt(n)] };",
        "class Solution { f(n) { return [this.base ** n] } base = 2 }",
        "import fs from 'fs';\nconst f = (n) => [2 ** n];\nsetInterval(() => {}, 1000);",
    ] {
        judge(&dir, "a.js", source).assert_verdict("AC");
    }
}

#[test]
fn javascript_has_leetcode_s_queues_in_both_versions() {
    require_tools!("node");
    let dir = problem(&[("[5, 1, 4, 1, 9, 2, 6]", "[9, 6, 5, 4, 2, 1, 1]")]);
    for (queue, next) in [
        ("new MaxPriorityQueue()", "q.dequeue()"),
        ("new MaxPriorityQueue()", "q.dequeue().element"),
        (
            "new MinPriorityQueue({ priority: (x) => -x })",
            "-q.pop().priority",
        ),
        ("new PriorityQueue((x, y) => y - x)", "q.pop()"),
        ("a.sort().reverse() && new Queue()", "q.dequeue()"),
    ] {
        let source = format!(
            "f = (a) => {{ const q = {queue}; a.forEach((x) => q.enqueue(x)); return a.map(() => {next}) }}"
        );
        judge(&dir, "a.js", &source).assert_verdict("AC");
    }
}

#[test]
fn cpp_gets_the_standard_library_only_where_that_helps() {
    require_tools!("g++");
    let dir = problem(&[("1", "1")]);
    let start = "#include <vector>\nusing namespace std;\n";
    for rest in [
        "int map[2], queue; int f(int n) { return map[0] + n; }",
        "int f(int n) { return set<int>{n}.size(); }",
    ] {
        judge(&dir, "a.cpp", &format!("{start}{rest}")).assert_verdict("AC");
    }
}

#[test]
fn a_student_s_class_may_have_the_name_of_a_standard_one() {
    require_tools!("javac");
    let source = "class Number {} class Character {} class Pair { int n; }\n\
        class Solution { int f(int n) { return new Pair().n + n; } }";
    judge(&problem(&[("1", "1")]), "A.java", source).assert_verdict("AC");
}

#[test]
fn the_function_is_found_among_a_student_s_files() {
    require_tools!("g++", "python3");
    let dir = problem(&[("2", "4")]);
    for (name, text) in [
        (
            "class/ann/work.py",
            "from statistics import twice\ndef f(n): return twice(n)",
        ),
        ("class/ann/statistics.py", "def twice(n): return 2 * n"),
        ("class/cat/main.py", "def f(n): return 2 * n"),
        ("class/cat/old.py", "def f(n): return 0"),
        ("class/ann/scratch.py", "print(4)"),
        (
            "class/bob/work.cpp",
            "#include \"twice.h\"\nint f(int n) { return twice(n); }",
        ),
        ("class/bob/twice.h", "int twice(int);"),
        ("class/bob/twice.cpp", "int twice(int n) { return 2 * n; }"),
        (
            "class/bob/main.cpp",
            "#include \"work.cpp\"\nint main() { return f(1); }",
        ),
    ] {
        dir.write(name, text);
    }
    let out = dir.run("grade cases --submissions class --format json");
    assert_eq!(out.case_values("verdict"), "AC AC AC", "{out}");
    out.assert_contains("is called in main.py, although old.py defines it too");
}
