//! The keys of `[suite]` and `points`, and where the list of tests comes from.

use super::{problem, require_frameworks};
use crate::support::TestDir;

const TESTS: &str = "import unittest\nfrom work import one\nclass T(unittest.TestCase):\n    def test_easy(self): pass\n    def test_one(self): self.assertEqual(one(), 1)\n";
const FILES: [(&str, &str); 2] = [
    ("hw/reference/work.py", "def one(): return 1\n"),
    ("hw/tests/test_t.py", TESTS),
];

#[test]
fn a_mistake_in_the_manifest_names_its_line_and_what_to_do() {
    require_frameworks!("unittest");
    for (framework, more, words) in [
        (
            "nose",
            "",
            "expected one of `pytest`, `unittest`, `junit`, `googletest`, `catch2`",
        ),
        ("junit", "", "line 4: tests holds no java source"),
        (
            "unittest",
            "[[case]]\nname = 'test_two'\npoints = 1",
            "line 6: `test_two` matches no test; there are test_t.py::T::test_easy",
        ),
        (
            "unittest",
            "[[case]]\nname = 'a'\nstdin = '1'",
            "line 6: with [suite], a [[case]] takes only",
        ),
        (
            "unittest",
            "[[case]]\nname = '*'\npoints = -1",
            "line 7: points lie between",
        ),
        (
            "unittest",
            "[submission]\nprovided = 'tests'",
            "is part of the test suite",
        ),
        (
            "unittest",
            "[submission]\nbuild = 'make'",
            "line 6: minejudge builds a unittest suite itself",
        ),
        (
            "unittest",
            "[submission]\nlanguages = ['c']",
            "line 6: unittest tests only python",
        ),
        (
            "unittest",
            "[io]\ninput = 'a.txt'",
            "line 6: `input` has no meaning with [suite]",
        ),
    ] {
        problem(framework, more, &FILES)
            .run("run hw")
            .assert_exit(2)
            .assert_contains(words);
    }
    let dir = problem("unittest", "", &FILES);
    dir.run("bless hw")
        .assert_exit(2)
        .assert_contains("have no inputs or answers");
    dir.judge_command("true", "hw")
        .assert_verdict("JE")
        .assert_contains("needs source code");
}

#[test]
fn without_a_reference_the_tests_are_listed_on_the_starter_code() {
    require_frameworks!("unittest");
    let dir = TestDir::with_files(&[
        FILES[1],
        ("work.py", FILES[0].1),
        (
            "hw/problem.toml",
            "[suite]\nframework = 'unittest'\ntests = 'tests'\n",
        ),
    ]);
    dir.run("run hw -s work.py")
        .assert_exit(2)
        .assert_contains("add a right solution as `reference");
    dir.write("hw/starter/work.py", "raise NotImplementedError('to do')\n");
    dir.run("run hw -s work.py")
        .assert_exit(2)
        .assert_contains("add a right solution as `reference")
        .assert_contains("to do");
    dir.write(
        "hw/starter/work.py",
        "import unittest\ndef one(): raise unittest.SkipTest('to do')\n",
    );
    dir.judge("hw -s work.py")
        .assert_tests(&[("test_easy", "AC", ""), ("test_one", "AC", "")]);
    dir.run("verify hw")
        .assert_exit(0)
        .assert_contains("the starter code already passes test_t.py::T::test_easy")
        .assert_not_contains("test_one");
}

#[test]
fn an_edited_suite_is_listed_and_graded_again() {
    require_frameworks!("unittest");
    let dir = problem("unittest", "", &FILES);
    dir.write("class/kim/work.py", FILES[0].1);
    let grade = |flags: &str| {
        dir.run(&format!(
            "grade hw --submissions class --format json {flags}"
        ))
        .case_values("verdict")
    };
    assert_eq!([grade(""), grade(""), grade("--plain")], ["AC AC"; 3]);
    dir.write(
        "hw/tests/test_t.py",
        TESTS.replace("pass", "self.fail()") + "    def test_two(self): pass\n",
    );
    assert_eq!(grade(""), "WA AC AC");
}

#[test]
fn the_gradescope_export_installs_the_framework_and_the_requirements() {
    require_frameworks!("pytest");
    let dir = problem("pytest", "", &FILES);
    dir.write("hw/requirements.txt", "numpy\n");
    dir.run("export hw --for gradescope --to out")
        .assert_exit(0);
    let setup = dir.read("out/setup.sh");
    assert!(
        setup.contains("pip install pytest -r requirements/1.txt\n")
            && setup.contains("python3-pip"),
        "{setup}"
    );
    assert_eq!(dir.read("out/requirements/1.txt"), "numpy\n");
}

#[test]
fn any_case_can_have_points_of_its_own() {
    let dir = TestDir::new();
    for (name, answer) in [("a/1", "1"), ("a/2", "2"), ("b/1", "1"), ("c", "1")] {
        dir.write(&format!("hw/{name}.in"), "")
            .write(&format!("hw/{name}.out"), answer);
    }
    let judged = |manifest: &str| {
        dir.write("hw/problem.toml", manifest)
            .judge_command("echo 1", "hw")
    };
    let cases = "[[case]]\nname = 'a'\npoints = 5\n[[case]]\nname = 'a/2'\npoints = 0.5\n";
    let out = judged(cases)
        .assert_score(5.0)
        .assert_contains("so these are worth 0: b/1 and c");
    assert_eq!(out.first_result()["max_score"], 5.5);
    // A group without points shows the sum of its cases, and they count once.
    let groups = "[[group]]\nname = 'a'\n[[group]]\nname = 'both'\ncases = ['a']\n[[group]]\nname = 'b'\npoints = 20\n";
    let out = judged(&format!("{cases}{groups}")).assert_score(25.0);
    assert_eq!(out.first_result()["groups"][0]["score"], 5.0);
    judged(&format!("{cases}[[group]]\nname = 'a'\npoints = 9\n"))
        .assert_exit(2)
        .assert_contains("line 9: the group `a` has points, and so has its case `a/1`");
}

#[test]
fn the_source_that_defines_what_the_tests_import_may_have_any_name() {
    require_frameworks!("unittest");
    let dir = problem("unittest", "", &FILES);
    dir.write("mine/hw.py", "import util\ndef one(): return util.ONE\n")
        .write("mine/util.py", "ONE = 1\n");
    dir.judge("hw -s mine").assert_score(100.0);
}
