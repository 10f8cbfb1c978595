//! Drivers and other provided files that are compiled together with each submission.

use crate::support::{TestDir, require_tools};

const DRIVER_C: &str = "#include <stdio.h>\n#include \"add.h\"\n// MARKER\nvoid show(int n) { printf(\"%d\\n\", n); }\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); show(add(a, b)); }\n";
const ADD_C: &str = "int add(int a, int b) { return a + b; }\n";
const DRIVER_JAVA: &str = "public class Main { public static void main(String[] a) { System.out.println(new Adder().add(1, 2)); } }";
const ADDER: &str = "class Adder extends Base { int add(int a, int b) { return a + b; } }\n";

fn problem() -> TestDir {
    let manifest = "[submission]\nprovided = 'provided'\n\
        entry = { c = 'main.c', cpp = 'main.cpp', java = 'Main.java', python = 'driver.py', javascript = 'driver.js' }\n\
        save_as = { c = 'add.c', java = 'Adder.java', python = 'solution.py', javascript = 'solution.js' }\n";
    let dir = TestDir::with_case("1 2\n", "3\n");
    dir.write("cases/problem.toml", manifest);
    for (name, text) in [
        ("add.h", "int add(int a, int b);\n"),
        ("c/main.c", DRIVER_C),
        ("cpp/main.cpp", DRIVER_C),
        ("java/Main.java", DRIVER_JAVA),
        ("java/Base.java", "abstract class Base {}"),
        (
            "python/driver.py",
            "from solution import add\nprint(add(*map(int, input().split())))\n",
        ),
        (
            "javascript/driver.js",
            "const { add } = require('./solution');\nconsole.log(add(1, 2));\n",
        ),
    ] {
        dir.write(&format!("cases/provided/{name}"), text);
    }
    dir
}

#[test]
fn a_function_is_judged_by_the_driver_and_never_by_its_own_main() {
    require_tools!("gcc", "g++", "javac", "python3", "node");
    let dir = problem();
    let with_main = format!("#include <stdio.h>\n{ADD_C}int main() {{ puts(\"3\"); }}");
    let java = format!(
        "package hw;\nabstract class Base {{}}\n{ADDER}public class Main {{ public static void main(String[] a) {{ System.out.println(3); }} }}"
    );
    for (name, source) in [
        ("main.c", &*with_main),
        ("과제 1.cpp", &with_main),
        ("Main.java", &java),
        (
            "hw.py",
            "def add(a, b): return a + b\ndef main(): print(3); exit()\nmain()\n",
        ),
        (
            "driver.py",
            "def add(a, b): return a + b\nif __name__ == '__main__': print(3)\n",
        ),
        (
            "hw.js",
            "exports.add = (a, b) => a + b;\nfunction main() { console.log(3); process.exit(); }\nmain();\n",
        ),
    ] {
        dir.write(name, source)
            .judge(&format!("-s '{name}'"))
            .assert_verdict("AC");
        dir.write(name, source.replace("a + b", "a - b"));
        dir.judge(&format!("-s '{name}'")).assert_verdict("WA");
    }
}

#[test]
fn copies_of_provided_files_and_a_students_own_tests_are_ignored() {
    require_tools!("gcc", "javac", "python3");
    let dir = problem();
    for (name, text) in [
        ("copy/work.c", ADD_C),
        ("copy/main.c", "not even C"),
        ("copy/add.h", "nor this"),
        ("tries/add.c", ADD_C),
        ("tries/try.c", "void show(int n) {}\nint main() { broken }"),
        (
            "tree/src/add.c",
            &format!("#include \"../include/add.h\"\n{ADD_C}"),
        ),
        ("tree/include/add.h", "stale"),
        ("tree/src/main.c", DRIVER_C),
        ("java/src/Adder.java", ADDER),
        (
            "java/src/Base.java",
            "abstract class Base { abstract void old(); }",
        ),
        ("java/src/Main.java", DRIVER_JAVA),
        ("script/hw1.py", "def add(a, b): return a + b\n"),
        ("script/driver.py", "print(4)"),
        ("script/play.py", "import hw1\nprint(hw1.add(5, 5))"),
    ] {
        dir.write(&format!("class/{name}"), text);
    }
    let out = dir.run("grade cases --submissions class --format json");
    assert_eq!(out.case_values("verdict"), "AC AC AC AC AC", "{out}");
}

