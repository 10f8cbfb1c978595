//! Cases with arguments, shell lines, files, exit codes and standard error.

use crate::supervisor::has_sandbox;
use crate::support::{TestDir, files_under, require_tools};

/// Executes its arguments as Python code, so that one program can pass or fail each assertion.
const EXEC_ARGS_PY: &str = "import os, sys\nfor code in sys.argv[1:]: exec(code)\n";

fn with_manifest(manifest: &str) -> TestDir {
    TestDir::with_files(&[("p/problem.toml", manifest), ("p/obeys.py", EXEC_ARGS_PY)])
}

#[test]
fn each_assertion_of_a_case_passes_and_fails_as_documented() {
    require_tools!("python3");
    let rows = [
        ("args = ['print(1)']\nstdout = '1'", "AC"),
        (
            "args = ['print(input())']\nstdin = 'a b'\nstdout = 'a b'",
            "AC",
        ),
        ("args = ['print(len(sys.stdin.read()))']\nstdout = 0", "AC"),
        ("args = ['exit(1)']\nstdout = ''", "RE"),
        ("args = ['exit(1)']\nexit = 0", "RE"),
        ("args = ['print(1); exit(2)']\nexit = 2", "AC"),
        ("args = ['print(1); exit(2)']\nexit = 2\nstdout = '2'", "WA"),
        ("args = ['exit(1)']\nexit = 2", "WA"),
        ("exit = 'nonzero'", "WA"),
        ("args = ['exit(9)']\nexit = 'nonzero'", "AC"),
        ("args = ['os.abort()']\nexit = 'nonzero'", "RE"),
        (
            "args = ['print(1); exit(7)']\nexit = 'any'\nstdout = '1'",
            "AC",
        ),
        ("args = ['os.abort()']\nexit = 'any'", "RE"),
        (
            "shell = '{program} \"os.abort()\"; exit $?'\nexit = 'nonzero'",
            "RE",
        ),
        (
            "args = ['exit(\"Usage: x\")']\nexit = 1\nstderr = 'Usage'",
            "AC",
        ),
        ("args = ['print(\"Usage\")']\nstderr = 'Usage'", "WA"),
        (
            "args = ['print(\"TOTAL: 3!\")']\nmatches = '(?i)total:\\s*3'",
            "AC",
        ),
        (
            "args = ['print(\"total: 31\")']\nmatches = '(?i)total:\\s*3'",
            "WA",
        ),
        (
            "shell = '{program} \"print(2)\" \"print(1)\" | sort'\nstdout = \"1\\n2\"",
            "AC",
        ),
        (
            "shell = 'cat common.txt in/input.txt'\nfiles = 'own'\nstdout = \"c\\no\"",
            "AC",
        ),
        ("shell = 'cat in/input.txt'\nexit = 1", "AC"),
        (
            "shell = 'echo 7 > o.txt'\nwrites = { 'o.txt' = 'seven.out' }",
            "AC",
        ),
        (
            "shell = 'echo 8 > o.txt'\nwrites = { 'o.txt' = 'seven.out' }",
            "WA",
        ),
        ("writes = { 'o.txt' = 'seven.out' }", "WA"),
        (
            "shell = 'ln -s TEST_DIR/p/seven.out o.txt'\nwrites = { 'o.txt' = 'seven.out' }",
            "WA",
        ),
        (
            "shell = 'cat TEST_DIR/p/seven.out'\nstdout = '7'",
            if has_sandbox() { "RE" } else { "AC" },
        ),
    ];
    let tables = (rows.iter().enumerate())
        .map(|(at, (keys, _))| format!("[[case]]\nname = 'c{at}'\n{keys}\n"));
    let dir = with_manifest("");
    let manifest = format!("[io]\nfiles = 'common'\n{}", tables.collect::<String>());
    dir.write(
        "p/problem.toml",
        manifest.replace("TEST_DIR", dir.path("").to_str().unwrap()),
    )
    .write("p/common/common.txt", "c\n")
    .write("p/own/in/input.txt", "o\n")
    .write("p/seven.out", "\u{feff}7\r\n");
    let out = dir
        .judge("p -s p/obeys.py")
        .assert_not_contains("no input goes with");
    assert_eq!(
        out.case_values("verdict"),
        rows.map(|(_, verdict)| verdict).join(" "),
        "{out}"
    );
    out.assert_contains("expected exit code 2, got 1")
        .assert_contains("printed that to standard output instead")
        .assert_contains("the file o.txt, line 1, column 1: expected `7`, got `8`")
        .assert_contains("the program left no file o.txt");
}

#[test]
fn a_case_pattern_applies_to_cases_on_disk_and_cmd_gets_the_arguments() {
    let dir = with_manifest(
        "[[case]]\nname = 'up/*'\nargs = ['a-z', 'A-Z']\n[[case]]\nname = 'down'\nargs = ['A-Z', 'a-z']",
    );
    for (name, input, answer) in [("up/1", "a", "A"), ("up/2", "b", "B"), ("down", "C", "c")] {
        dir.write(&format!("p/{name}.in"), input)
            .write(&format!("p/{name}.out"), answer);
    }
    assert_eq!(
        dir.judge_command("tr", "p")
            .assert_verdict("AC")
            .case_values("name"),
        "down up/1 up/2"
    );
    dir.judge_command("tr \"$1\" \"$2\" | cat", "p")
        .assert_verdict("AC");
}

