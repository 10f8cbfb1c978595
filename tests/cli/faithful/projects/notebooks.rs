//! Tests that a Jupyter notebook is judged as the Python source that its code cells make.

use super::{assert_grades, assert_row_settles, grade, list, sum_problem, verdicts};
use crate::support::{SUM_PY, TestDir, require_tools};
use serde_json::{Value, json};

fn cell(code: &str, metadata: Value) -> Value {
    let lines = Vec::from_iter(code.split_inclusive('\n'));
    let output = json!({"output_type": "stream", "name": "stdout", "text": ["sorted 3\n"]});
    json!({"cell_type": "code", "metadata": metadata, "source": lines, "outputs": [output]})
}

/// Returns a notebook with a Markdown cell and then these cells.
fn notebook_of(cells: impl IntoIterator<Item = Value>) -> String {
    let title = json!({"cell_type": "markdown", "metadata": {}, "source": "# It's sorted"});
    let cells = Vec::from_iter([title].into_iter().chain(cells));
    json!({"cells": cells, "metadata": {"kernelspec": {"language": "python"}}, "nbformat": 4})
        .to_string()
}

fn notebook(codes: &[&str]) -> String {
    notebook_of(codes.iter().map(|code| cell(code, json!({}))))
}

#[test]
fn a_notebook_runs_despite_magics_checkpoints_and_empty_notebooks() {
    require_tools!("python3");
    let right = notebook(&[
        "%matplotlib inline\n!pip install numpy",
        "%%bash\necho no",
        "%%time\na, b = map(int, input().split())",
        "print(a + b + int(open('zero.txt').read()))",
    ]);
    let old = notebook(&["print(0)"]);
    let dir = sum_problem(&[
        ("class/ann/My Work.ipynb", &right),
        ("class/ann/zero.txt", "0"),
        (
            "class/ann/.ipynb_checkpoints/My Work-checkpoint.ipynb",
            &old,
        ),
        ("class/ann/My Work-checkpoint.ipynb", &old),
        ("class/ann/Untitled.ipynb", &notebook(&[""])),
        (
            "class/bob.ipynb",
            &format!("\u{feff}{}", notebook(&[SUM_PY])),
        ),
    ]);
    assert_grades(&dir, "AC AC");
    dir.judge("-s class/ann").assert_verdict("AC");
    dir.judge("-s class/bob.ipynb").assert_verdict("AC");
}

#[test]
fn errors_and_pages_name_the_cell_and_its_line() {
    require_tools!("python3");
    let with = |code| notebook(&["x = 1\ny = 2\n", "", code]);
    let dir = sum_problem(&[
        ("cases/problem.toml", "[submission]\nforbid = ['sorted']"),
        ("class/ann/hw.ipynb", &with("!ls\nprint(1 / 0)")),
        ("class/bob/hw.ipynb", &with("z = 3\nz = = 4")),
        ("class/cat/hw.ipynb", &with("z = 3\nsorted([])")),
    ]);
    let report = grade(&dir, "--submissions class --feedback pages");
    assert_eq!(verdicts(&report), "RE CE CE");
    let results = list(&report, "results");
    for (text, place) in [
        (
            &results[0]["cases"][0]["cause_text"],
            "Line 2 of cell 4 of hw.ipynb, `print(1 / 0)`,",
        ),
        (&results[1]["message"], "\"cell 4 of hw.ipynb\", line 2"),
        (&results[2]["message"], "cell 4 of hw.ipynb:2: "),
    ] {
        assert!(
            text.as_str().is_some_and(|text| text.contains(place)),
            "{report:#}"
        );
    }
    let page = dir.read("pages/ann.html");
    assert!(page.contains("cell 2 of hw.ipynb") && page.contains("crashed here"));
    assert!(dir.read("pages/bob.html").contains("compile error"));
}

#[test]
fn a_notebook_that_gives_no_python_source_is_je_with_the_reason() {
    require_tools!("python3");
    let right = notebook(&[SUM_PY]);
    let cases = [
        (
            &right[..60],
            "is not a valid Jupyter notebook (EOF while parsing",
        ),
        ("[1]", "is not a valid Jupyter notebook"),
        (&right.replace("python", "R"), "is a notebook in R,"),
        (&notebook(&[]), "is a notebook without code"),
    ];
    let dir = sum_problem(&[]);
    for (at, (text, _)) in cases.iter().enumerate() {
        dir.write(&format!("class/s{at}/hw.ipynb"), text);
    }
    let report = grade(&dir, "--submissions class");
    assert_eq!(verdicts(&report), "JE JE JE JE");
    for (at, (_, reason)) in cases.iter().enumerate() {
        let message = report["needs_you"][at]["message"].as_str().unwrap();
        assert!(
            message.contains(reason) && message.contains("hw.ipynb"),
            "{message}"
        );
        dir.run(&format!("run -s class/s{at}/hw.ipynb"))
            .assert_contains(reason);
    }

    dir.write("cases/problem.toml", "[submission]\nlanguages = ['c']")
        .write("class/s0/hw.ipynb", right.as_str());
    let result = &grade(&dir, "--submissions class")["results"][0];
    assert!(result["verdict"] == "JE" && result.to_string().contains("does not allow Python"));
}

#[test]
fn a_source_is_graded_before_a_notebook_which_is_offered_if_it_scores_more() {
    require_tools!("python3");
    let dir = sum_problem(&[
        ("class/ann/a.py", SUM_PY),
        (
            "class/ann/cases.ipynb",
            &notebook(&["import a", "print(0)"]),
        ),
        ("class/bob/a.py", SUM_PY),
        ("class/bob/main.ipynb", &"not JSON".repeat(600_000)),
        ("class/cat/helper.py", "def add(a, b): return a + b"),
        (
            "class/cat/work.ipynb",
            &notebook(&["import helper", "print(helper.add(1, 2))"]),
        ),
    ]);
    let report = grade(&dir, "--submissions class");
    assert_eq!(verdicts(&report), "AC AC WA");
    assert_row_settles(&dir, &report, "AC AC AC");
}