#[test]
fn a_missing_function_is_reported_by_its_name() {
    require_tools!("gcc", "g++", "javac", "python3", "node");
    let dir = problem();
    let misnamed = "the tests use `add`, which your code does not define; it has `Add`";
    for (name, source, verdict, message) in [
        ("a.c", "int Add(int a, int b) { return 0; }", "CE", misnamed),
        (
            "b.c",
            "int main() { return 0; }",
            "CE",
            "which your code does not define",
        ),
        ("c.c", &format!("static {ADD_C}"), "CE", "it is `static`"),
        (
            "a.cpp",
            "long add(long a, long b) { return 0; }",
            "CE",
            "its parameters are not",
        ),
        ("main.cpp", ADD_C, "CE", "main.cpp replaces yours"),
        ("A.java", &ADDER.replace("add", "Add"), "CE", misnamed),
        (
            "B.java",
            &ADDER.replace("Adder", "Addr"),
            "CE",
            "it has `Addr`",
        ),
        ("a.py", "def Add(a, b): pass", "RE", misnamed),
        (
            "b.py",
            "def add(a): pass",
            "RE",
            "is called with other parameters",
        ),
        ("a.js", "function add(a, b) {}", "RE", "does not export it"),
    ] {
        dir.write(name, source)
            .judge(&format!("-s {name}"))
            .assert_verdict(verdict)
            .assert_contains(message);
    }
    dir.write("own.py", "def add(a, b): return total");
    dir.judge("-s own.py")
        .assert_verdict("RE")
        .assert_not_contains("does not define");
}

#[test]
fn the_source_of_a_compiled_driver_is_removed_before_the_program_runs() {
    require_tools!("gcc", "grep");
    let dir = problem();
    // The program searches its work directory and its build directory. Finding the student's own
    // comment shows that the search works.
    let searching_for = |word: &str| {
        format!(
            "#include <stdlib.h>\n#include <stdio.h>\n#include <unistd.h>\n// OWN\nint add(int a, int b) {{ char exe[500] = {{0}}, line[900]; readlink(\"/proc/self/exe\", exe, 499);\n\
             sprintf(line, \"grep -rqx '// {word}' . $(dirname %s)\", exe); return system(line) ? 3 : 0; }}"
        )
    };
    dir.write("a.c", searching_for("OWN"))
        .judge("-s a.c")
        .assert_verdict("WA");
    dir.write("a.c", searching_for("MARKER"))
        .judge("-s a.c")
        .assert_verdict("AC");
}

#[test]
fn a_driver_may_include_the_students_file_and_other_languages_are_rejected() {
    require_tools!("gcc");
    let dir = TestDir::with_case("", "3\n");
    dir.write("cases/problem.toml", "[submission]\nprovided = 'p'\nentry = 'test.c'\nsave_as = 'pair.c'")
        .write("cases/p/test.c", "#include <stdio.h>\n#include \"pair.c\"\nint main(void) { pair p = {1, 2}; printf(\"%d\", sum(p)); }")
        .write("hw.c", "typedef struct { int a, b; } pair;\nstatic int sum(pair p) { return p.a + p.b; }\nint main(void) {}")
        .write("hw.py", "print(3)")
        .write_script("hw", "echo 3");
    dir.judge("-s hw.c").assert_verdict("AC");
    dir.judge("-s hw.py")
        .assert_verdict("CE")
        .assert_contains("allows only c");
    dir.judge("-s hw")
        .assert_verdict("CE")
        .assert_contains("allows only c");
}

#[test]
fn editing_the_driver_invalidates_the_cached_result() {
    require_tools!("gcc");
    let dir = problem();
    dir.write("class/kim/add.c", ADD_C);
    let grade = || dir.run("grade cases --submissions class --format json");
    assert_eq!(grade().case_values("verdict"), "AC");
    dir.write(
        "cases/provided/c/main.c",
        DRIVER_C.replace("(a, b)", "(a, a)"),
    );
    assert_eq!(grade().case_values("verdict"), "WA");
}