#[test]
fn every_report_shows_the_command_line_but_hides_hidden_cases_from_students() {
    require_tools!("python3");
    let dir = with_manifest(
        "[[case]]\nname = 'open'\nargs = ['print(\"shown\")']\nstdout = 'x'\n\
         [[case]]\nname = 'a'\nargs = ['exit(\"SECRET\")']\nstdin = 'SECRET'\nstdout = 'SECRET'\nfiles = 'data'\n\
         [[case]]\nname = 'b'\nshell = 'cat SECRET.txt'\nmatches = 'no SECRET'\nfiles = 'data'\n\
         [[case]]\nname = 'c'\nstderr = 'SECRET'\nhidden = true\n\
         [[case]]\nname = 'd'\nwrites = { SECRET = 'kept.txt' }\nhidden = true\n\
         [[group]]\nname = 'rest'\ncases = ['a', 'b']\nhidden = true",
    );
    dir.write("p/data/SECRET.txt", "SECRET")
        .write("p/kept.txt", "SECRET")
        .write("class/kim/a.py", EXEC_ARGS_PY);
    for format in ["table", "json", "junit", "markdown", "html"] {
        let out = dir.run(&format!("run p -s p/obeys.py --format {format}"));
        out.assert_contains("cat SECRET.txt");
    }
    dir.run("run p -s p/obeys.py --format gradescope")
        .assert_contains("shown")
        .assert_not_contains("SECRET");
    dir.run("grade p --submissions class --feedback pages --report class.html");
    assert!(dir.read("class.html").contains("cat SECRET.txt"));
    let page = dir.read("pages/kim.html");
    assert!(page.contains("shown") && !page.contains("SECRET"), "{page}");
}

#[test]
fn bless_writes_only_answer_files_and_expected_files() {
    require_tools!("python3");
    let manifest = "reference = 'obeys.py'\n\
        [[case]]\nname = 'deep/prints'\nargs = ['print(1)']\n\
        [[case]]\nname = 'inline'\nargs = ['print(2)']\nstdout = '2'\n\
        [[case]]\nname = 'usage'\nargs = ['print(3); exit(1)']\nexit = 1\n\
        [[case]]\nname = 'writes'\nshell = 'echo 4 > o'\nwrites = { o = 'expected/o.txt' }\n";
    let dir = with_manifest(manifest);
    dir.run("run p")
        .assert_exit(2)
        .assert_contains("line 16: there is no file p/expected/o.txt");
    dir.run("bless p --check")
        .assert_exit(1)
        .assert_contains("2 missing");
    dir.run("bless p").assert_exit(0);
    assert_eq!(
        [dir.read("p/deep/prints.out"), dir.read("p/expected/o.txt")],
        ["1\n", "4\n"]
    );
    assert_eq!(files_under(&dir.path("p")).len(), 4);
    dir.run("verify p")
        .assert_exit(0)
        .assert_not_contains("same input");
    assert_eq!(dir.judge("p/deep").case_values("name"), "deep/prints");

    let changed = manifest
        .replace("echo 4", "echo 5")
        .replace("print(2)", "print(6)");
    dir.write("p/problem.toml", &changed)
        .run("bless p")
        .assert_contains("different   p/expected/o.txt");
    assert_eq!(dir.read("p/expected/o.txt"), "4\n");
    dir.run("bless p --force")
        .assert_exit(3)
        .assert_contains("the reference failed");
    assert_eq!(
        [dir.read("p/problem.toml"), dir.read("p/expected/o.txt")],
        [&changed, "5\n"]
    );
}

#[test]
fn changing_any_case_key_or_file_invalidates_the_cached_result() {
    require_tools!("python3");
    let keys = "[[case]]\nname = 'a'\nshell = 'cat - d | tee o; echo e >&2'\nstdin = 'i'\nstdout = \"i\\nd\"\nstderr = 'e'\nexit = 0\nfiles = 'f'\nwrites = { o = 'o.txt' }";
    let dir = with_manifest(keys);
    dir.write("class/kim/a.py", EXEC_ARGS_PY);
    let verdict = || {
        dir.run("grade p --submissions class --format json")
            .case_values("verdict")
    };
    for (file, old, new) in [
        ("problem.toml", "cat", "cat d"),
        ("problem.toml", "'i'", "'j'"),
        ("problem.toml", "i\\nd", "i"),
        ("problem.toml", "'e'", "'x'"),
        ("problem.toml", "= 0", "= 1"),
        ("f/d", "d", "x"),
        ("o.txt", "d", "x"),
    ] {
        dir.write("p/problem.toml", keys)
            .write("p/f/d", "d\n")
            .write("p/o.txt", "i\nd\n");
        assert_eq!(verdict(), "AC");
        let file = format!("p/{file}");
        dir.write(&file, dir.read(&file).replace(old, new));
        assert_eq!(verdict(), "WA", "{new}");
    }
}
