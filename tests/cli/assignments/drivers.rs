//! The teacher's files, joined to each submission.

use crate::support::{Desk, needs};

const DRIVER_C: &str = "#include <stdio.h>\n#include \"add.h\"\n// MARKER\nvoid show(int n) { printf(\"%d\\n\", n); }\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); show(add(a, b)); }\n";
const ADD_C: &str = "int add(int a, int b) { return a + b; }\n";
const DRIVER_JAVA: &str = "public class Main { public static void main(String[] a) { System.out.println(new Adder().add(1, 2)); } }";
const ADDER: &str = "class Adder extends Base { int add(int a, int b) { return a + b; } }\n";

fn problem() -> Desk {
    let manifest = "[submission]\nprovided = 'provided'\n\
        entry = { c = 'main.c', cpp = 'main.cpp', java = 'Main.java', python = 'driver.py', javascript = 'driver.js' }\n\
        save_as = { c = 'add.c', java = 'Adder.java', python = 'solution.py', javascript = 'solution.js' }\n";
    let desk = Desk::with_case("1 2\n", "3\n");
    desk.write("cases/problem.toml", manifest);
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
        desk.write(&format!("cases/provided/{name}"), text);
    }
    desk
}

#[test]
fn a_function_is_judged_by_the_driver_and_never_by_its_own_main() {
    needs!("gcc", "g++", "javac", "python3", "node");
    let desk = problem();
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
        desk.write(name, source)
            .judge(&format!("-s '{name}'"))
            .is("AC");
        desk.write(name, source.replace("a + b", "a - b"));
        desk.judge(&format!("-s '{name}'")).is("WA");
    }
}

#[test]
fn the_starter_s_copies_and_a_student_s_own_tests_do_no_harm() {
    needs!("gcc", "javac", "python3");
    let desk = problem();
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
        desk.write(&format!("class/{name}"), text);
    }
    let ran = desk.run("grade cases --submissions class --format json");
    assert_eq!(ran.each("verdict"), "AC AC AC AC AC", "{ran}");
}

#[test]
fn what_is_missing_is_said_in_the_student_s_terms() {
    needs!("gcc", "g++", "javac", "python3", "node");
    let desk = problem();
    let misnamed = "the tests use `add`, which your code does not define; it has `Add`";
    for (name, source, verdict, words) in [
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
        desk.write(name, source)
            .judge(&format!("-s {name}"))
            .is(verdict)
            .says(words);
    }
    desk.write("own.py", "def add(a, b): return total");
    desk.judge("-s own.py")
        .is("RE")
        .never_says("does not define");
}

#[test]
fn a_compiled_driver_s_source_is_gone_when_the_program_runs() {
    needs!("gcc", "grep");
    let desk = problem();
    // The search covers the work folder and the build's, and finds the student's own word.
    let seeks = |word: &str| {
        format!(
            "#include <stdlib.h>\n#include <stdio.h>\n#include <unistd.h>\n// OWN\nint add(int a, int b) {{ char exe[500] = {{0}}, line[900]; readlink(\"/proc/self/exe\", exe, 499);\n\
             sprintf(line, \"grep -rqx '// {word}' . $(dirname %s)\", exe); return system(line) ? 3 : 0; }}"
        )
    };
    desk.write("a.c", seeks("OWN")).judge("-s a.c").is("WA");
    desk.write("a.c", seeks("MARKER")).judge("-s a.c").is("AC");
}

#[test]
fn a_driver_may_include_the_student_s_file_and_other_languages_are_refused() {
    needs!("gcc");
    let desk = Desk::with_case("", "3\n");
    desk.write("cases/problem.toml", "[submission]\nprovided = 'p'\nentry = 'test.c'\nsave_as = 'pair.c'")
        .write("cases/p/test.c", "#include <stdio.h>\n#include \"pair.c\"\nint main(void) { pair p = {1, 2}; printf(\"%d\", sum(p)); }")
        .write("hw.c", "typedef struct { int a, b; } pair;\nstatic int sum(pair p) { return p.a + p.b; }\nint main(void) {}")
        .write("hw.py", "print(3)")
        .script("hw", "echo 3");
    desk.judge("-s hw.c").is("AC");
    desk.judge("-s hw.py").is("CE").says("allows only c");
    desk.judge("-s hw").is("CE").says("allows only c");
}

#[test]
fn an_edited_driver_is_judged_afresh() {
    needs!("gcc");
    let desk = problem();
    desk.write("class/kim/add.c", ADD_C);
    let grade = || desk.run("grade cases --submissions class --format json");
    assert_eq!(grade().each("verdict"), "AC");
    desk.write(
        "cases/provided/c/main.c",
        DRIVER_C.replace("(a, b)", "(a, a)"),
    );
    assert_eq!(grade().each("verdict"), "WA");
}
