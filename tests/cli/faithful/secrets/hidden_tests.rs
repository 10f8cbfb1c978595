//! A file that the open cases need also holds a hidden case's test.

use crate::support::TestDir;

const OPEN_TEST: &str = "def test_small(): pass\n";
const HIDDEN_TEST: &str = "def test_large(): pass\n";

fn problem(shared: &str, open: &str, hidden: &str) -> TestDir {
    let manifest = format!(
        "{shared} = 'tests'\n[[case]]\nname = 'a'\n{open}\nstdout = 'ok'\n\
         [[case]]\nname = 'b'\n{hidden}\nstdout = 'ok'\nhidden = true"
    );
    TestDir::with_files(&[("hw/problem.toml", &manifest)])
}

#[test]
fn a_file_with_an_open_and_a_hidden_test_is_refused() {
    for (shared, open, hidden) in [
        (
            "io.files",
            "args = ['test_a.py::test_small']",
            "args = ['test_a.py::test_large']",
        ),
        (
            "io.files",
            "shell = '{program} -k small'",
            "shell = '{program} -k large'",
        ),
        (
            "submission.provided",
            "args = ['test_small']",
            "args = ['test_large']",
        ),
    ] {
        let dir = problem(shared, open, hidden);
        dir.write("hw/tests/test_a.py", [OPEN_TEST, HIDDEN_TEST].concat());
        dir.run("export hw --for students --to out")
            .assert_exit(2)
            .assert_contains(
                "hw/tests/test_a.py, which also holds the test of the hidden case `b`",
            );
        assert!(!dir.exists("out"));
    }
}

#[test]
fn a_hidden_test_in_its_own_file_is_left_out_and_shared_data_goes_in() {
    let dir = problem(
        "io.files",
        "args = ['test_a.py::test_small', 'data.txt']",
        "args = ['test_b.py::test_large', 'data.txt']",
    );
    dir.write("hw/tests/test_a.py", OPEN_TEST)
        .write("hw/tests/test_b.py", HIDDEN_TEST)
        .write("hw/tests/data.txt", "test_large");
    dir.run("export hw --for students --to out").assert_exit(0);
    let exported = ["test_a.py", "data.txt", "test_b.py"];
    let exported = exported.map(|name| dir.exists(&format!("out/files/1/{name}")));
    assert_eq!(exported, [true, true, false]);
}
