//! `export`, which writes a handout for students or an autograder for Gradescope.

#[cfg(target_os = "linux")]
mod gradescope;
mod published;
mod students;
mod visibility;

use crate::support::TestDir;

const MARKER: &str = "SECRET";

/// Creates a problem that adds two numbers. Everything that students must not get contains
/// `MARKER`.
fn homework() -> TestDir {
    let manifest = r#"
        # SECRET in a comment
        reference = "reference.py"
        generator = "generate.py"
        [limits]
        time = "500ms"
        [limits.java]
        time = "3s"
        [compare]
        checker = "check.py"
        [io]
        files = "common"
        [submission]
        provided = "provided"
        languages = ["python"]
        forbid = ['\beval\(']
        [[case]]
        name = "open/inline"
        args = ["table.txt"]
        stdin = "2 2"
        stdout = "4"
        [[case]]
        name = "hidden/SECRET-inline"
        args = ["SECRET-argument", "late.txt"]
        stdin = "5 5 SECRET"
        stdout = "10 SECRET"
        files = "SECRET-files"
        [[group]]
        name = "open"
        points = 40
        [[group]]
        name = "hidden"
        points = 60
        hidden = true
    "#;
    TestDir::with_files(&[
        ("hw/problem.toml", manifest),
        ("hw/reference.py", &format!("# SECRET\n{RIGHT}")),
        ("hw/generate.py", "print('1 1 SECRET')"),
        (
            "hw/check.py",
            "import sys, first\nsys.exit(first.word(sys.argv[2]) != first.word(sys.argv[3]))",
        ),
        (
            "hw/first.py",
            "def word(path): return open(path).read().split()[:1]",
        ),
        ("hw/notes.py", "SECRET = 1"),
        (
            "hw/provided/reading.py",
            "def pair(): return map(int, input().split()[:2])",
        ),
        ("hw/common/table.txt", "for all"),
        ("hw/common/late.txt", "SECRET"),
        ("hw/SECRET-files/data.txt", "SECRET"),
        ("hw/open/1.in", "1 2"),
        ("hw/open/1.out", "3"),
        ("hw/hidden/1.in", "30 12 SECRET"),
        ("hw/hidden/1.out", "42 SECRET"),
        (
            "hw/submissions/accepted/a.py",
            &format!("# SECRET\n{RIGHT}"),
        ),
    ])
}

const RIGHT: &str = "import reading\nopen('table.txt')\nprint(sum(reading.pair()))\n";
