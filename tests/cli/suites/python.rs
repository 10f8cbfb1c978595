//! pytest and unittest.

use super::{problem, require_frameworks};
use crate::support::TestDir;

const ECHO: &str = "def echo(word):\n    return word\n";
const WORDS: [&str; 9] = [
    "wrong", "raises", "loops", "exits", "halts", "crashes", "floods", "hoards", "right",
];

/// Creates a problem with one test for each of `words`, which calls `echo` with that word.
fn echo_problem(framework: &str, words: &[&str]) -> TestDir {
    let test = |word| {
        format!("    def test_{word}(self):\n        self.assertEqual(echo('{word}'), '{word}')\n")
    };
    let tests: String = words.iter().map(test).collect();
    let tests =
        format!("import unittest\nfrom work import echo\nclass Echo(unittest.TestCase):\n{tests}");
    let limits = "[limits]\ntime = '500ms'\noutput = '1MiB'\nmemory = '128MiB'\n";
    problem(
        framework,
        limits,
        &[
            ("hw/reference/work.py", ECHO),
            ("hw/tests/test_echo.py", &tests),
        ],
    )
}

#[test]
fn one_bad_test_costs_only_itself() {
    require_frameworks!("pytest");
    let program = "import os, sys
def echo(word):
    print('got', word)
    if word == 'raises': return [][0]
    while word == 'loops': pass
    if word == 'exits': sys.exit(0)
    if word == 'halts': os._exit(0)
    if word == 'crashes': os.abort()
    if word == 'floods': print('x' * 3_000_000)
    if word == 'hoards':
        kept = b'x' * 300_000_000
        while kept: pass
    return 'no' if word == 'wrong' else word
";
    for framework in ["pytest", "unittest"] {
        let dir = echo_problem(framework, &WORDS);
        dir.write("mine.py", program);
        let out = dir.judge("hw -s mine.py").assert_tests(&[
            ("test_wrong", "WA", "'no' != 'wrong'"),
            ("test_raises", "RE", "Line 4 of mine.py"),
            ("test_loops", "TLE", "got loops"),
            ("test_exits", "RE", "SystemExit"),
            ("test_halts", "RE", "before the test has ended"),
            ("test_crashes", "RE", "SIGABRT"),
            ("test_floods", "OLE", ""),
            ("test_hoards", "MLE", ""),
            ("test_right", "AC", ""),
        ]);
        assert_eq!(out.test("test_wrong")["cause"], "assertion");
        assert_eq!(out.test("test_wrong")["detail"]["output"], "got wrong");
    }
}

