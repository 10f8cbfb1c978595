//! Tests that a problem's provided files work with any layout of a student's project.

use super::{assert_grades, sum_problem};
use crate::support::{SUM_C, require_tools};

const ADD_PY: &str = "def add(a, b):\n    return a + b\n";
const PYTHON_DRIVER: [(&str, &str); 2] = [
    (
        "cases/problem.toml",
        "[submission]\nprovided = 'provided'\nentry = 'run.py'\nsave_as = 'calc.py'",
    ),
    // Like pytest, this driver loads standard modules, and does not name the module that it tests.
    (
        "cases/provided/run.py",
        "import pdb\nprint(eval('__import__(\"calc\").add(1, 2)'))",
    ),
];

#[test]
fn the_module_is_found_in_src_or_under_another_name() {
    require_tools!("python3");
    let dir = sum_problem(&PYTHON_DRIVER);
    dir.write("class/ann/src/calc.py", ADD_PY)
        .write("class/ann/setup.py", "import setuptools")
        .write("class/bob/lab3.py", ADD_PY)
        .write(
            "class/bob/main.py",
            "from lab3 import add\nprint(add(5, 5))",
        );
    assert_grades(&dir, "AC AC");
}

#[test]
fn only_an_imported_script_replaces_a_standard_module() {
    require_tools!("python3");
    let dir = sum_problem(&PYTHON_DRIVER);
    dir.write("class/ann/calc.py", ADD_PY)
        .write("class/ann/code.py", "raise SystemExit(1)")
        .write("class/bob/calc.py", "from statistics import add")
        .write("class/bob/statistics.py", ADD_PY);
    assert_grades(&dir, "AC AC");
}

#[test]
fn a_test_can_start_the_saved_script_by_its_name() {
    require_tools!("python3");
    let dir = sum_problem(&PYTHON_DRIVER);
    let driver = "import calc, subprocess, sys\nsubprocess.run([sys.executable, 'calc.py'])";
    dir.write("cases/provided/run.py", driver)
        .write("class/ann/lab.py", "def main():\n    print(3)\nmain()\n")
        .write(
            "class/bob/calc.py",
            "from helper import add\nif __name__ == '__main__':\n    print(add(1, 2))",
        )
        .write("class/bob/helper.py", ADD_PY);
    assert_grades(&dir, "AC AC");
}

#[test]
fn java_classes_in_two_packages_work_with_a_driver_in_none() {
    require_tools!("javac");
    let dir = sum_problem(&[
        (
            "cases/problem.toml",
            "[submission]\nprovided = 'provided'\nentry = 'Driver.java'",
        ),
        (
            "cases/provided/Driver.java",
            "public class Driver { public static void main(String[] a) { System.out.println(Sum.of(1, 2)); } }",
        ),
        (
            "own/app/model/Sum.java",
            "package app.model;\nimport app.util.*;\nimport java.util.List;\npublic class Sum { public static int of(int a, int b) { return Arith.id(a) + app.util.Arith.id(List.of(b).get(0)); } }",
        ),
        (
            "own/app/util/Arith.java",
            "package app.util;\npublic class Arith { public static int id(int a) { return a; } }",
        ),
        (
            "own/app/Main.java",
            "package app;\nimport app.model.Sum;\npublic class Main { public static void main(String[] a) { Sum.of(0, 0); } }",
        ),
    ]);
    dir.judge("--time-limit 10s -s own").assert_verdict("AC");
}

#[test]
fn a_provided_file_is_in_dir_wherever_the_sources_are() {
    require_tools!("python3");
    let dir = sum_problem(&[
        (
            "cases/problem.toml",
            "[submission]\nprovided = 'provided'\n[languages.python]\nrun = 'python3 {source} {dir}/lib/u.txt'",
        ),
        ("cases/provided/lib/u.txt", "3"),
        ("class/bob/pyproject.toml", ""),
    ]);
    let source = "import sys\nprint(open(sys.argv[1]).read())";
    dir.write("class/ann/a.py", source)
        .write("class/bob/src/app/a.py", source);
    assert_grades(&dir, "AC AC");
}

#[test]
fn a_provided_header_can_be_included_with_angle_brackets() {
    require_tools!("gcc");
    let dir = sum_problem(&[
        ("cases/problem.toml", "[submission]\nprovided = 'provided'"),
        ("cases/provided/course.h", ""),
        ("a.c", &format!("#include <course.h>\n{SUM_C}")),
    ]);
    dir.judge("-s a.c").assert_verdict("AC");
}
