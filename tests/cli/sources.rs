//! Compiling and running source files in each language, including the unusual features of real
//! submissions.

use crate::supervisor::has_sandbox;
use crate::support::{SUM_C, SUM_PY, TestDir, files_under, require_tools};

const SUM_CPP: &str =
    "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b; }\n";
const JAVA_MAIN: &str = "public static void main(String[] args) { var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); }";
const SUM_JS: &str = "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ').map(Number);\nconsole.log(a + b);\n";
const SUM_RS: &str = "fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();
    println!(\"{}\", line.split(' ').map(|n| n.parse::<i32>().unwrap()).sum::<i32>()); }";

fn sum() -> TestDir {
    TestDir::with_case("1 2\n", "3\n")
}

fn judge_source(name: &str, source: impl AsRef<[u8]>, flags: &str) -> crate::support::RunOutput {
    sum()
        .write(name, source)
        .judge(&format!("--solution='{name}' {flags}"))
}

#[test]
fn each_language_runs_isolated_under_any_name_with_a_bom_and_crlf() {
    let java = format!("public class Adder {{ {JAVA_MAIN} }}");
    for (tool, language, extension, source) in [
        ("gcc", "c", "c", SUM_C),
        ("g++", "cpp", "cpp", SUM_CPP),
        ("javac", "java", "java", &java),
        ("python3", "python", "py", SUM_PY),
        ("rustc", "rust", "rs", SUM_RS),
        ("node", "javascript", "js", SUM_JS),
    ] {
        if !crate::support::has_tool(tool) {
            continue;
        }
        let (dir, name) = (sum(), format!("src/-1868 지뢰 찾기.{extension}"));
        dir.write(&name, format!("\u{feff}{}", source.replace('\n', "\r\n")));
        let out = dir
            .run_command(
                dir.command(&format!("run --format json --memory-limit 64 -s '{name}'"))
                    .env("LC_ALL", "C"),
            )
            .assert_verdict("AC");
        assert_eq!(
            (
                &out.first_result()["language"],
                &out.first_result()["sandboxed"]
            ),
            (&language.into(), &has_sandbox().into())
        );
        assert_eq!(
            files_under(&dir.path("src")).len(),
            1,
            "something was written beside the source"
        );
    }
}

#[test]
fn java_runs_whatever_its_package_and_class() {
    require_tools!("javac");
    for source in [
        format!("package swea.d4;\npublic class Solution_1868_지뢰 {{ {JAVA_MAIN} }}"),
        format!("// public class Old {{\nclass Point {{}}\nclass Runner {{ {JAVA_MAIN} }}"),
        format!("public class Outer {{ static class Inner {{ {JAVA_MAIN} }} }}"),
    ] {
        judge_source("1868.java", source, "").assert_verdict("AC");
    }
    judge_source("A.java", "class A {}", "")
        .assert_verdict("CE")
        .assert_contains("`main`");
}

#[test]
fn cp949_comments_run_with_a_note_and_literals_need_the_flag() {
    require_tools!("gcc", "javac", "python3");
    let cp949 = |text: &str| encoding_rs::EUC_KR.encode(text).0.into_owned();
    judge_source("a.c", cp949(&format!("// 지뢰\n{SUM_C}")), "")
        .assert_verdict("AC")
        .assert_contains("--source-encoding");
    judge_source(
        "a.java",
        cp949(&format!("/* 지뢰 */ class A {{ {JAVA_MAIN} }}")),
        "",
    )
    .assert_verdict("AC")
    .assert_contains("--source-encoding");
    let dir = TestDir::with_case("", "지뢰");
    dir.write("a.py", cp949("# -*- coding: cp949 -*-\nprint('지뢰')"));
    dir.judge("-s a.py")
        .assert_verdict("WA")
        .assert_contains("--source-encoding");
    dir.judge("-s a.py --source-encoding cp949")
        .assert_verdict("AC")
        .assert_not_contains("--source-encoding");
}

#[test]
fn a_fixed_input_file_fails_with_a_hint_that_names_the_line() {
    require_tools!("gcc", "javac", "python3");
    let c = SUM_C.replace("{ int", "{ freopen(\"input.txt\", \"r\", stdin); int");
    let java = format!(
        "class A {{\n{} }}",
        JAVA_MAIN.replace(
            ") { var",
            ") throws Exception { System.setIn(new java.io.FileInputStream(\"input.txt\")); var"
        )
    );
    for (name, source) in [
        ("a.c", c),
        ("a.java", java),
        (
            "a.py",
            format!("import sys\nsys.stdin = open('input.txt')\n{SUM_PY}"),
        ),
    ] {
        let dir = sum();
        dir.write(name, source).write("input.txt", "1 2\n");
        dir.judge(&format!("-s {name}"))
            .assert_exit(1)
            .assert_contains(&format!("{name}, line 2 opens the file input.txt"))
            .assert_contains("--input-file");
        dir.judge(&format!("-s {name} --input-file input.txt"))
            .assert_verdict("AC");
    }
    let guarded = SUM_C.replace(
        "{ int",
        "{\n#ifndef ONLINE_JUDGE\nfreopen(\"input.txt\", \"r\", stdin);\n#endif\nint",
    );
    judge_source("a.c", &guarded, "").assert_verdict("AC");
    judge_source("a.c", guarded.replace("a + b", "a - b"), "")
        .assert_verdict("WA")
        .assert_not_contains("--input-file");
}

#[test]
fn compile_errors_use_the_original_file_name() {
    require_tools!("g++", "javac", "python3");
    let out = judge_source("내 풀이.cpp", "int main() {\n  return x;\n}", "")
        .assert_verdict("CE")
        .assert_score(0.0)
        .assert_contains("내 풀이.cpp:2")
        .assert_not_contains("main.cpp");
    assert_eq!(out.case_values("name"), "");
    judge_source("1868.java", "public class Foo {\n int x = y; }", "")
        .assert_verdict("CE")
        .assert_contains("1868.java:2");
    judge_source("random.py", "print(1\n", "")
        .assert_verdict("CE")
        .assert_contains("random.py");
    judge_source("a.cpp", SUM_CPP.replace("int a", "int\u{a0}a"), "")
        .assert_verdict("CE")
        .assert_contains("U+00A0")
        .assert_contains("on line 2");
    judge_source("random.py", "import random\n1 / 0", "")
        .assert_verdict("RE")
        .assert_contains("\\\"random.py\\\", line 2")
        .assert_not_contains("minejudge-");
}

#[test]
fn both_older_and_newer_cpp_compile() {
    require_tools!("g++");
    judge_source("a.cpp", "#include <cstdio>\n#include <cstddef>\nint concept = 3; int main() { printf(\"%d\", concept); }", "").assert_verdict("AC");
    judge_source("a.cpp", "#include <cstdio>\nconsteval int three() { return 3; } int main() { printf(\"%d\", three()); }", "").assert_verdict("AC");
}

#[test]
fn a_program_that_gold_cannot_link_is_linked_with_gnu_ld() {
    require_tools!("gcc", "ld.gold");
    // GNU ld defines this symbol, and gold does not.
    let size = "extern char size __asm__(\".sizeof..data\"); char *kept = &size;";
    judge_source("a.c", format!("{SUM_C}\n{size}"), "").assert_verdict("AC");
}

#[test]
fn a_folder_is_one_program() {
    require_tools!("g++", "javac", "python3");
    let dir = sum();
    dir.write(
        "c/main.cpp",
        "#include \"lib/add.h\"\n#include <cstdio>\nint main() { printf(\"%d\", add(1, 2)); }",
    );
    dir.write("c/lib/add.h", "int add(int, int);")
        .write("c/lib/add.cpp", "int add(int a, int b) { return a + b; }");
    dir.write("j/x/one.java", "package x; public class App { public static void main(String[] a) { System.out.println(Lib.N); } }");
    dir.write(
        "j/x/two.java",
        "package x; public class Lib { static int N = 3; }",
    );
    dir.write("p/main.py", "import lib\nprint(lib.n)")
        .write("p/lib.py", "n = 3");
    for folder in ["c", "j", "p"] {
        dir.judge(&format!("-s {folder}")).assert_verdict("AC");
    }
    dir.write("p/extra.c", SUM_C)
        .judge("-s p")
        .assert_exit(2)
        .assert_contains("mixes c and python");
    dir.write("q/a.py", "")
        .write("q/b.py", "")
        .judge("-s q")
        .assert_exit(2)
        .assert_contains("a.py and b.py");
}

#[test]
fn the_language_flag_overrides_the_extension() {
    require_tools!("gcc", "pypy3");
    judge_source("solution.txt", SUM_C, "--language c").assert_verdict("AC");
    judge_source(
        "a.py",
        "import sys\nprint(3 if sys.implementation.name == 'pypy' else 0)",
        "--language pypy",
    )
    .assert_verdict("AC");
}

#[test]
fn the_manifest_adds_and_overrides_languages() {
    require_tools!("gcc");
    let dir = sum();
    let rows = "[languages.shell]\nextensions = ['sh']\nrun = 'sh {source}'\n[languages.c]\ncompile = ['gcc', '-DN=3', '-o', '{binary}', '{sources}']\n\
                [languages.zig]\nextensions = ['zig']\nrun = 'no-such-zig run {source}'";
    dir.write("cases/problem.toml", rows)
        .write("a.sh", "echo 3")
        .judge("-s a.sh")
        .assert_verdict("AC")
        .assert_contains("\"shell\"");
    dir.write(
        "a.c",
        "#include <stdio.h>\nint main(void) { printf(\"%d\", N); }",
    )
    .judge("-s a.c")
    .assert_verdict("AC");
    dir.write("a.zig", "")
        .judge("-s a.zig")
        .assert_verdict("JE")
        .assert_contains("no-such-zig");
}

#[test]
fn a_missing_compiler_is_a_judge_error_that_says_what_to_install() {
    let dir = sum();
    dir.write("a.cpp", SUM_CPP);
    dir.run_command(
        dir.command("run --format json -s a.cpp")
            .env("PATH", "/nowhere"),
    )
    .assert_verdict("JE")
    .assert_score(None)
    .assert_contains("install GCC");
}

#[test]
fn a_broken_compiler_is_a_judge_error_and_not_a_compile_error() {
    let dir = sum();
    dir.write("a.c", SUM_C).write_script(
        "tools/gcc",
        "[ $1 = --version ] || { echo cc1 is lost; exit 1; }",
    );
    dir.run_command(
        dir.command("run --format json -s a.c")
            .env("PATH", dir.path("tools")),
    )
    .assert_verdict("JE")
    .assert_contains("cc1 is lost");
}

#[test]
fn compiling_has_limits_of_its_own() {
    let dir = sum();
    dir.write("a.x", "");
    for (compile, setting, message) in [
        (
            "sleep 30",
            "compile_time = '100ms'",
            "took more than 100 ms",
        ),
        (
            "dd if=/dev/zero of=/dev/null bs=200M count=20",
            "compile_memory = 50",
            "more than 50 MiB of memory",
        ),
        ("seq 2000000", "", "printed more than 4 MiB"),
    ] {
        let row = format!(
            "[languages.x]\nextensions = ['x']\ncompile = '{compile}'\nrun = 'true'\n{setting}"
        );
        dir.write("cases/problem.toml", row)
            .judge("-s a.x")
            .assert_verdict("CE")
            .assert_contains(message);
    }
}

#[test]
fn the_sanitizers_name_the_line_and_pass_a_right_program() {
    require_tools!("g++");
    let program = |line: &str| {
        format!(
            "#include <cstdio>\nint grid[4][4];\nint main() {{ int a, b; scanf(\"%d %d\", &a, &b); int *p = new int[2]();\n{line}\nprintf(\"%d\", a + b); }}"
        )
    };
    judge_source("a b.cpp", program(""), "--sanitize --memory-limit 8").assert_verdict("AC");
    judge_source("a b.cpp", program("b += grid[1][-a];"), "").assert_verdict("AC");
    judge_source("a b.cpp", program("b += grid[1][-a];"), "--sanitize")
        .assert_verdict("RE")
        .assert_contains("\"a b.cpp:4: index -1");
    judge_source("a b.cpp", program("delete[] p; b += p[a];"), "--sanitize")
        .assert_verdict("RE")
        .assert_contains("\"a b.cpp:4: heap-use-after-free");
}

#[test]
fn memory_and_stack_errors_of_runtimes_get_the_right_verdict() {
    require_tools!("javac", "python3", "node");
    let java = |body: &str| {
        format!(
            "class A {{ static int f(int n) {{ return n == 0 ? 3 : f(n - 1) | 1; }} public static void main(String[] a) {{ {body} }} }}"
        )
    };
    judge_source(
        "A.java",
        java("System.out.println(new long[40_000_000].length);"),
        "--memory-limit 64",
    )
    .assert_verdict("MLE");
    judge_source(
        "A.java",
        java("System.out.println(f(1_000_000));"),
        "--time-limit 10",
    )
    .assert_verdict("AC");
    judge_source(
        "A.java",
        java("System.out.println(f(1_000_000));"),
        "--stack-limit 1",
    )
    .assert_verdict("RE")
    .assert_contains("stack overflow");
    let nearly_all = java("System.out.println(new int[30_000_000].length / 10_000_000);");
    judge_source("A.java", nearly_all, "--memory-limit 128").assert_verdict("AC");
    let recursive = "const f = n => n ? f(n - 1) | 1 : 3; console.log(f(1e6));";
    judge_source("a.js", recursive, "--time-limit 10").assert_verdict("AC");
    judge_source("a.js", recursive, "--stack-limit 1")
        .assert_verdict("RE")
        .assert_contains("stack overflow");
    judge_source(
        "a.js",
        "const a = []; for (let i = 0; i < 400; i++) a.push(new Array(1e5).fill(1.5));",
        "--memory-limit 64 --time-limit 10",
    )
    .assert_verdict("MLE");
    judge_source("a.py", "def f(n): return f(n + 1)\nf(0)", "")
        .assert_verdict("RE")
        .assert_contains("sys.setrecursionlimit");
}

#[test]
fn threads_subprocesses_and_the_standard_devices_work() {
    require_tools!("python3");
    let source = "import subprocess, tempfile, threading
tempfile.TemporaryFile().write(b'x')
child = subprocess.Popen(['sleep', '30']); child.kill(); child.wait()
piped = subprocess.run('for i in $(seq 200); do echo 1 | cat | cat; done | wc -l', shell=True, capture_output=True)
assert piped.stdout.strip() == b'200' and not piped.stderr, piped
thread = threading.Thread(target=lambda: open('/dev/stdout', 'w').write(str(sum(map(int, open('/dev/stdin').read().split())))))
thread.start()";
    judge_source("a.py", source, "--time-limit 20").assert_verdict("AC");
}

#[test]
fn the_reference_may_be_a_source_file() {
    require_tools!("gcc");
    let dir = sum();
    dir.write("cases/problem.toml", "reference = 'sum.c'")
        .write("cases/sum.c", SUM_C)
        .judge("")
        .assert_verdict("AC");
    dir.write("cases/sum.c", "oops")
        .judge("")
        .assert_verdict("JE")
        .assert_contains("the reference does not compile");
}