#[test]
fn a_driver_imports_a_notebook_despite_nbgrader_s_tests_and_unanswered_cells() {
    require_tools!("python3");
    let dir = TestDir::new();
    dir.copy_from_repo("examples/python-function", "cases");
    let function =
        "def largest(values, count):\n    import heapq\n    return heapq.nlargest(count, values)";
    let nbgrader = |is_solution| json!({"nbgrader": {"grade": true, "solution": is_solution}});
    let work = notebook_of([
        cell(function, nbgrader(true)),
        cell("assert sorted([]) == [1]", nbgrader(false)),
        cell(
            "# YOUR CODE HERE\nraise NotImplementedError()",
            nbgrader(true),
        ),
        cell("input()", json!({"tags": ["skip-execution"]})),
    ]);
    dir.write("class/ann/cases.ipynb", work)
        .write("class/ann/notes.ipynb", notebook(&["NAME = 'Ann'"]))
        .write(
            "class/bob/hw.ipynb",
            notebook(&["def largest(values, count):\n    return 1 / 0"]),
        );
    let report = grade(&dir, "--submissions class");
    assert_eq!(verdicts(&report), "AC RE", "{report:#}");
    let cause = report["results"][1]["cases"][0]["cause_text"].to_string();
    assert!(cause.contains("Line 2 of cell 2 of hw.ipynb"), "{cause}");
}

#[test]
fn cells_keep_their_strings_and_may_use_display_and_future_imports() {
    require_tools!("python3");
    let work = notebook(&[
        "# only a comment",
        "pip install numpy",
        "text = '''a\nb'''\nif text:\n\tdisplay(text)",
        "from __future__ import (\n    annotations)\ndef size(it: Unknown):\n    return len(it)",
        "print(size(text))",
    ]);
    let dir = sum_problem(&[
        ("cases/problem.toml", "[submission]\nforbid = ['except']"),
        ("class/ann/hw.ipynb", &work),
    ]);
    assert_grades(&dir, "AC");
}

/// Returns a problem whose two tests import `double` and `triple` from the module `bank`.
fn bank_problem() -> TestDir {
    let tests = "import unittest\nfrom bank import double, triple\nclass T(unittest.TestCase):\n \
        def test_double(self): self.assertEqual(double(2), 4)\n \
        def test_triple(self): self.assertEqual(triple(2), 6)\n";
    let settings = "reference = 'ref.py'\n[suite]\nframework = 'unittest'\ntests = 'test_bank.py'";
    let dir = TestDir::new();
    dir.write("cases/problem.toml", settings)
        .write("cases/test_bank.py", tests)
        .write("cases/ref.py", [DOUBLE, TRIPLE].join("\n"));
    dir
}

const DOUBLE: &str = "def double(x): return 2 * x";
const TRIPLE: &str = "def triple(x): return 3 * x";

#[test]
fn a_suite_imports_a_notebook_of_any_name_and_prefers_its_own_module_to_a_helper() {
    require_tools!("python3");
    let dir = bank_problem();
    dir.write("class/ann/My Work (1).ipynb", notebook(&[DOUBLE, TRIPLE]))
        .write("class/bob/helper.py", TRIPLE)
        .write(
            "class/bob/bank.ipynb",
            notebook(&["from helper import triple", DOUBLE]),
        )
        .write("class/cat/bank.py", [DOUBLE, TRIPLE].join("\n"))
        .write("class/cat/bank.ipynb", notebook(&["x = 1"]));
    assert_grades(&dir, "AC AC AC");
}

#[test]
fn an_exception_ends_only_its_cell_of_an_imported_notebook_unless_a_package_is_missing() {
    require_tools!("python3");
    let dir = bank_problem();
    let unanswered = "def triple(x):\n    raise NotImplementedError()";
    dir.write(
        "class/ann/bank.ipynb",
        notebook(&[unanswered, "triple(1)", DOUBLE]),
    )
    .write(
        "class/bob/bank.ipynb",
        notebook(&["import not_installed", DOUBLE, TRIPLE]),
    );
    let report = grade(&dir, "--submissions class");
    let [ann, bob] = list(&report, "results") else {
        panic!("{report:#}")
    };
    assert!(ann["score"] == 50.0 && bob["score"] == 0.0, "{report:#}");
    assert!(ann.to_string().contains("Line 2 of cell 2 of bank.ipynb"));
    assert!(bob.to_string().contains("No module named 'not_installed'"));
}

#[test]
fn a_function_in_a_notebook_can_be_called() {
    require_tools!("python3");
    let dir = TestDir::with_case("2\n", "4\n");
    dir.write("hw.ipynb", notebook(&["double(1)", DOUBLE]))
        .judge("-s hw.ipynb --call double")
        .assert_verdict("AC");
}

#[test]
fn notebooks_with_the_same_code_are_copies() {
    require_tools!("python3");
    let dir = sum_problem(&[
        ("class/ann/a.ipynb", &notebook(&["x = 3\nprint(x)"])),
        (
            "class/bob/b.ipynb",
            &notebook(&["x = 3 # mine", "print(x)"]),
        ),
        ("class/cat/c.ipynb", &notebook(&["print(3)"])),
    ]);
    let report = grade(&dir, "--submissions class");
    assert_eq!(
        report["copies"][0]["students"],
        json!(["ann", "bob"]),
        "{report:#}"
    );
}
