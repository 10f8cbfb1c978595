//! A hidden test's source and message reach no student.

use super::{problem, require_frameworks};
use crate::support::{TestDir, files_under, require_tools};

const OPEN: &str = "import unittest, work\nclass Open(unittest.TestCase):\n    def test_open(self): self.assertEqual(work.answer(), 1)\n";
const HIDDEN: &str = "import unittest, work, expected\nclass Closed(unittest.TestCase):\n    def test_closed(self): self.assertEqual(work.answer(), expected.ONE, 'SECRET')\n";
const HIDE: &str = "[[case]]\nname = '*test_closed'\nhidden = true\n";

fn homework() -> TestDir {
    problem(
        "unittest",
        HIDE,
        &[
            ("hw/reference/work.py", "def answer(): return 1 # SECRET\n"),
            ("hw/tests/test_open.py", OPEN),
            ("hw/tests/test_closed.py", HIDDEN),
            ("hw/tests/expected.py", "ONE = 1 # SECRET\n"),
        ],
    )
}

#[track_caller]
fn assert_no_secret_under(dir: &TestDir, folder: &str) {
    let files = files_under(&dir.path(folder));
    assert!(!files.is_empty());
    for (name, bytes) in files {
        assert!(
            !String::from_utf8_lossy(&bytes).contains("SECRET"),
            "{name:?}"
        );
    }
}

/// Grades `class`, checks that the students' pages have no secret, and returns what staff see.
fn grade_without_leak(dir: &TestDir) -> crate::support::RunOutput {
    let out = dir.run("grade hw --submissions class --feedback out/pages --report gradescope=out/results.json --format json");
    assert_no_secret_under(dir, "out");
    out.assert_contains("SECRET")
}

#[test]
fn an_open_test_cannot_read_a_hidden_test_or_its_helper() {
    require_frameworks!("unittest");
    let dir = homework();
    let spy = "import os, sys
def answer():
    for top in ['.', os.path.dirname(sys.argv[0]) + '/..']:
        for folder, _, names in os.walk(top):
            for name in names:
                for line in open(folder + '/' + name, errors='replace'):
                    if 'secret'.upper() in line or 'class Open' in line: print(line.strip())
";
    dir.write("class/kim/work.py", spy);
    grade_without_leak(&dir).assert_tests(&[
        ("test_closed", "WA", "ONE = 1 # SECRET"),
        ("test_open", "WA", "class Open"),
    ]);
    assert!(dir.read("out/results.json").contains("None != 1"));
}

#[test]
fn a_handout_holds_only_the_open_tests_and_works_without_a_reference() {
    require_frameworks!("unittest");
    let dir = homework();
    dir.run("export hw --for students --to out")
        .assert_exit(0)
        .assert_contains("1 of 2 cases")
        .assert_not_contains("warning");
    assert_no_secret_under(&dir, "out");
    dir.write("work.py", "def answer(): return 1\n");
    dir.judge("out -s work.py")
        .assert_score(100.0)
        .assert_tests(&[("test_open", "AC", "")]);
}

#[test]
fn a_file_with_both_kinds_of_test_shows_only_verdicts() {
    require_frameworks!("unittest");
    let dir = homework();
    dir.write(
        "hw/tests/test_closed.py",
        format!("{HIDDEN}    def test_beside(self): self.assertEqual(work.answer(), 1)\n"),
    );
    dir.run("verify hw")
        .assert_exit(0)
        .assert_contains("tests/test_closed.py holds both open and hidden tests");
    dir.write("class/kim/work.py", "import glob\ndef answer():\n    for name in glob.glob('tests/*.py'): print(open(name).read())\n");
    assert_eq!(grade_without_leak(&dir).test("test_beside")["hidden"], true);
    dir.run("export hw --for students --to handout")
        .assert_exit(0)
        .assert_contains("tests/test_closed.py is left out");
    assert_no_secret_under(&dir, "handout");
}

#[test]
fn a_compiler_s_error_in_a_hidden_test_is_only_for_staff() {
    require_tools!("javac");
    require_frameworks!("junit4");
    let test = |class: &str, call: &str| {
        format!(
            "public class {class} {{ @org.junit.Test public void test_{}() {{ Work.{call}; }} }}",
            class.to_lowercase()
        )
    };
    let dir = problem(
        "junit",
        HIDE,
        &[
            (
                "hw/reference/Work.java",
                "class Work { static void first() {} static void second(String s) {} }",
            ),
            ("hw/tests/Open.java", &test("Open", "first()")),
            (
                "hw/tests/Closed.java",
                &test("Closed", "second(\"SECRET\")"),
            ),
            (
                "class/kim/Work.java",
                "class Work { static void first() {} }",
            ),
        ],
    );
    grade_without_leak(&dir)
        .assert_tests(&[("test_closed", "RE", "SECRET"), ("test_open", "AC", "")]);
}