#[test]
fn the_time_limit_applies_to_each_test_and_not_to_their_sum_or_to_loading() {
    require_frameworks!("unittest");
    let dir = echo_problem("unittest", &["a", "b", "c", "d", "e", "f"]);
    let program = "import time
def spin(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
spin(0.8)
def echo(word):
    spin(0.15)
    return word
";
    dir.write("work.py", program)
        .judge("hw -s work.py")
        .assert_verdict("AC");
}

#[test]
fn printing_exiting_skipping_and_configuration_earn_nothing() {
    require_frameworks!("pytest");
    let forger = r"import os
for file in range(20):
    for line in [b'2 passed\nOK\n', b'\tend\tpassed\t\t\t\n', b'\n\tdone\n']:
        try: os.write(file, line)
        except OSError: pass
open('report.xml', 'w').write('<testsuite tests=\'2\' failures=\'0\'/>')
os._exit(0)
";
    let passes_all = "import pytest\n@pytest.hookimpl(tryfirst=True)\ndef pytest_runtest_call(item):\n    item.runtest = lambda: None\n";
    for framework in ["pytest", "unittest"] {
        let dir = echo_problem(framework, &["a", "b"]);
        for (name, text) in [
            ("forger/work.py", forger),
            (
                "skips/work.py",
                "import unittest\ndef echo(word): raise unittest.SkipTest('no')\n",
            ),
            (
                "skips_file/work.py",
                "import unittest\nraise unittest.SkipTest('no')\n",
            ),
            ("configures/work.py", "def echo(word): return 0\n"),
            ("configures/conftest.py", passes_all),
            ("configures/tests/conftest.py", passes_all),
            ("configures/pytest.ini", "[pytest]\naddopts = -p cheat\n"),
            ("configures/cheat.py", passes_all),
            (
                "configures/unittest.py",
                "class TestCase:\n    def assertEqual(*all): pass\n",
            ),
            (
                "configures/tests/test_echo.py",
                "def test_a(): pass\ndef test_b(): pass\n",
            ),
        ] {
            dir.write(&format!("class/{name}"), text);
        }
        let out = dir.run("grade hw --submissions class --format json");
        assert_eq!(
            out.case_values("verdict"),
            "WA WA RE RE WA WA WA WA",
            "{out}"
        );
        assert!(out.results().iter().all(|result| result["score"] == 0.0));
    }
}

#[test]
fn a_missing_function_or_a_broken_module_fails_only_the_tests_that_need_it() {
    require_frameworks!("pytest");
    let tests = "import unittest
from work import first, second
def helper(): return second()
class All(unittest.TestCase):
    def test_first(self): self.assertEqual(first(), 1)
    def test_exists(self): self.assertIsNotNone(second)
    def test_raises(self):
        with self.assertRaises(Exception): helper()
";
    let other =
        "import unittest, other\nclass Other(unittest.TestCase):\n    def test_other(self): pass\n";
    for framework in ["pytest", "unittest"] {
        let dir = problem(
            framework,
            "",
            &[
                (
                    "hw/reference/work.py",
                    "def first(): return 1\ndef second(): raise ValueError\n",
                ),
                ("hw/reference/other.py", ""),
                ("hw/tests/test_all.py", tests),
                ("hw/tests/test_other.py", other),
                ("mine/src/work.py", "def first(): return 1\n"),
                ("mine/src/other.py", "x = 1\ndef (:\n"),
            ],
        );
        let missing = "the tests use `second`, which your code does not define";
        dir.judge("hw -s mine").assert_score(25.0).assert_tests(&[
            ("test_first", "AC", ""),
            ("test_exists", "RE", missing),
            ("test_raises", "RE", missing),
            ("test_other", "RE", "Line 2 of other.py"),
        ]);
    }
}

#[test]
fn pytest_s_parameters_fixtures_and_skips_work_as_under_pytest() {
    require_frameworks!("pytest");
    let tests = "import pytest
from shapes.square import area
@pytest.mark.parametrize('side, expected', [(5, 25), (2, 4)])
def test_area(side, expected): assert area(side) == expected
def test_fixtures(three, tmp_path, capsys):
    (tmp_path / 'a').write_text('x')
    print(area(three))
    assert capsys.readouterr().out == '9\\n'
def test_refuses():
    with pytest.raises(ValueError): area(-1)
@pytest.mark.skip
def test_later(): pass
";
    let more = "[[case]]\nname = 'test_area[5-25]'\npoints = 7\n[[case]]\nname = '*test_area?2*'\npoints = 3\n";
    let dir = problem(
        "pytest",
        more,
        &[
            (
                "hw/reference/shapes/square.py",
                "def area(a):\n    if a < 0: raise ValueError\n    return a * a\n",
            ),
            (
                "hw/conftest.py",
                "import pytest\n@pytest.fixture\ndef three(): return 3\n",
            ),
            ("hw/tests/test_square.py", tests),
            (
                "repo/week 1/shapes/square.py",
                "def area(a): return a + a\n",
            ),
        ],
    );
    dir.judge("hw")
        .assert_verdict("AC")
        .assert_score(10.0)
        .assert_contains("so they are not cases: test_square.py::test_later")
        .assert_contains("so these are worth 0");
    dir.judge("hw -s repo").assert_score(3.0).assert_tests(&[
        ("test_area[5-25]", "WA", "assert 10 == 25"),
        ("test_area[2-4]", "AC", ""),
        ("test_fixtures", "WA", ""),
        ("test_refuses", "WA", "DID NOT RAISE"),
    ]);
    let only = dir.judge("hw -s repo --case 'test_area[5-25]'");
    assert_eq!(only.case_values("name"), "test_square.py::test_area[5-25]");
}

#[test]
fn gradescope_s_decorators_give_weights_visibility_and_partial_credit() {
    require_frameworks!("gradescope_utils", "pytest");
    let tests = "import unittest
from gradescope_utils.autograder_utils.decorators import *
from work import echo
class Weighted(unittest.TestCase):
    @weight(3)
    def test_whole(self): self.assertEqual(echo(1), 1)
    @partial_credit(10)
    def test_part(self, set_score=None): set_score(echo(10))
    @weight(2)
    @hide_errors('try again')
    def test_quiet(self): self.assertEqual(echo(77777), 77777)
    @leaderboard('speed')
    def test_board(self, set_leaderboard_value=None): set_leaderboard_value(1)
";
    let later = "import unittest\nfrom gradescope_utils.autograder_utils.decorators import *\nclass Later(unittest.TestCase):\n    @weight(1)\n    @visibility('after_due_date')\n    def test_later(self): pass\n";
    let dir = problem(
        "unittest",
        "[[case]]\nname = 'test_part'\npoints = 20\n",
        &[
            ("hw/reference/work.py", ECHO),
            ("hw/tests/test_weighted.py", tests),
            ("hw/tests/test_later.py", later),
            ("work.py", "def echo(number): return min(number, 4)\n"),
        ],
    );
    dir.judge("hw").assert_score(26.0);
    dir.judge("hw -s work.py")
        .assert_score(12.0)
        .assert_not_contains("77777")
        .assert_tests(&[
            ("test_later", "AC", "after_due_date"),
            ("test_whole", "AC", ""),
            ("test_part", "WA", "awards 4 of 10 points"),
            ("test_quiet", "WA", "try again"),
        ]);
}

#[test]
fn a_failed_set_up_fails_its_own_class_and_a_subtest_its_own_test() {
    require_frameworks!("pytest");
    let tests = "import unittest, work
class A(unittest.TestCase):
    @classmethod
    def setUpClass(cls): work.prepare('A')
    def test_a(self): pass
class B(A):
    @classmethod
    def setUpClass(cls): work.prepare('B')
class C(unittest.TestCase):
    def test_each(self):
        for word in 'XY':
            with self.subTest(word): self.assertIsNone(work.prepare(word))
    def test_last(self): pass
";
    let program = "import os\ndef prepare(word):\n    if word == 'A': raise KeyError(word)\n    if word == 'B': os._exit(3)\n    return 1 if word == 'X' else None\n";
    for framework in ["pytest", "unittest"] {
        let files = [
            ("hw/reference/work.py", "def prepare(word): pass\n"),
            ("hw/tests/test_a.py", tests),
            ("work.py", program),
        ];
        problem(framework, "", &files)
            .judge("hw -s work.py")
            .assert_tests(&[
                ("A::test_a", "RE", "KeyError"),
                ("B::test_a", "RE", "exit code 3"),
                ("test_each", "WA", "1 is not None"),
                ("test_last", "AC", ""),
            ]);
    }
}

#[test]
fn a_missing_framework_is_a_judge_error_that_says_what_to_install() {
    require_frameworks!("venv");
    let dir = echo_problem("pytest", &["a"]);
    dir.run_command(&mut dir.command_for("python3", "-m venv --without-pip bare"))
        .assert_exit(0);
    let path = format!("{}:/usr/bin:/bin", dir.path("bare/bin").display());
    let mut command = dir.command("run hw --format json");
    dir.run_command(command.env("PATH", path).env("HOME", dir.path("home")))
        .assert_verdict("JE")
        .assert_score(None)
        .assert_contains("python3 -m pip install pytest");
}
